//! Random patterns and command lines, against Python itself. `RUNSPEC_PYTHON` has runspec 0.76.0.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value, json};
use specmill::Program;
use specmill::runspec::ParseHarness;

fn ask(questions: &[Value]) -> Vec<Value> {
    let python = Program::new(std::env::var_os("RUNSPEC_PYTHON").expect("RUNSPEC_PYTHON is set"));
    let run =
        python.arg("tests/runspec_corpus/reference.py").run().stdin(json!(questions).to_string());
    serde_json::from_str(run.timeout(Duration::from_secs(600)).succeeds().stdout()).unwrap()
}

fn pick<'a>(rng: &mut Rng, pieces: &'a str, most: usize) -> Vec<&'a str> {
    let pieces: Vec<&str> = pieces.split(' ').collect();
    (0..rng.usize(..=most)).map(|_| pieces[rng.usize(..pieces.len())]).collect()
}

#[test]
fn a_pattern_matches_as_in_python_or_is_refused() {
    const PIECES: &str = r"a a a b K 1 é . . - \d \w \W \s \b \B \A \Z \n \. ^ $ * * + + ? ? {2} {,2} {1,} { } | | ( ( ) ) ) (?: (?= (?! (?<= (?<! (?i) (?i: (?-i: (?a) (?a: (?u: (?s) (?m) (?x) (?#x) (?P<n> # [ [^ ] [a-c] [^\W] [\d-] \x61 \141 \1 \";
    let mut rng = Rng::with_seed(1);
    let questions: Vec<Value> = (0..40_000)
        .map(|_| {
            let texts: Vec<String> = (0..12)
                .map(|_| pick(&mut rng, "a a a b A k \u{212a} 1 ٤ é - \n", 3).concat())
                .collect();
            json!({"pattern": pick(&mut rng, PIECES, 6).concat(), "texts": texts})
        })
        .collect();
    let mut matched = 0;
    for (question, theirs) in questions.iter().zip(ask(&questions)) {
        match ParseHarness::try_from_toml(&format!("app.args.a.pattern = {}", question["pattern"]))
        {
            Ok(harness) => {
                let texts =
                    question["texts"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
                let ours: Vec<bool> =
                    texts.map(|text| harness.parse(format!("--a={text}")).is_ok()).collect();
                matched += ours.iter().filter(|&&it| it).count();
                assert_eq!(json!(ours), theirs, "{question}");
            }
            Err(error) => {
                assert!(theirs.is_null() || error.message().contains("cannot match"), "{error}")
            }
        }
    }
    assert!(matched > 10_000, "{matched}");
}

const ARGS: &[&str] = &[
    "false",
    "{ type = 'flag', short = '-f', env = 'A' }",
    "{ type = 'bool', required = false, short = '-b' }",
    "{ default = 1, range = [-1, 5], short = '-1' }",
    "{ type = 'float', required = false }",
    "{ options = ['x', 'go'], default = 'x' }",
    "{ required = false, max-length = 2, env = ['A', 'B'] }",
    "{ multiple = true, delimiter = ',', required = false, short = '-m' }",
    "{ type = 'int', multiple = true, default = [1], env = 'B' }",
    "{ position = 1 }",
    "{ position = 2, required = false, multiple = true }",
    "{ position = 3, default = 0 }",
    "{ type = 'password', required = false, env = 'A' }",
    "{ type = 'rest' }",
    "{ type = 'rest', env = 'A', default = 'x' }",
    "{ type = 'flag', position = 4 }",
    "{ type = 'flag', required = true }",
    "{ type = 'password', position = 5, required = false }",
    "{ type = 'float', multiple = true, delimiter = '_', range = [1, 2.5], default = 2 }",
    "{ type = 'bool', multiple = true, position = 0, required = false, env = 'B' }",
];

fn random_spec(rng: &mut Rng) -> String {
    let mut spec = String::new();
    for header in ["app", "app.commands.go", "app.commands.go.commands.x"] {
        spec += &format!(
            "[{header}]\nrequire-command = {}\n",
            !header.ends_with('x') && rng.u8(..5) == 0
        );
        for name in ["a", "b-c", "d_e"] {
            if header == "app" || rng.u8(..4) == 0 {
                spec += &format!("args.{name} = {}\n", rng.choice(ARGS).unwrap());
            }
        }
        let rules = [
            "exclusive = true",
            "inclusive = true",
            "exactly-one = true",
            "at-least-one = true, inclusive = true",
            "if = 'a', requires = ['d-e']",
        ];
        if rng.u8(..4) == 0 {
            spec +=
                &format!("groups.g = {{ {}, args = ['a', 'b_c'] }}\n", rng.choice(rules).unwrap());
        }
    }
    spec
}

#[test]
fn a_command_line_parses_as_in_python() {
    const TOKENS: &str = "go go x x 1 1 2 1,2 on  -- -- --a --a --b-c --b_c --d_e --d-e --a=1 --a= --b-c=x,y --b_c=-1 --d_e=no -f -b -m -1 -m=1 1e3 1_0 nan -";
    let mut rng = Rng::with_seed(1);
    let mut questions = Vec::new();
    while questions.len() < 400 {
        let spec = random_spec(&mut rng);
        let mut line = || {
            let names = pick(&mut rng, "A B RUNSPEC_APP_ARG_B_C", 1);
            let env: BTreeMap<_, _> =
                names.into_iter().map(|it| (it, pick(&mut rng, "1 x \n on", 2).concat())).collect();
            json!([pick(&mut rng, TOKENS, 4), env])
        };
        if ParseHarness::try_from_toml(&spec).is_ok() {
            questions
                .push(json!({"spec": spec, "lines": (0..50).map(|_| line()).collect::<Value>()}));
        }
    }
    let (mut accepted, mut wrong) = (0, Vec::new());
    for (question, answers) in questions.iter().zip(ask(&questions)) {
        let spec = question["spec"].as_str().unwrap();
        let lines: Vec<(Vec<String>, BTreeMap<String, String>)> =
            serde_json::from_value(question["lines"].clone()).unwrap();
        for ((argv, env), theirs) in lines.iter().zip(answers.as_array().unwrap()) {
            let harness = env
                .iter()
                .fold(ParseHarness::from_toml(spec), |it, (name, value)| it.env(name, value));
            let ours = crate::recorded::outcome(&harness.parse(argv), Path::new("/"));
            accepted += usize::from(ours["kind"] == "ok");
            if theirs.as_object().unwrap().iter().any(|(key, value)| ours[key] != *value) {
                wrong.push(format!("{spec}{argv:?} {env:?}\nours: {ours}\ntheirs: {theirs}"));
            }
        }
    }
    assert!(
        wrong.is_empty(),
        "{} differ:\n{}",
        wrong.len(),
        wrong[..wrong.len().min(6)].join("\n\n")
    );
    assert!(accepted > 2000, "{accepted}");
}
