struct Time;

#[specmill::effects::boundary]
trait Clock {
    fn now(&self) -> Time;
}

fn main() {}
