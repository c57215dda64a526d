//! Spreads jobs over the processor's cores, with the same result as one thread gives.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, mpsc};
use std::thread;

thread_local! {
    /// Set while the thread shares jobs with others, so that a job does not start threads of its own.
    static IS_SHARING: Cell<bool> = const { Cell::new(false) };
}

/// Sets [`IS_SHARING`] for as long as it lives.
struct Sharing;

impl Sharing {
    fn begin() -> Self {
        IS_SHARING.set(true);
        Self
    }
}

impl Drop for Sharing {
    fn drop(&mut self) {
        IS_SHARING.set(false);
    }
}

/// How many threads a call may use. By default it is one for each core.
///
/// They last only as long as the call, so that a process can fork at any other time.
#[derive(Clone, Copy, Default)]
pub(crate) struct Threads(pub Option<usize>);

impl Threads {
    pub(crate) const ONE: Self = Self(Some(1));

    fn for_jobs(self, jobs: usize) -> usize {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
        if cfg!(target_family = "wasm") || jobs < 2 || IS_SHARING.get() {
            return 1;
        }
        self.0.unwrap_or(usize::MAX).min(*CORES).min(jobs)
    }

    /// Runs `work` for each number below `jobs` on any thread, and hands the results to `take` in
    /// order on this one. The other threads work ahead meanwhile.
    pub(crate) fn in_order<T: Send>(
        self,
        jobs: usize,
        work: impl Fn(usize) -> T + Sync,
        mut take: impl FnMut(usize, T),
    ) {
        let threads = self.for_jobs(jobs);
        if threads == 1 {
            return (0..jobs).for_each(|job| take(job, work(job)));
        }
        let unclaimed = AtomicUsize::new(0);
        let do_next = || {
            let job = unclaimed.fetch_add(1, Ordering::Relaxed);
            (job < jobs).then(|| (job, work(job)))
        };
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for sender in vec![sender; threads - 1] {
                let help = move || {
                    let _sharing = Sharing::begin();
                    _ = std::iter::from_fn(do_next).try_for_each(|done| sender.send(done));
                };
                // If the system refuses a thread, the others do its share.
                _ = thread::Builder::new().spawn_scoped(scope, help);
            }
            let _sharing = Sharing::begin();
            let mut early = BTreeMap::new();
            for job in 0..jobs {
                while !early.contains_key(&job) {
                    let done =
                        receiver.try_recv().ok().or_else(do_next).or_else(|| receiver.recv().ok());
                    let (number, result) = done.expect("no other thread has panicked");
                    early.insert(number, result);
                }
                take(job, early.remove(&job).expect("it has just come"));
            }
        });
    }
}
