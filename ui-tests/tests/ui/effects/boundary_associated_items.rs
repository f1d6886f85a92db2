#[specmill::effects::boundary]
trait Clock {
    type Instant;
    type Borrowed<'a>;
    const TICKS: u8;
    fn now(&self) -> u64;
}

fn main() {}
