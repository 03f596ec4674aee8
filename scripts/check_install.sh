#!/usr/bin/env bash
# Packs what is committed as a crate, installs that, and runs the main job from an empty folder. So a
# file that the build needs must be both in the repository and in the crate. It is an unoptimised build
# in the usual target folder, so that the dependencies are not built again.
set -euo pipefail
cd "$(dirname "$0")/.."

export CARGO_TARGET_DIR=$PWD/target CARGO_PROFILE_DEV_OPT_LEVEL=0
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/empty" "$work/crate"

git clone --quiet . "$work/clone"
cargo package --quiet --locked --no-verify --manifest-path "$work/clone/Cargo.toml"
tar -xmf "target/package/flipjudge-$(cargo pkgid | sed 's/.*[#@]//').crate" -C "$work/crate" --strip-components 1
# In a shared target folder, cargo may take an earlier build for that of the crate.
cargo clean --quiet --package flipjudge
cargo install --quiet --locked --debug --root "$work/root" --path "$work/crate"
cd "$work/empty"
"$work/root/bin/flipjudge" run | grep 'All 3 solvers are right'
