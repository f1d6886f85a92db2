#[specmill::effects::boundary(provided = now)]
trait Clock {
    fn now(&self) -> u64;
}

fn main() {}
