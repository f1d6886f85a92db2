//! Strict replay of many small effects, beside only parsing their trace.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use specmill::effects::Effects;

use crate::frame::{Table, race, work_folder};

pub fn run(table: &mut Table) {
    let mut each = Vec::new();
    for count in [10_000, 100_000] {
        let trace = work_folder().join(format!("effects-{count}.jsonl"));
        let _ = fs::remove_file(&trace);
        let mut record = || {
            program(Effects::record(&trace, |_, input| Ok(json!({"value": input["id"]}))), count)
        };
        record();
        let [strict, unordered, recording, floor] = race(
            3,
            [
                &mut || program(Effects::replay(&trace), count),
                &mut || program(Effects::replay_unordered(&trace), count),
                &mut record,
                &mut || assert_eq!(parse(&trace), count + 2),
            ],
        );
        let parsing = "parsing the trace with serde_json";
        table.row(&format!("Replay of {count} effects"), strict).within(3.0, parsing, floor);
        table.row("The same, in any order", unordered).beside(parsing, floor);
        table.row("Recording them again", recording).beside(parsing, floor);
        each.push(strict.div_f64(count as f64));
    }
    table.row("One effect of 100000", each[1]).within(1.25, "one of 10000", each[0]);
}

fn program(effects: Effects, count: usize) {
    for id in 0..count {
        assert_eq!(effects.call("store.get", json!({"id": id})).unwrap()["value"], id);
    }
    effects.finish();
}

fn parse(trace: &Path) -> usize {
    let text = fs::read_to_string(trace).unwrap();
    text.lines().filter(|line| serde_json::from_str::<Value>(line).is_ok()).count()
}
