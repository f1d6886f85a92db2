#!/usr/bin/env bash
# Published suites against Beancount, Ledger and the toml crate; reports against other parsers.
set -euo pipefail

python3 -m venv target/ci/beancount
target/ci/beancount/bin/pip install -q -r examples/beancount/requirements.txt
npm install --silent --prefix target/ci/tap tap-parser@18
if ! command -v ledger > /dev/null; then
    apt-get update -qq
    apt-get install -qq -y ledger
fi

cargo test -q -p specmill-tests --features corpus --test conformance_corpus

# Under nextest: the harness, and two shards whose results make one whole report.
cargo nextest run -p specmill-tests --features corpus --test conformance_harness --status-level fail
results=$PWD/target/ci/conformance-results
rm -rf "$results"
for shard in 1 2; do
    SPECMILL_REPORT=$results/$shard cargo nextest run -p specmill-tests --features corpus \
        --test conformance_corpus --partition "hash:$shard/2" --status-level fail ::ledger::
done
cargo run -q -p specmill-cli -- report "$results" | grep '^107 passed, 0 failed, 29 known to fail, 8 skipped'

cargo run -q -p specmill-cli -- conformance --format text \
    --manifest ../shared/corpus/pta/beancount/v3/manifest.json \
    --adapter 'target/ci/beancount/bin/python examples/beancount/adapter.py' \
    --known-failures examples/beancount/known-failures.txt | grep '^268 passed, 0 failed, 6 known to fail'
