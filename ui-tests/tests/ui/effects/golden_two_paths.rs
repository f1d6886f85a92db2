#[specmill::effects::golden("a.jsonl", trace = "b.jsonl")]
fn tells_the_time(_: &specmill::effects::Effects) {}

fn main() {}
