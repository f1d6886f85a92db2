#[specmill::effects::boundary(name = "Fake")]
trait Clock {
    fn now(&self) -> u64;
}

#[specmill::effects::boundary(for = "app::Timer")]
trait Timer {
    fn now(&self) -> u64;
}

#[specmill::effects::boundary(extend = "World")]
trait Watch {
    fn now(&self) -> u64;
}

fn main() {}
