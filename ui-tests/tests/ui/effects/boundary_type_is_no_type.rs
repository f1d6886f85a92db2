#[specmill::effects::boundary(types(Instant = 7))]
trait Clock {
    type Instant;
    fn now(&self) -> u64;
}

fn main() {}
