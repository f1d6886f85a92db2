//! A program whose `main` parses with runspec, and whose work can be faked.

use serde::Deserialize;
use specmill::runspec::{self, Args, Spec};

pub trait Cluster {
    fn push(&mut self, push: &Push) -> String;
}

#[derive(Deserialize)]
pub struct Push {
    pub region: String,
    pub release: String,
    pub replicas: u8,
    pub token: String,
}

pub fn spec() -> Spec {
    Spec::embedded(include_str!("runspec.toml"))
}

pub fn run(args: &Args, cluster: &mut dyn Cluster) -> Result<String, runspec::Error> {
    match args.command()[0].as_str() {
        "push" => Ok(cluster.push(&args.deserialize()?)),
        _ => Ok(format!("{} is up", args.get::<&str>("region"))),
    }
}
