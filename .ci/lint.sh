#!/usr/bin/env bash
# Format, lints and rustdoc.
set -euo pipefail

for manifest in Cargo.toml benches/Cargo.toml fuzz/Cargo.toml; do
    cargo fmt --all --check --manifest-path "$manifest"
    cargo clippy --workspace --all-targets --all-features --manifest-path "$manifest" -- -D warnings
done
RUSTDOCFLAGS='-D warnings' cargo doc --workspace --all-features --no-deps

# Each feature builds alone.
for feature in '' testing macros clap effects envelope harness screen; do
    cargo clippy -p specmill --no-default-features --features "$feature" -- -D warnings
done

python3 -m venv target/ci/lint
target/ci/lint/bin/pip install -q ruff mypy
target/ci/lint/bin/ruff check --no-cache .
target/ci/lint/bin/ruff format --no-cache --check --exclude '*.md' .
target/ci/lint/bin/mypy --strict --ignore-missing-imports --cache-dir target/ci/mypy examples
