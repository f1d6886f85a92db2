#!/usr/bin/env bash
# The engine on programs in other languages.
set -euo pipefail

if ! command -v bc >/dev/null || ! command -v node >/dev/null; then
    apt-get update -q
    apt-get install -qy bc nodejs
fi
cargo test -p specmill-tests --features corpus --test engine_corpus
