//! A real `main` on the runspec parser. With `DEPLOY_FINDS_SPEC` set, it looks its spec up and
//! prints what it parsed.

mod app;

use app::{Cluster, Push, run, spec};
use specmill::runspec::{self, Spec};

struct RealCluster;

impl Cluster for RealCluster {
    fn push(&mut self, push: &Push) -> String {
        let Push { region, release, replicas, token } = push;
        format!("pushed {release} to {replicas} in {region}, with a token of {}", token.len())
    }
}

fn main() -> Result<(), runspec::Error> {
    if std::env::var_os("DEPLOY_FINDS_SPEC").is_some() {
        println!("{:?}", runspec::parse(Spec::find()));
        return Ok(());
    }

    let args = runspec::parse(spec());
    println!("{}", run(&args, &mut RealCluster)?);
    Ok(())
}
