//! Background jobs.
//!
//! Each kind of result has an [`AsyncQuery`] that stores the last requested key. A new key increments the query's
//! generation, so queued jobs for older keys are skipped, running ones are cancelled, and their results are dropped.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crossterm::event::Event;

use crate::{Error, Result};

/// How long a key must stay unchanged before a batch job starts on it.
const DEBOUNCE_DELAY: Duration = Duration::from_millis(120);

/// What wakes the UI thread.
pub enum Message {
    Input(Event),
    /// A job has finished or has reported progress.
    JobUpdated,
    /// A termination signal arrived, or the terminal was closed.
    Hangup,
    Suspend,
}

/// Each queue has its own thread, so a job never waits for another queue's.
#[derive(Clone, Copy, PartialEq)]
pub enum JobQueue {
    Interactive,
    Metrics,
    /// Jobs of many distillations. They are debounced, and have their own thread pool.
    Batch,
    Build,
    Disk,
}

type Job = Box<dyn FnOnce() + Send>;

pub struct JobRunner {
    queues: [Sender<Job>; 5],
    pub sender: Sender<Message>,
    /// The number of pending queries among those requested since this was reset.
    pub pending_count: usize,
    pub errors: Vec<Error>,
}

impl JobRunner {
    pub fn new(sender: Sender<Message>) -> Self {
        use JobQueue::*;
        let queues = [Interactive, Metrics, Batch, Build, Disk].map(|queue| {
            let (job_sender, jobs) = mpsc::channel::<Job>();
            let pool = (queue == Batch).then(|| rayon::ThreadPoolBuilder::new().build().ok()).flatten();
            thread::spawn(move || match pool {
                Some(pool) => jobs.into_iter().for_each(|job| pool.install(job)),
                None => jobs.into_iter().for_each(|job| job()),
            });
            job_sender
        });
        Self { queues, sender, pending_count: 0, errors: Vec::new() }
    }
}

pub fn lock_mutex<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct JobProgress {
    pub stage: &'static str,
    pub fraction: f32,
}

#[derive(Default)]
struct JobStatus {
    generation: AtomicU64,
    progress: Mutex<JobProgress>,
}

/// A running job's handle for cancellation and progress.
pub struct JobContext {
    status: Arc<JobStatus>,
    generation: u64,
    sender: Sender<Message>,
}

impl JobContext {
    fn is_current(&self) -> bool {
        self.status.generation.load(Relaxed) == self.generation
    }

    pub fn check_cancelled(&self) -> Result<()> {
        self.is_current().ok_or(Error::Cancelled)
    }

    /// Wakes the UI thread at most once for each percent. Fails if the job is cancelled.
    pub fn report_progress(&self, stage: &'static str, fraction: f32) -> Result<()> {
        self.check_cancelled()?;
        let progress = JobProgress { stage, fraction: (fraction * 100.0).floor() / 100.0 };
        let mut reported = lock_mutex(&self.status.progress);
        if *reported != progress {
            *reported = progress;
            _ = self.sender.send(Message::JobUpdated);
        }
        Ok(())
    }
}

struct JobOutput<V> {
    generation: u64,
    /// A panic is resumed on the UI thread, which restores the terminal.
    result: thread::Result<Result<V>>,
}

/// The latest result `V` for a key `K`.
pub struct AsyncQuery<K, V> {
    key: Option<K>,
    result: Option<V>,
    is_requested: bool,
    is_pending: bool,
    status: Arc<JobStatus>,
    output: Arc<Mutex<Option<JobOutput<V>>>>,
}

impl<K, V> Default for AsyncQuery<K, V> {
    fn default() -> Self {
        let status = Arc::default();
        Self {
            key: None,
            result: None,
            is_requested: false,
            is_pending: false,
            status,
            output: Arc::default(),
        }
    }
}

impl<K, V> Drop for AsyncQuery<K, V> {
    fn drop(&mut self) {
        self.status.generation.fetch_add(1, Relaxed);
    }
}

impl<K: Clone + PartialEq + Send + 'static, V: Send + 'static> AsyncQuery<K, V> {
    /// Starts `job` if `key` has changed, and otherwise collects its result. Without a key, a pending job is
    /// cancelled, and a finished result is kept in case its key is requested again.
    pub fn request_result(
        &mut self,
        runner: &mut JobRunner,
        queue: JobQueue,
        key: Option<K>,
        job: impl FnOnce(K, &JobContext) -> Result<V> + Send + 'static,
    ) {
        self.is_requested = key.is_some();
        match key {
            Some(key) if self.key.as_ref() == Some(&key) => self.collect_result(runner),
            Some(key) => {
                self.key = Some(key.clone());
                self.start_job(runner, queue, move |context| job(key, context));
            }
            None if self.is_pending => {
                self.key = None;
                self.is_pending = false;
                self.status.generation.fetch_add(1, Relaxed);
            }
            None => {}
        }
        runner.pending_count += usize::from(self.is_pending);
    }

    fn start_job(
        &mut self,
        runner: &JobRunner,
        queue: JobQueue,
        job: impl FnOnce(&JobContext) -> Result<V> + Send + 'static,
    ) {
        self.is_pending = true;
        let generation = self.status.generation.fetch_add(1, Relaxed) + 1;
        *lock_mutex(&self.status.progress) = JobProgress::default();
        let context = JobContext { status: self.status.clone(), generation, sender: runner.sender.clone() };
        let output = self.output.clone();
        let request_time = Instant::now();
        let run_job = move || {
            if queue == JobQueue::Batch && context.is_current() {
                thread::sleep(DEBOUNCE_DELAY.saturating_sub(request_time.elapsed()));
            }
            if context.is_current() {
                let result = panic::catch_unwind(AssertUnwindSafe(|| job(&context)));
                if context.is_current() || result.is_err() {
                    *lock_mutex(&output) = Some(JobOutput { generation, result });
                    _ = context.sender.send(Message::JobUpdated);
                }
            }
        };
        runner.queues[queue as usize].send(Box::new(run_job)).expect("a queue's thread outlives its sender");
    }

    fn collect_result(&mut self, runner: &mut JobRunner) {
        let Some(output) = lock_mutex(&self.output).take() else { return };
        let result = output.result.unwrap_or_else(|payload| panic::resume_unwind(payload));
        if output.generation == self.status.generation.load(Relaxed) {
            self.is_pending = false;
            self.result = result.map_err(|error| runner.errors.push(error)).ok();
        }
    }
}

impl<K, V> AsyncQuery<K, V> {
    /// The result, if it is for the key that is requested now.
    pub fn get_current_result(&self) -> Option<&V> {
        self.result.as_ref().filter(|_| self.is_requested && !self.is_pending)
    }

    /// The last result, which may be stale.
    pub fn get_latest_result(&self) -> Option<&V> {
        self.result.as_ref()
    }

    pub fn is_pending(&self) -> bool {
        self.is_pending
    }

    pub fn get_progress(&self) -> JobProgress {
        *lock_mutex(&self.status.progress)
    }
}
