//! The greeter as a process. Its argument is a fault, or a way of reading that is right.

mod styles;
#[cfg(unix)]
mod unix;

use std::io;

fn main() -> io::Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    // A style may have the fault `unflushed` too.
    let flushes = args.len() == 1;
    match args[0].as_str() {
        "reader-thread" => styles::reader_thread(flushes),
        "prompt-from-a-thread" => styles::prompt_from_a_thread(),
        "tokio" => styles::tokio(flushes),
        "busy" => styles::busy(),
        "sleepy" => styles::sleepy(),
        "two-names" => styles::two_names(true),
        "one-of-two-names" => styles::two_names(false),
        #[cfg(unix)]
        style @ ("poll" | "epoll" | "poll-with-a-timer" | "discards-type-ahead") => {
            unix::wait_then_greet(style, flushes)
        }
        fault => {
            let (mut input, mut output) = (io::stdin().lock(), io::stdout());
            std::process::exit(specmill_tests::greeter::greet(
                fault,
                &mut input,
                &mut output,
                &mut io::stderr(),
            )?)
        }
    }
}
