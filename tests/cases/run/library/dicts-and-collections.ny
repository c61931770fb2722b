;; Dict and set functions, counters, heaps, queues and channels.
use std.core.dict_mod
use std.core.set as sets
use std.core.counter as tally
use std.core.tuple
use "./lib/checks.ny"

def d = dict_write(dict(), (1, 2), nil)
shows([dict_len(d), dict_has(d, [1, 2]), dict_exists(d, 1), dict_read(d, (1, 2), 5)],
   "[1, true, false, nil]")
shows([dict_setdefault(d, (1, 2), 5), default_get(d, "k", 6), dict_keys(d), dict_values(d)],
   '[nil, 6, [(1, 2), "k"], [nil, 6]]')
shows([dict_items(dict_merge(d, d)).len, dict_pop(d, "k"), dict_popitem(dict_clone(d)), d.len],
   "[2, 6, [(1, 2), nil], 1]")
shows([dict_del({1: 2}, 1), dict_remove({1: 2}, 3), dict_clear({1: 2})], "[{}, {1: 2}, {}]")
shows([sets.is_empty({1}), tuple(), tuple({"k": 1})], '[false, (), ("k")]')

def votes = counter_update(counter_inc(Counter("abb"), "c"), ["c", "c"])
shows([most_common(votes, 2), tally.counter_add(tally.counter(), 1, 0.5)],
   '[[["c", 3], ["b", 2]], {1: 0.5}]')
shows([count_by("aBc", fn(c) { c < "a" }), group_by(0..3, fn(n) { n % 2 })],
   "[{false: 2, true: 1}, {0: [0, 2], 1: [1, 3]}]")

def heap = []
for n in range(50) { heap_push(heap, n * 7 % 50) }
shows([range(50).map(fn(_) { heap_pop(heap) }) == range(50), heap_pop(heap)], "[true, nil]")
fails("unsupported operand", fn() { heap_push(heap_push(heap, 1), "a") })
shows(heap.len, "2")

def q = queue_push(Queue([nil, 2]), 3)
shows([queue_try_pop(q).ok, queue_peek(q), queue_len(queue_push(q, 4)), queue_pop(q)],
   "[true, 2, 3, 2]")
shows([queue_pop(q), queue_pop(q), queue_pop(q, "none"), queue_try_pop(q).ok],
   '[3, 4, "none", false]')
shows(queue_empty(queue_clear(queue("ab"))), "true")

def c = Channel(1)
shows([chan_send(c, 1), chan_try_send(c, 2), chan_len(c), chan_closed(chan_close(c))],
   "[true, false, 1, true]")
shows([chan_try_recv(c).closed, chan_send(c, 3), chan_recv(c, 0), chan_send(channel(), 1),
   chan_len(chan())],
   "[true, false, 0, true, 0]")
finish()
