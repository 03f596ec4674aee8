#!/usr/bin/env bash
# Runs cargo-fuzz targets, each for SECONDS (default 120): scripts/fuzz.sh [SECONDS [TARGET...]]
# Needs `cargo install cargo-fuzz --locked` and nightly Rust. Each should make 1,000 runs a second.
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=${1:-120}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || mapfile -t targets < <(cargo fuzz list)

# No target reaches unsafe code, so a sanitizer would only slow it. Overflow checks stay on.
options=(--sanitizer none --debug-assertions --no-trace-compares --codegen-units 16)
cargo +nightly fuzz build "${options[@]}"

# Some targets write files on every run, which is quickest in memory.
[ ! -w /dev/shm ] || export TMPDIR=/dev/shm
TMPDIR=$(mktemp -d)
export TMPDIR
trap 'rm -rf "$TMPDIR"' EXIT

for target in "${targets[@]}"; do
  case $target in
    shrinker | variants) max_bytes=64 ;;
    spec) max_bytes=256 ;;
    *) max_bytes=4096 ;;
  esac
  mkdir -p "fuzz/corpus/$target"
  cargo +nightly fuzz run "${options[@]}" "$target" "fuzz/corpus/$target" "fuzz/seeds/$target" \
    -- -max_total_time="$seconds" -max_len="$max_bytes" -timeout=20 -print_final_stats=1
done
