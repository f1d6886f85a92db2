#[specmill::effects::boundary]
trait Clock {
    fn zone(&self) -> &str;
    fn ticks(&self) -> impl Iterator<Item = u64>;
}

fn main() {}
