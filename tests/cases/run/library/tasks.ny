;; The order of tasks, sleeping, and awaits that cannot finish.
use std.os.async as aio
use std.os.time
use "./lib/checks.ny"

struct task { int id }

def log = []
fn note(x) { log.append(x).len }
fn polite(name) {
   note(name + "1")
   await aio.yield_now()
   note(name + "2")
}

def started = [aio.Task(polite, "a"), aio.Future(polite, "b"), aio.detach(note, "c")]
shows([aio.state(started[0]), started[0], aio.backend()], '[0, <task>, "stackless"]')
aio.await_all(started)
shows(log, '["a1", "b1", "c", "b2", "a2"]')
shows([aio.run(aio.future(note)), aio.future_wait(aio.async(abs, -1)), aio.await(task(1))],
   "[6, 1, task(1)]")
fails("state expects a task", fn() { aio.state(task(1)) })

def selfish = async fn() { await selfish }
fails("deadlock", fn() { await selfish })
fails("deadlock", fn() { await selfish })

def before = ticks()
def nap = aio.sleep_ms(20)
def watcher = async fn() { await nap }
shows([await nap, aio.state(watcher) != 0, await watcher, since_ms(before) >= 20],
   "[0, true, 0, true]")

def names = {}
def named = async abs(1)
names[named] = "kept"
await named
shows([names[named], named == async abs(1)], '["kept", false]')
finish()
