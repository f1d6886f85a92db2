#!/usr/bin/env bash
# Key vectors and traces of other hosts, also with the features of serde_json that a user's build may turn on.
set -euo pipefail

cargo test -p specmill-tests --features corpus --test effects_corpus

with() {
    cargo test -p specmill-tests --target-dir target/ci/serde-json --features "corpus,$1" "${@:2}"
}

for feature in preserve_order arbitrary_precision float_roundtrip; do
    with "serde_json/$feature" --test effects_corpus
done
with serde_json/preserve_order,serde_json/arbitrary_precision,serde_json/float_roundtrip \
    --test effects_corpus --test effects --test envelope_corpus --test envelope
