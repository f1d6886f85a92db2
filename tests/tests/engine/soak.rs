//! Many runs of right programs, several at once, with every core loaded.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;

use specmill_tests::transcript::check;

use crate::{GREETING, actor};

fn soak(runs: usize) {
    let mut programs = Vec::from(
        ["right", "reader-thread", "prompt-from-a-thread", "tokio", "busy", "noisy"].map(actor),
    );
    #[cfg(unix)]
    {
        programs.extend(["poll", "epoll", "poll-with-a-timer"].map(actor));
        programs.extend(
            ["right", "reader-thread", "tokio", "poll", "discards-type-ahead"]
                .map(|style| actor(style).terminal()),
        );
        programs.push(specmill_tests::sh(r#"printf 'Name: '; echo "Hello, $(head -n 1)!""#));
    }
    programs.extend(specmill_tests::greeter::both_ways("right"));
    let (next, is_over) = (AtomicUsize::new(0), AtomicBool::new(false));
    let work = || {
        while let Some(run) = Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&run| run < runs) {
            check(&programs[run % programs.len()], GREETING).passes();
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        let results = [(); 6].map(|()| scope.spawn(work)).map(thread::ScopedJoinHandle::join);
        is_over.store(true, Ordering::Relaxed);
        assert!(results.iter().all(Result::is_ok), "a right program failed");
    });
}

#[test]
fn two_hundred_runs() {
    soak(200);
}

#[test]
#[ignore = "takes minutes"]
fn twenty_thousand_runs() {
    soak(20_000);
}
