#!/usr/bin/env bash
# Runs a nextest archive in partitions, from a copy of the project with the original gone. Together
# they must run every case, once.
set -euo pipefail
source .ci/project.sh

copy_tour "$outside/original" 2024 "path = \"$PWD/runtime\""
cp -r "$outside/original" "$outside/moved"
cd "$outside/original"
cargo nextest archive --archive-file "$outside/tests.tar.zst"
cargo test -- --list | sed -n 's/: test$//p' | sort >"$outside/listed"

cd "$outside/moved"
rm -r "$outside/original"
for shard in 1 2 3; do
    SPECMILL_REPORT="$outside/report" cargo nextest run --archive-file "$outside/tests.tar.zst" \
        --workspace-remap . --partition "hash:$shard/3" --color never 2>&1 | tee -a "$outside/log"
done
awk '$1 == "PASS" { print $NF }' "$outside/log" | sort | diff "$outside/listed" -
[[ $(wc -l <"$outside/listed") -ge 20 ]]

cd "$tour"
cargo run -q -p specmill-cli -- report "$outside/report" --format tap | grep -c '^ok ' | grep -x 4
