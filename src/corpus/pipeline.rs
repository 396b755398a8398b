//! One thread splits the input into batches, all cores parse them, and results are delivered in order.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::{io, mem, thread};

use super::{document::Document, limits, location::SourceLocation};
use crate::{Error, Result};

/// Large enough to amortize the channel overhead, and small enough to stay in cache.
pub const BATCH_BYTES: usize = 256 << 10;

/// The serial part of reading a format. It sends each batch unparsed.
pub type Producer = Box<dyn FnOnce(&mut BatchSender) -> Result<()> + Send>;

struct Sequenced<T> {
    index: u64,
    value: T,
}

/// The closure that parses a batch, or `None` to stop a worker.
type Job = Option<Sequenced<Box<dyn FnOnce() -> Result<Vec<Document>> + Send>>>;

pub struct BatchSender {
    jobs: Sender<Job>,
    /// Holds a permit for each batch that has not reached the sink, which bounds memory.
    permits: SyncSender<()>,
    sent_count: u64,
    /// The table being read, if the corpus is a directory of tables.
    pub shard_name: Option<Arc<str>>,
    /// Applied to each document after it is parsed.
    pub adjust_document: Option<fn(&mut Document)>,
}

impl BatchSender {
    /// Queues `parse` for a worker. Fails once the receiver is closed; that error is never shown.
    pub fn send(&mut self, parse: impl FnOnce() -> Result<Vec<Document>> + Send + 'static) -> Result<()> {
        let shard_name = self.shard_name.clone();
        let adjust_document = self.adjust_document;
        let finish_batch = move |mut documents: Vec<Document>| {
            for (document, name) in documents.iter_mut().zip(shard_name.into_iter().cycle()) {
                document.location =
                    SourceLocation::Shard { name, location: document.location.clone().into() };
            }
            adjust_document.into_iter().for_each(|adjust| documents.iter_mut().for_each(adjust));
            documents
        };
        let job: Job =
            Some(Sequenced { index: self.sent_count, value: Box::new(move || parse().map(finish_batch)) });
        self.sent_count += 1;
        let is_sent = self.permits.send(()).is_ok() && self.jobs.send(job).is_ok();
        if is_sent { Ok(()) } else { Err(Error::Io(io::ErrorKind::BrokenPipe.into())) }
    }

    /// For formats that yield one item at a time, which `parse` converts to at most one document.
    pub fn create_batcher<I, D: Into<Option<Document>>>(
        &mut self,
        parse: impl Fn(I) -> Result<D> + Send + Sync + 'static,
    ) -> Batcher<'_, I> {
        let parse = Arc::new(move |item| parse(item).map(Into::into));
        Batcher { sender: self, parse, items: Vec::new(), byte_count: 0 }
    }
}

pub struct Batcher<'a, I> {
    sender: &'a mut BatchSender,
    parse: Arc<dyn Fn(I) -> Result<Option<Document>> + Send + Sync>,
    items: Vec<I>,
    byte_count: usize,
}

