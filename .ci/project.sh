# shellcheck shell=bash
# For scripts that make a user's project outside the checkout.

tour=$PWD/tests/tour
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT

# copy_tour FOLDER EDITION SOURCE-OF-SPECMILL
copy_tour() {
    mkdir -p "$(dirname "$1")"
    cp -r "$tour" "$1"
    cat >"$1/Cargo.toml" <<MANIFEST
[package]
name = "roman"
version = "1.0.0"
edition = "$2"

[dependencies]
clap = { version = "4", features = ["derive"] }

[dev-dependencies]
serde_json = "1"
specmill = { $3, features = ["clap"] }
MANIFEST
}

# Runs a test command, which must pass with a test of each macro among those that it ran.
passes() {
    "$@" 2>&1 | tee "$outside/log"
    for test in 'encodes' 'interface::roman::encode::help' 'invalid::four_in_a_row'; do
        grep -q "$test \.\.\. ok" "$outside/log"
    done
}

# fails_with TEXT COMMAND…
fails_with() {
    if "${@:2}" >"$outside/log" 2>&1; then
        echo "error: a wrong program passed: ${*:2}" >&2
        return 1
    fi
    grep -F "$1" "$outside/log"
}
