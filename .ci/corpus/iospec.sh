#!/usr/bin/env bash
# The recorded IoSpec parses, and the trycmd files that clap publishes, run unchanged.
set -euo pipefail

cargo test -p specmill-tests --features corpus --test iospec_corpus

checkout=$PWD
clap=$(cargo metadata --format-version 1 | python3 -c '
import json, os, sys
print(next(os.path.dirname(p["manifest_path"]) for p in json.load(sys.stdin)["packages"] if p["name"] == "clap"))')
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
cp -r "$clap/examples" "$project"
cd "$project"
mkdir tests

# A package with clap's name and description, which its examples print, and each example as a binary.
python3 - "$clap" "$checkout" <<'PYTHON'
import glob, json, sys, tomllib

with open(f"{sys.argv[1]}/Cargo.toml", "rb") as file:
    clap = tomllib.load(file)
documents = sorted(glob.glob("examples/**/*.md", recursive=True))
documents = [path for path in documents if "\n$ " in open(path).read()]
commands = "".join(open(path).read() for path in documents)
with open("Cargo.toml", "w") as manifest:
    manifest.write(f"""[package]
name = "clap"
version = "{clap["package"]["version"]}-examples"
description = {json.dumps(clap["package"]["description"])}
edition = "{clap["package"]["edition"]}"
autoexamples = false

[profile.dev]
debug = false

[features]
default = ["derive"]
derive = []

[dependencies]
clap = {{ version = "={clap["package"]["version"]}", features = ["cargo", "derive", "env", "string", "wrap_help"] }}
clap-cargo = {{ version = "0.15", default-features = false }}
jiff = "0.2"
semver = "1"

[dev-dependencies]
specmill = {{ path = {json.dumps(sys.argv[2] + "/runtime")} }}
""")
    for example in clap["example"]:
        if f"$ {example['name']}" in commands:
            manifest.write(f"\n[[bin]]\nname = \"{example['name']}\"\npath = \"{example['path']}\"\ntest = false\n")
with open("tests/examples.rs", "w") as test:
    test.write(f"specmill::iospec!(file = {json.dumps(documents)});\n")
PYTHON
CARGO_TARGET_DIR="$checkout/target/ci/clap" cargo test --test examples
