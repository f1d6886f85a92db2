#!/usr/bin/env bash
# Type-checks everything for Windows and macOS, with conda-forge's Rust.
set -euo pipefail
targets=(x86_64-pc-windows-msvc aarch64-apple-darwin)
rust=$PWD/target/ci/rust

[[ -d $rust ]] || micromamba create -yq -p "$rust" -c conda-forge rust=1.96.0 "${targets[@]/#/rust-std-}"
for target in "${targets[@]}"; do
    PATH="$rust/bin:$PATH" RUSTFLAGS='-D warnings' \
        cargo check --keep-going --workspace --all-targets --all-features --target "$target" --target-dir target/ci/systems
done
