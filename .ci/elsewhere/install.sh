#!/usr/bin/env bash
# Uses specmill as a new user does: from its packages and from git, in a project outside the checkout.
set -euo pipefail
source .ci/project.sh
checkout=$PWD

# In a fresh folder, since Cargo would take the crates that an earlier run packaged there for these.
cargo package --allow-dirty --target-dir "$outside/target" \
    -p specmill-formats -p specmill-macros -p specmill -p specmill-cli
mkdir "$outside/packages"
patches=()
for crate in specmill-formats specmill-macros specmill specmill-cli; do
    mkdir "$outside/packages/$crate"
    tar -xzf "$outside"/target/package/"$crate"-[0-9]*.crate -C "$outside/packages/$crate" --strip-components=1
    [[ $crate == specmill-cli ]] || patches+=(--config "patch.crates-io.$crate.path='$outside/packages/$crate'")
done

# A member of a workspace, in a path with spaces and accents.
workspace="$outside/my prøjéct"
copy_tour "$workspace/crates/roman" 2024 'version = "0.1"'
printf '[workspace]\nresolver = "3"\nmembers = ["crates/*"]\n' >"$workspace/Cargo.toml"
cd "$workspace"
passes cargo test "${patches[@]}"
passes cargo test "${patches[@]}" --release
CARGO_TARGET_DIR="$outside/other target" passes cargo test "${patches[@]}" --config "build.build-dir='$workspace/target'"
cargo clippy "${patches[@]}" --all-targets -- -D warnings -D clippy::pedantic

# An edit to a spec takes effect, and a wrong program is red.
sed -i 's/That is 4\./That is 5./' crates/roman/tests/ask.io
fails_with 'the output differs' cargo test "${patches[@]}"
SPECMILL=bless passes cargo test "${patches[@]}"
cmp crates/roman/tests/ask.io "$checkout/tests/tour/tests/ask.io"
sed -i '/stdout().flush/d' crates/roman/src/main.rs
fails_with 'waiting for input with its prompt unprinted' cargo test "${patches[@]}"
# The README shows that failure as it is.
sed -n '/^error: the program is waiting/,/^```/p' "$checkout/README.md" | grep -v '^```\|-->' |
    while IFS= read -r line; do grep -qxF -- "$line" "$outside/log"; done

# From git, in edition 2021, renamed, with the macros in unit tests.
copy_tour "$outside/roman" 2021 "git = \"file://$checkout\", package = \"specmill\""
cd "$outside/roman"
export CARGO_TARGET_DIR="$workspace/target"
passes cargo test
sed -i 's/^specmill =/mill =/' Cargo.toml
rm tests/tour.rs
cp "$checkout/.ci/elsewhere/unit_tests.rs" src/
printf '\n#[cfg(test)]\nmod unit_tests;\n' >>src/lib.rs
passes cargo test --lib
cargo clippy --all-targets -- -D warnings -D clippy::pedantic

cargo install --debug --root "$outside/from-package" --path "$outside/packages/specmill-cli" "${patches[@]}"
cargo install --debug --root "$outside/from-git" --git "file://$checkout" specmill-cli
for root in from-package from-git; do
    "$outside/$root/bin/specmill" iospec check tests/ask.io -- "$CARGO_TARGET_DIR/debug/roman" ask
done
