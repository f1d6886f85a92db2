#!/usr/bin/env bash
# Key vectors and traces of other hosts, also with the features of serde_json that a user's build may turn on.
set -euo pipefail

cargo test -p specmill-tests --features corpus --test effects_corpus

features=corpus,serde_json/preserve_order,serde_json/arbitrary_precision,serde_json/float_roundtrip
cargo test -p specmill-tests --target-dir target/ci/serde-json --features "$features" \
    --test effects_corpus --test effects --test envelope_corpus --test envelope
