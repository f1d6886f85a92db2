#[specmill::effects::golden]
#[should_panic]
fn tells_the_time(_effects: &specmill::effects::Effects) {}

fn main() {}
