#!/usr/bin/env bash
# Runs cargo-fuzz targets, each for SECONDS (default 120): scripts/fuzz.sh [SECONDS [TARGET...]]
# Needs `cargo install cargo-fuzz --locked` and nightly Rust, whose sanitizer guides the search.
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=${1:-120}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || mapfile -t targets < <(cargo fuzz list)
for target in "${targets[@]}"; do
  mkdir -p "fuzz/corpus/$target"
  cargo +nightly fuzz run --codegen-units 16 "$target" "fuzz/corpus/$target" "fuzz/seeds/$target" \
    -- -max_total_time="$seconds" -timeout=20 -print_final_stats=1
done
