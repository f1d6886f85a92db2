#[specmill::effects::boundary(for = app::Clock)]
trait Clock {
    fn now(&self) -> u64 {
        0
    }
}

fn main() {}
