#[specmill::effects::boundary(prefx = "time")]
trait Clock {
    fn now(&self) -> u64;
}

fn main() {}
