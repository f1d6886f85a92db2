#[specmill::effects::boundary]
struct Clock;

fn main() {}
