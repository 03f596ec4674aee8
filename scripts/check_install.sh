#!/usr/bin/env bash
# Checks that every file which the build read is both committed and packed in the crate, and that the
# binary runs the main job with nothing beside it. Run it after `cargo build` or `cargo test`.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/empty"

git clone --quiet . "$work/clone"
CARGO_TARGET_DIR=$work/target cargo package --quiet --locked --no-verify --manifest-path "$work/clone/Cargo.toml"
tar -tf "$work"/target/package/flipjudge-*.crate | cut -d/ -f2- | sort >"$work/packed"

# rustc lists the files of each compile, and the build script names its own.
{
  sed -n 's/^\([^#].*\):$/\1/p' target/debug/deps/flipjudge-*.d
  sed -n 's/^cargo::rerun-if-changed=//p' target/debug/build/flipjudge-*/output
} | xargs -d '\n' realpath --quiet --canonicalize-existing --relative-base=. |
  grep -Ev '^(/|target/)' | sort --unique >"$work/read" || true
grep --quiet --line-regexp src/build/languages.toml "$work/read"
if comm -23 "$work/read" "$work/packed" | grep .; then
  echo "The build needs those files, but the crate lacks them." >&2
  exit 1
fi

cp target/debug/flipjudge "$work/flipjudge"
cd "$work/empty"
../flipjudge run | grep 'All 3 solvers are right'
