#[specmill::effects::boundary(name = Fake, extend = World)]
trait Clock {
    fn now(&self) -> u64;
}

fn main() {}
