#[specmill::effects::boundary]
trait Clock {
    fn between(&self, time: u64, _time: u64);
}

fn main() {}
