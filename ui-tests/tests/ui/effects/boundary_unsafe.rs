#[specmill::effects::boundary]
unsafe trait Clock {
    fn now(&self) -> u64;
}

#[specmill::effects::boundary]
trait Timer {
    unsafe fn now(&self) -> u64;
}

fn main() {}
