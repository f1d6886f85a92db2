#!/usr/bin/env bash
# Real specs and their recorded parses, Python's runspec itself, and an installed package.
set -euo pipefail

environment=$PWD/target/ci/runspec
python3 -m venv "$environment"
"$environment/bin/pip" install -q runspec==0.76.0 runspec-linux==0.20.0

RUNSPEC_PYTHON=$environment/bin/python \
    cargo test -q -p specmill-tests --features corpus --test runspec_corpus

# These executables administer a machine. This runs each with `--help` and nothing else.
cargo run -q -p specmill-cli -- runspec test "$environment" | tee target/ci/runspec.txt
grep -qx 'Summary: 47 passed, 0 failed (47 total)' target/ci/runspec.txt
