//! Clocks.

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wait4::Wait4;

use super::work_folder;

/// The median time of each runner. They take turns, after one round that is not counted.
pub fn race<const N: usize>(rounds: usize, runners: [&mut dyn FnMut(); N]) -> [Duration; N] {
    let mut times = [const { Vec::new() }; N];
    for round in 0..=rounds {
        for turn in 0..N {
            // Whoever follows a heavy runner pays for its clean-up, so the order rotates and reverses.
            let index = (round / 2 + if round % 2 == 0 { turn } else { N - 1 - turn }) % N;
            let start = Instant::now();
            runners[index]();
            times[index].extend((round > 0).then(|| start.elapsed()));
        }
    }
    times.map(median)
}

pub fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

/// What a command and the children that it waited for used.
pub struct Cost {
    pub wall: Duration,
    pub cpu: Duration,
    pub peak_megabytes: u64,
    /// stdout and stderr.
    pub output: String,
}

/// Runs a command, which must end with `status`.
pub fn measure(command: &mut Command, status: i32) -> Cost {
    let path = work_folder().join(format!("output-{}", std::process::id()));
    let log = File::create(&path).unwrap();
    command.stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log);
    let start = Instant::now();
    let ended = command.spawn().and_then(|mut child| child.wait4());
    let wall = start.elapsed();
    let ended = ended.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let output = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
    fs::remove_file(path).unwrap();
    assert_eq!(ended.status.code(), Some(status), "{command:?}\n{output}");
    let usage = ended.rusage;
    Cost { wall, cpu: usage.utime + usage.stime, peak_megabytes: usage.maxrss / 1_000_000, output }
}
