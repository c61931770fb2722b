;; Ranges. `count` is what decides the items; `stop` is kept for printing.

struct Range { int start, int stop, int step, int count }

fn range_new(int start, int stop, int step) range {
   def int stride = step == 0 ? 1 : step
   Range(start, stop, stride, step_count(start, stop, stride))
}

fn range_inclusive(any first, any last) range {
   def int start = range_end(first)
   def int end = range_end(last)
   Range(start, end + 1, 1, start > end ? 0 : count_through(end - start))
}

;; How many steps from `start` stay short of `stop`.
fn step_count(int start, int stop, int step) int {
   if step > 0 ? start >= stop : start <= stop { return 0 }
   def int distance = step > 0 ? stop - start : start - stop
   count_through(quotient_unsigned(distance - 1, int_magnitude(step)))
}

;; The count of the positions from 0 through an unsigned one, or as near as an int gets.
fn count_through(int last) int { less_unsigned(last, MAX_INT) ? last + 1 : MAX_INT }

@inline
fn range_start(range r) int { r.start }

@inline
fn range_stop(range r) int { r.stop }

@inline
fn range_step(range r) int { r.step }

@inline
fn range_len(range r) int { r.count }

@inline
fn range_item(range r, int at) int { r.start + at * r.step }

fn range_contains(range r, any item) bool {
   if !is_number(item) { return false }
   def int n = is_float(item) ? i64(as_float(item)) : clamped_int(item)
   if !equal_scalars(item, n) { return false }
   if r.step > 0 ? n < r.start : n > r.start { return false }
   def int distance = r.step > 0 ? n - r.start : r.start - n
   def int stride = int_magnitude(r.step)
   if remainder_unsigned(distance, stride) != 0 { return false }
   less_unsigned(quotient_unsigned(distance, stride), r.count)
}

fn range_equal(range a, range b) bool {
   if a.count != b.count { return false }
   a.count == 0 || (a.start == b.start && (a.count == 1 || a.step == b.step))
}
