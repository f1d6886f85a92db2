#[specmill::effects::boundary]
trait Clock {
    fn now(&self) -> u64 {
        0
    }
}

fn main() {}
