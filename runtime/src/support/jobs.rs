//! Runs jobs on several threads, and hands their results over in order.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

/// How many jobs run at once unless the user says: one for each processor.
pub fn default_jobs() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Calls `run` for each index below `count`, on up to `jobs` threads, and `each` with the results
/// in the order of their indexes. The first result for which `is_last` holds is the last that
/// `each` sees, however the threads happen to run, and no job starts once it is known.
pub fn in_order<T: Send>(
    count: usize,
    jobs: usize,
    run: &(dyn Fn(usize) -> T + Sync),
    is_last: &(dyn Fn(&T) -> bool + Sync),
    each: &mut (dyn FnMut(T) + Send),
) {
    let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(count));
    // Whichever thread fills the gap delivers, so no thread is woken only to pass a result on.
    let queue = Mutex::new((0, VecDeque::new(), each));
    on_threads(jobs.min(count), &|| {
        loop {
            let index = next.fetch_add(1, Ordering::SeqCst);
            if index >= end.load(Ordering::SeqCst) {
                return;
            }
            let result = run(index);
            if is_last(&result) {
                end.fetch_min(index + 1, Ordering::SeqCst);
            }
            let (delivered, waiting, each) =
                &mut *queue.lock().unwrap_or_else(PoisonError::into_inner);
            while waiting.len() <= index - *delivered {
                waiting.push_back(None);
            }
            waiting[index - *delivered] = Some(result);
            while *delivered < end.load(Ordering::SeqCst)
                && let Some(result) = waiting.front_mut().and_then(Option::take)
            {
                waiting.pop_front();
                *delivered += 1;
                each(result);
            }
        }
    });
}

fn on_threads(threads: usize, work: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system has no more threads to give, those there are do the work.
            if thread::Builder::new().spawn_scoped(scope, work).is_err() {
                break;
            }
        }
        work();
    });
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn jobs_overlap_and_results_keep_their_order() {
        let (together, mut seen) = (Barrier::new(4), Vec::new());
        let run = |index| {
            together.wait();
            index
        };
        in_order(400, 4, &run, &|_| false, &mut |index| seen.push(index));
        assert_eq!(seen, Vec::from_iter(0..400));
    }

    #[test]
    fn nothing_is_delivered_after_the_first_last_result() {
        for jobs in [1, 8] {
            let mut seen = Vec::new();
            in_order(usize::MAX, jobs, &|i| i, &|&i| i >= 50, &mut |index| seen.push(index));
            assert_eq!(seen, Vec::from_iter(0..=50));
        }
    }
}
