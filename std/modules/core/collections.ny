;; Counters, heaps, queues and channels, all made of plain lists and dicts.

;; Counters

fn counter(iterable items = []) dict {
   "A dict from each item to the number of times it occurs."
   counter_update(dict(), items)
}

fn Counter(iterable items = []) dict {
   "The same as `counter`."
   counter(items)
}

fn counter_add(dict d, any key, number n = 1) dict {
   "Adds `n` to the count of `key`, and returns the counter."
   d[key] += n
   d
}

fn counter_inc(dict d, any key) dict {
   "Adds 1 to the count of `key`, and returns the counter."
   counter_add(d, key, 1)
}

fn counter_update(dict d, iterable items) dict {
   "Counts each item once more, and returns the counter."
   for item in items { counter_add(d, item, 1) }
   d
}

fn most_common(dict d, int n = 0) list {
   "The `n` largest counts as `[item, count]` lists, or all if `n <= 0`. Ties keep their order."
   def list ranked = sort(d.items(), key = fn(list pair) any { pair[1] }, reverse = true)
   n > 0 ? ranked[:n] : ranked
}

fn count_by(iterable items, fnptr f) dict {
   "A dict from each `f(item)` to the number of items that give it."
   def dict counts = {}
   for item in items { counter_add(counts, f(item), 1) }
   counts
}

fn group_by(iterable items, fnptr f) dict {
   "A dict from each `f(item)` to the list of items that give it."
   def dict groups = {}
   for item in items {
      def any key = f(item)
      def ?list group = groups[key]
      if group == nil { groups[key] = [item] } else { group.append(item) }
   }
   groups
}

fn default_get(dict d, any key, any default) any {
   "The same as `dict_setdefault`."
   dict_setdefault(d, key, default)
}

;; Heaps. Both functions move items by exchanging them, so a comparison that panics loses none.

@like(xs)
@stores(v)
fn heap_push(list xs, any v) list {
   "Adds `v` to a list that is kept as a binary min-heap, and returns the list."
   mut int at = xs.len
   xs.append(v)
   while at > 0 {
      def int parent = (at - 1) / 2
      if !(v < xs[parent]) { break }
      swap(xs, at, parent)
      at = parent
   }
   xs
}

fn heap_pop(list xs) any {
   "Removes and returns the least item of a heap; nil if it is empty."
   if xs.len == 0 { return nil }
   def int size = xs.len - 1
   swap(xs, 0, size)
   mut int at = 0
   while 2 * at + 1 < size {
      mut int child = 2 * at + 1
      if child + 1 < size && xs[child + 1] < xs[child] { child += 1 }
      if !(xs[child] < xs[at]) { break }
      swap(xs, at, child)
      at = child
   }
   xs.pop()
}

;; Queues. Values arrive at the end of `back`, and leave from the end of `front`, which is refilled
;; by turning `back` around.

fn queue(iterable items = []) dict {
   "A first-in, first-out queue that starts with the items."
   def list back = []
   for item in items { back.append(item) }
   {"front": [], "back": back}
}

fn Queue(iterable items = []) dict {
   "The same as `queue`."
   queue(items)
}

fn _front(dict q) list {
   def list front = q["front"]
   if front.len > 0 { return front }
   def list back = q["back"]
   rt.list_reverse(back)
   q["front"] = back
   q["back"] = front
   back
}

fn queue_push(dict q, any v) dict {
   "Adds `v` as the newest value, and returns the queue."
   def list back = q["back"]
   back.append(v)
   q
}

fn queue_clear(dict q) dict {
   "Empties the queue and returns it."
   q["front"] = []
   q["back"] = []
   q
}

fn queue_pop(dict q, any default = nil) any {
   "Removes and returns the oldest value, or `default` if there is none."
   def list front = _front(q)
   front.len > 0 ? front.pop() : default
}

fn queue_peek(dict q, any default = nil) any {
   "The oldest value, which stays in the queue, or `default` if there is none."
   _front(q).get(-1, default)
}

fn queue_try_pop(dict q) dict {
   "Pops, and gives a dict: `ok` tells whether there was a value, then come `value` and `queue`."
   {"ok": !queue_empty(q), "value": queue_pop(q), "queue": q}
}

fn queue_len(dict q) int {
   "The number of values."
   len(q["front"]) + len(q["back"])
}

fn queue_empty(dict q) bool {
   "Whether the queue has no values."
   queue_len(q) == 0
}

;; Channels

fn chan(int capacity = 0) dict {
   "A queue that can be closed, and that holds at most `capacity` values unless that is 0."
   queue().put("capacity", capacity).put("closed", false)
}

fn channel(int capacity = 0) dict {
   "The same as `chan`."
   chan(capacity)
}

fn Channel(int capacity = 0) dict {
   "The same as `chan`."
   chan(capacity)
}

fn chan_send(dict c, any v) bool {
   "Adds `v`, unless the channel is full or closed, and tells whether it did. It never blocks."
   def int capacity = c["capacity"]
   if chan_closed(c) || (capacity > 0 && queue_len(c) >= capacity) { return false }
   queue_push(c, v)
   true
}

fn chan_try_send(dict c, any v) bool {
   "The same as `chan_send`."
   chan_send(c, v)
}

fn chan_recv(dict c, any default = nil) any {
   "Removes and returns the oldest value, even after closing, or `default`. It never blocks."
   queue_pop(c, default)
}

fn chan_try_recv(dict c) dict {
   "As `queue_try_pop`, with the further key `closed`."
   queue_try_pop(c).put("closed", chan_closed(c))
}

fn chan_close(dict c) dict {
   "Makes the channel refuse further values, and returns it."
   c.put("closed", true)
}

fn chan_closed(dict c) bool {
   "Whether the channel is closed."
   c["closed"]
}

fn chan_len(dict c) int {
   "The number of values."
   queue_len(c)
}
