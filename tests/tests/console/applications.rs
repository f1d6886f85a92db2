//! Applications that know nothing of specmill, and the few lines that put them on a console.

use specmill::Program;

mod app {
    use std::collections::HashMap;
    use std::io::{self, BufRead, Write};

    use clap::Parser;

    #[derive(Clone, Parser)]
    #[command(name = "greet")]
    pub struct Cli {
        #[arg(long)]
        pub loud: bool,
    }

    pub struct World<'a> {
        pub env: &'a HashMap<String, String>,
        pub stdin: &'a mut dyn BufRead,
        pub stdout: &'a mut dyn Write,
        pub stderr: &'a mut dyn Write,
    }

    pub fn run(argv: &[String], world: World) -> io::Result<i32> {
        match Cli::try_parse_from(argv) {
            Ok(cli) => greet(cli, world),
            Err(error) => {
                let stream = if error.use_stderr() { world.stderr } else { world.stdout };
                write!(stream, "{error}").map(|()| error.exit_code())
            }
        }
    }

    pub fn greet(cli: Cli, world: World) -> io::Result<i32> {
        write!(world.stdout, "Name: ")?;
        world.stdout.flush()?;
        let mut name = String::new();
        world.stdin.read_line(&mut name)?;
        let greeting = world.env.get("GREETING").map_or("Hello", String::as_str);
        writeln!(world.stdout, "{greeting}, {}{}", name.trim(), if cli.loud { "!" } else { "." })?;
        Ok(0)
    }
}

fn with_world(
    console: &specmill::Console,
    run: impl FnOnce(app::World) -> std::io::Result<i32>,
) -> i32 {
    let (stdin, stdout, stderr) =
        (&mut console.stdin(), &mut console.stdout(), &mut console.stderr());
    run(app::World { env: console.env(), stdin, stdout, stderr }).unwrap_or(1)
}

fn greet() -> Program {
    Program::function(|console| with_world(console, |world| app::run(console.argv(), world)))
}

#[test]
fn a_clap_application() {
    let output = greet().run().arg("--loud").env("GREETING", "Olá").line("Ada").succeeds();
    output.assert_stdout("Name: Olá, Ada!\n");
    greet().run().arg("--lout").exits(2).assert_stderr_contains("a similar argument exists");
}

#[test]
fn help_is_output_like_any_other() {
    greet().run().arg("--help").succeeds().assert_stdout("Usage: [..] [OPTIONS]\n...\n");
}

#[test]
fn a_handler_alone() {
    let handler = Program::handler(app::Cli { loud: true }, |cli, console| {
        with_world(console, |world| app::greet(cli, world))
    });
    handler.run().line("Ada").succeeds().assert_stdout("Name: Hello, Ada!\n");
}

mod asynchronous {
    use std::io::{self, BufRead, Write};

    use specmill::Program;

    async fn square_lines(input: impl BufRead, mut output: impl Write) -> io::Result<()> {
        for line in input.lines() {
            let number: i64 = line?.parse().map_err(io::Error::other)?;
            writeln!(output, "{}", tokio::spawn(async move { number * number }).await?)?;
        }
        Ok(())
    }

    #[test]
    fn an_async_application() {
        let squares = Program::function(|console| {
            let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
            runtime.block_on(square_lines(console.stdin(), console.stdout())).map_or(1, |()| 0)
        });
        squares.run().lines(["3", "4"]).eof().succeeds().assert_stdout("9\n16\n");
    }

    #[test]
    fn streams_on_other_threads() {
        let squares = Program::function(|console| {
            let (input, mut output) = (console.stdin().shared(), console.stdout().shared());
            let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
            runtime.block_on(async {
                let line = tokio::task::spawn_blocking(|| input.lines().next()).await.unwrap();
                tokio::spawn(async move { writeln!(output, "got {}", line.unwrap().unwrap()) })
                    .await
                    .map_or(1, |_| 0)
            })
        });
        squares.run().line("3").succeeds().assert_stdout("got 3\n");
    }
}
