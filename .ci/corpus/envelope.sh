#!/usr/bin/env bash
# The envelope's test vectors.
set -euo pipefail

cargo test -p specmill-tests --features corpus --test envelope_corpus