impl<I: Send + 'static> Batcher<'_, I> {
    pub fn push(&mut self, byte_count: usize, item: I) -> Result<()> {
        self.items.push(item);
        self.byte_count += byte_count + limits::RECORD_OVERHEAD_BYTES;
        if self.byte_count >= BATCH_BYTES { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> Result<()> {
        let items = mem::take(&mut self.items);
        let parse = Arc::clone(&self.parse);
        self.byte_count = 0;
        self.sender.send(move || items.into_iter().filter_map(|item| parse(item).transpose()).collect())
    }
}

/// Stops one worker when dropped. Each worker holds one, so they all stop in turn, even after a panic.
struct StopGuard(Sender<Job>);

impl Drop for StopGuard {
    fn drop(&mut self) {
        self.0.send(None).ok();
    }
}

/// See [`Corpus::process_batches`](super::Corpus::process_batches).
pub fn run_pipeline<S: Send, T: Send>(
    producer: Producer,
    init: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, Vec<Document>) -> Result<T> + Sync,
    sink: impl FnMut(T) -> Result<()>,
) -> Result<Vec<S>> {
    let thread_count = rayon::current_num_threads();
    let (jobs, queue) = mpsc::channel();
    let permits = spawn_producer(producer, jobs.clone(), 2 * thread_count + 2)?;
    let queue = Mutex::new(queue);
    let receive_job = || queue.lock().ok()?.recv().ok()?;
    let run_worker = |results: Sender<_>| {
        let _guard = StopGuard(jobs.clone());
        let mut state = init();
        while let Some(Sequenced { index, value: parse }) = receive_job() {
            let value = parse().and_then(|documents| {
                if documents.is_empty() { Ok(None) } else { work(&mut state, documents).map(Some) }
            });
            let Ok(()) = results.send(Sequenced { index, value }) else { break };
        }
        state
    };
    thread::scope(|scope| {
        let _guard = StopGuard(jobs.clone());
        let (result_sender, results) = mpsc::channel();
        let workers = std::iter::repeat_n(result_sender, thread_count)
            .map(|sender| thread::Builder::new().spawn_scoped(scope, || run_worker(sender)))
            .collect::<io::Result<Vec<_>>>()
            .map_err(Error::from_io("a worker thread"))?;
        deliver_in_order(results, permits, sink)?;
        let states = workers.into_iter().map(|worker| worker.join());
        Ok(states.map(|state| state.unwrap_or_else(|panic| panic::resume_unwind(panic))).collect())
    })
}

/// Starts `producer`, parses its batches until `visit` breaks, and replaces it with one that sends those
/// and then the rest. Returns whether that was all of them.
pub fn peek_batches(
    producer: &mut Producer,
    mut visit: impl FnMut(&[Document]) -> ControlFlow<()>,
) -> Result<bool> {
    let (jobs, queue) = mpsc::channel();
    let permits = spawn_producer(mem::replace(producer, Box::new(|_| Ok(()))), jobs, 1)?;
    let mut batches = queue.into_iter().map_while(|job| job).zip(permits).map(|(job, ())| job.value).fuse();
    let mut parsed_batches = Vec::new();
    let is_complete = loop {
        let Some(parse) = batches.next() else { break true };
        let documents = parse()?;
        let is_last = !documents.is_empty() && visit(&documents).is_break();
        parsed_batches.push(documents);
        if is_last {
            break false;
        }
    };
    *producer = Box::new(move |sender| {
        parsed_batches.into_iter().try_for_each(|documents| sender.send(|| Ok(documents)))?;
        batches.try_for_each(|parse| sender.send(parse))
    });
    Ok(is_complete)
}

/// Returns the permits. The producer's failure is sent as a last batch, so that errors stay in input order.
fn spawn_producer(producer: Producer, jobs: Sender<Job>, permit_count: usize) -> Result<Receiver<()>> {
    let (permits, receiver) = mpsc::sync_channel(permit_count);
    let run_producer = move || {
        let _guard = StopGuard(jobs.clone());
        let mut sender =
            BatchSender { jobs, permits, sent_count: 0, shard_name: None, adjust_document: None };
        match panic::catch_unwind(AssertUnwindSafe(|| producer(&mut sender))) {
            Ok(result) => sender.send(|| result.map(|()| Vec::new())),
            Err(panic) => sender.send(|| panic::resume_unwind(panic)),
        }
    };
    // Not scoped: it may block on an open pipe long after an error has been returned.
    thread::Builder::new().spawn(run_producer).map_err(Error::from_io("a reader thread"))?;
    Ok(receiver)
}

fn deliver_in_order<T>(
    results: Receiver<Sequenced<Result<Option<T>>>>,
    permits: Receiver<()>,
    mut sink: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let mut pending = BTreeMap::new();
    let mut next_index = 0;
    for Sequenced { index, value } in results {
        pending.insert(index, value);
        while let Some(result) = pending.remove(&next_index) {
            result?.map_or(Ok(()), &mut sink)?;
            permits.recv().ok();
            next_index += 1;
        }
    }
    Ok(())
}
