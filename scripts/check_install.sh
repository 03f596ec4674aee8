#!/usr/bin/env bash
# Installs flipjudge from its repository and from its crate, and runs the main job from an empty folder.
# These are unoptimised builds in the usual target folder, so that the dependencies are not built again.
set -euo pipefail
cd "$(dirname "$0")/.."

export CARGO_TARGET_DIR=$PWD/target CARGO_PROFILE_DEV_OPT_LEVEL=0
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/empty" "$work/crate"

check() {
  # In a shared target folder, cargo may take an earlier build for that of the repository.
  cargo clean --quiet --package flipjudge
  cargo install --quiet --locked --debug --force --root "$work/root" "$@"
  (cd "$work/empty" && "$work/root/bin/flipjudge" run | grep 'All 3 solvers are right')
  rm "$work/root/bin/flipjudge"
}

check --git "file://$PWD" flipjudge
cargo package --quiet --locked --no-verify --allow-dirty
tar -xf "target/package/flipjudge-$(cargo pkgid | sed 's/.*[#@]//').crate" -C "$work/crate" --strip-components 1
check --path "$work/crate"
