struct Stopped;

#[specmill::effects::boundary]
trait Clock {
    fn now(&self) -> Result<u64, Stopped>;
}

fn main() {}
