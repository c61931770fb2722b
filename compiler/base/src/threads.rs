//! Work on items that do not depend on one another, so that its order cannot show in a result.

use std::sync::{Mutex, PoisonError};
use std::thread;

/// Calls `worker` on up to `threads` threads, this one among them. Each item goes to one of them.
/// In a browser there is only this one.
pub fn share<T>(
    mut items: impl Iterator<Item = T> + Send,
    threads: usize,
    worker: &(dyn Fn(&mut dyn Iterator<Item = T>) + Sync),
) {
    if cfg!(target_family = "wasm") || threads < 2 {
        return worker(&mut items);
    }
    let queue = Mutex::new(items);
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || worker(&mut std::iter::from_fn(next));
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system has no more threads, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}
