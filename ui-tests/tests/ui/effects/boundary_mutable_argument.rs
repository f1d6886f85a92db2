#[specmill::effects::boundary]
trait Clock {
    fn read(&self, into: &mut String);
}

fn main() {}
