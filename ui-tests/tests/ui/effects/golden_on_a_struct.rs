#[specmill::effects::golden]
struct Clock;

fn main() {}
