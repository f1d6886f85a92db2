//! The expansions compile under strict lints, with the crate renamed and the prelude's names taken.
#![deny(warnings, missing_docs, unused, unused_qualifications, clippy::pedantic, clippy::nursery)]

use specmill as mill;

#[allow(dead_code)]
struct Option;
#[allow(dead_code)]
struct Box;

#[mill::effects::boundary(crate = mill)]
trait Dice {
    fn roll(&self, sides: u8, label: String) -> u8;
    async fn throw(&self);
}

#[mill::effects::golden(crate = mill, trace = "tests/traces/dice.jsonl")]
async fn rolls(effects: mill::effects::Effects) -> u8 {
    let dice = DiceEffects::new(&effects.returns("dice.roll", 4).returns("dice.throw", ()));
    dice.throw().await;
    dice.roll(6, "first".into())
}
