#[specmill::effects::golden]
fn tells_the_time() {}

fn main() {}
