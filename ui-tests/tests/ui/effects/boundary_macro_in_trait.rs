macro_rules! methods {
    () => {};
}

#[specmill::effects::boundary]
trait Clock {
    methods!();
    fn now(&self) -> u64;
}

fn main() {}
