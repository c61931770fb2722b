;; Averages. Division is float division.

use std.prelude (sum)

fn mean(seq xs) number {
   "The sum over the count; 0 if there are no items."
   count(xs) == 0 ? 0 : f64(sum(xs)) / count(xs)
}

fn median(seq xs) number {
   "The middle item in sorted order, or the mean of the middle two; 0 if there are no items."
   def list ordered = sorted(values(xs))
   def int middle = ordered.len / 2
   ordered.len % 2 == 1 ? ordered[middle] : mean(ordered[middle - 1:middle + 1])
}
