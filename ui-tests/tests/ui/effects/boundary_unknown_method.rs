#[specmill::effects::boundary(provided(nwo))]
trait Clock {
    fn now(&self) -> u64;
}

#[specmill::effects::boundary(rename(nwo = "time.now"))]
trait Timer {
    fn now(&self) -> u64;
}

fn main() {}
