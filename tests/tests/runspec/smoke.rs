//! What a smoke test checks, and what `#[runspec_smoke]` makes of it.
#![deny(warnings, clippy::pedantic)]

use std::fmt::Write;

use fastrand::Rng;
use specmill::runspec::ParseHarness;
use specmill::{Outcome, runspec_smoke};
use specmill_tests::{assert_mentions, failure_of};

#[runspec_smoke(spec = "tests/runspec/fixtures/store.toml")]
mod plain {}

#[runspec_smoke(spec = "tests/runspec/fixtures/odd.toml")]
mod odd {
    #![allow(clippy::len_zero)]

    #[test]
    fn harness_serves_each_runnable() {
        assert_eq!(harness().runnable("7 zip").expect_ok("a-b").command(), ["a-b"]);
    }
}

use specmill as renamed;

#[runspec_smoke(spec = "tests/runspec/fixtures/odd.toml", crate = renamed, name = all,
                values(key = "specmillabcd", match.größe = -1.5, r#type = ["-x", "y"]))]
mod given {
    #[test]
    fn harness_has_the_values() {
        assert!(harness().runnable("puzzle").smoke().contains(&"(valid)".to_owned()));
    }
}

fn labels(spec: &str) -> Vec<String> {
    ParseHarness::from_toml(spec).smoke()
}

#[test]
fn tests_follow_the_tree_and_what_cannot_be_made_up_is_ignored() {
    let (failed, output) = crate::failing_tests("smoke::odd::", "SPECMILL_SEED", "7");
    assert_eq!(failed, [""; 0]);
    let reason =
        "puzzle::valid ... ignored, no value could be made up for `--key`; give one in `values`";
    assert_mentions(
        &output,
        &[
            "_7_zip::match_::missing_größe ... ok",
            "_7_zip::a_b::help ... ok",
            "puzzle::missing_key ... ok",
            reason,
        ],
    );
    let forced = specmill_tests::own_test("smoke::odd::puzzle::valid").arg("--include-ignored");
    forced.run().exits(101);
    let (_, output) = crate::failing_tests("smoke::given::all::", "SPECMILL_SEED", "");
    assert_mentions(&output, &["puzzle::valid ... ok"]);
}

#[test]
fn in_a_harness_what_cannot_be_made_up_fails() {
    let harness = ParseHarness::from_path("tests/runspec/fixtures/odd.toml").runnable("puzzle");
    assert_mentions(&failure_of(|| harness.smoke()), &["no value could be made up for `--key`"]);
    assert!(harness.clone().value("key", "specmillabcd").smoke().contains(&"(valid)".to_owned()));
    assert_mentions(&failure_of(|| harness.clone().value("kye", "x")), &["did you mean `key`?"]);
    assert_mentions(&failure_of(|| harness.clone().value("key", "x")), &["refuses the value"]);
}

#[test]
fn every_part_of_a_spec_has_its_checks() {
    let spec = "
        [app.args]
        zone = { options = ['a', 'b'], short = '-z', env = 'ZONE' }
        [app.commands.go.args]
        file = { position = 1, pattern = '[a-z]+', min-length = 2, max-length = 4 }
        depth = { type = 'int', range = [-9, -1] }
        tags = { multiple = true, delimiter = ',', required = false }
        pin = { type = 'password' }
        more = { type = 'rest' }
        up = false
        down = false
        [app.commands.go.groups]
        way = { exactly-one = true, args = ['up', 'down'] }
        deep = { if = 'down', requires = ['tags'] }";
    assert_eq!(
        labels(spec).join("\n") + "\n",
        include_str!("fixtures/labels.txt").replace("\r\n", "\n")
    );
}

#[test]
fn a_pattern_that_allows_nearly_everything_is_still_broken() {
    assert!(
        labels("app.args.name.pattern = '[^/]*'").contains(&"-> bad pattern --name".to_owned())
    );
}

#[test]
fn a_flag_that_is_set_to_false_is_left_out_of_the_valid_invocation() {
    let spec = "[app]\nargs = { force = false, dry = false }\ngroups.g = { exactly-one = true, args = ['force', 'dry'] }";
    let harness = ParseHarness::from_toml(spec).value("force", "false");
    let failures = crate::failures(&harness.clap(clap::Command::new("app")));
    let valid = failures.iter().find(|failure| failure.0 == "(valid)").unwrap();
    assert_mentions(&valid.1, &["clap has no `--dry`"]);
}

#[test]
fn groups_that_nothing_satisfies_are_a_fault() {
    let spec =
        "[app]\nargs = { a = {}, b = {} }\ngroups.one = { exclusive = true, args = ['a', 'b'] }";
    assert_mentions(&failure_of(|| labels(spec)), &["no invocation of `app`", "(inline spec):3"]);
}

fn random_arg(rng: &mut Rng, index: usize) -> String {
    let kinds = [
        "type = 'flag'",
        "type = 'bool'",
        "type = 'int', range = [-7, -3]",
        "type = 'int', range = [0.5, 9223372036854775807]",
        "type = 'float', range = [1e300, inf]",
        "type = 'float', default = nan",
        "options = ['-x', 'go', '']",
        "options = ['go']",
        "type = 'path', default = '~/x'",
        "type = 'password', min-length = 9",
        "pattern = '-[0-9]{2}'",
        "pattern = 'a,b', multiple = true, delimiter = ','",
        "type = 'int', multiple = true, delimiter = '::'",
        "max-length = 0",
        "env = ['A', 'B']",
    ];
    let kind = rng.choice(kinds).unwrap();
    let place = match rng.u8(..4) {
        0 if !kind.contains("flag") => format!(", position = {}", rng.usize(..9) * 100 + index),
        1 => format!(", short = '-{index}'"),
        _ => String::new(),
    };
    format!("args.a{index} = {{ {kind}{place}, required = {} }}\n", rng.u8(..3) == 0)
}

/// Whatever the spec, the parser must do what each planned check expects of it.
#[test]
fn random_specs_pass_their_own_checks() {
    let rounds = std::env::var("ROUNDS").map_or(150, |rounds| rounds.parse().unwrap());
    let mut passed = 0;
    for seed in 0..rounds {
        let (mut rng, mut spec) = (Rng::with_seed(seed), String::new());
        for (depth, header) in ["[app]\n", "[app.commands.go]\n"].into_iter().enumerate() {
            spec += header;
            for index in depth * 3..depth * 3 + 4 {
                spec += &random_arg(&mut rng, index);
            }
            let rule =
                rng.choice(["exclusive", "inclusive", "at-least-one", "exactly-one"]).unwrap();
            let first = rng.usize(..3);
            let second = first + 1 + depth * 3;
            writeln!(
                spec,
                "groups.g{} = {{ {rule} = true, args = ['a{first}', 'a{second}'] }}",
                rng.u8(..2)
            )
            .unwrap();
        }
        let Ok(outcomes) = ParseHarness::from_toml(&spec).try_smoke() else { continue };
        for (label, outcome) in outcomes {
            assert!(matches!(outcome, Outcome::Pass), "{label}: {outcome:?}\n{spec}");
            passed += 1;
        }
    }
    assert!(passed > rounds * 20, "{passed}");
}
