//! Paths mean what they would beside the macro, though a generated module has the same name.

#![deny(warnings, clippy::pedantic)]

use specmill::runspec_smoke;

/// Stands for a crate that is named as its runnable, and has a module named as a command.
mod tiny {
    use std::io::Write;

    pub use specmill as mill;

    #[derive(clap::Parser)]
    pub enum Cli {
        Start,
    }

    pub mod start {
        pub const NAME: &str = "start";
    }

    pub fn help() -> specmill::Program {
        specmill::Program::function(|console| {
            console.stdout().write_all(b"Usage: tiny\n\nCommands:\n  start  Go\n").unwrap();
            0
        })
    }
}

#[runspec_smoke(spec = "tests/runspec/fixtures/tiny.toml", crate = tiny::mill, clap = tiny::Cli,
                program = self::tiny::help())]
mod options {
    use tiny::start::NAME;

    #[test]
    fn own_items_reach_past_the_generated_module() {
        assert_eq!(harness().expect_ok([tiny::start::NAME]).command(), [NAME]);
    }
}

#[runspec_smoke(spec = "tests/runspec/fixtures/tiny.toml", name = clap, clap = tiny::Cli)]
mod r#wrapped {
    #[test]
    fn own_items_reach_a_crate_named_as_the_wrapper() {
        let command: clap::Command = clap::Command::new("tiny");
        assert_eq!(command.get_name(), "tiny");
    }
}

mod nested {
    #[specmill::runspec_smoke(spec = "tests/runspec/fixtures/tiny.toml", clap = super::tiny::Cli)]
    mod upwards {}
}
