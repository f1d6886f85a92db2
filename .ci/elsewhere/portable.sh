#!/usr/bin/env bash
# The engine's tests without what only Linux has, and as a user who is not root.
set -euo pipefail
tests=(-p specmill-tests --test engine --test run --test console --test screen)

RUSTFLAGS='--cfg specmill_portable' cargo test --target-dir target/ci/portable "${tests[@]}"

[[ $(id -u) == 0 ]] || exit 0
# An archive, since that user may not be able to reach the checkout.
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cargo nextest archive "${tests[@]}" --archive-file "$outside/tests.tar.zst"
cp "$(command -v cargo-nextest)" Cargo.toml "$outside/"
cp -r tests "$outside/"
chmod -R a+rwX "$outside"
cd "$outside"
setpriv --reuid=65534 --regid=65534 --clear-groups env HOME="$outside" PATH=/usr/bin:/bin \
    ./cargo-nextest nextest run --archive-file tests.tar.zst --workspace-remap . --status-level fail
