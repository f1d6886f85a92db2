#[specmill::effects::golden(unorderd = true)]
fn tells_the_time(_: &specmill::effects::Effects) {}

fn main() {}
