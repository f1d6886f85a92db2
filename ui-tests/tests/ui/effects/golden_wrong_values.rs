#[specmill::effects::golden(trace = clock)]
fn tells_the_time(_: &specmill::effects::Effects) {}

#[specmill::effects::golden(unordered = "yes")]
fn tells_the_time(_: &specmill::effects::Effects) {}

#[specmill::effects::golden(name = "clock")]
fn tells_the_time(_: &specmill::effects::Effects) {}

fn main() {}
