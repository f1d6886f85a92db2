#[specmill::effects::boundary]
trait Clock {
    fn now() -> u64;
}

fn main() {}
