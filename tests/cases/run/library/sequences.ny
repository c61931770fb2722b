;; Every function of std.core.iter, on the kinds of sequence that are easy to forget.
use std.core.iter as it
use "./lib/checks.ny"

def raw = bytes(3).put(0, 5).put(2, 7)
fn odd(n) { n % 2 == 1 }

shows([range(2), range(1, 2), opaque(range)(3), range(4, 0, -2), range2(1, 3)],
   "[range(0, 2, 1), range(1, 2, 1), range(0, 3, 1), range(4, 0, -2), range(1, 3, 1)]")
shows([map(raw, odd), map((1,), odd), map("ab", fn(c) { c.ord() }), map(opaque([2]), odd)],
   '[[true, false, true], (true), "9798", [false]]')
shows([filter(raw, odd), filter((1, 2), odd), compact(raw), each(raw, odd).len],
   "[[5, 7], (1), [5, 7], 3]")
shows([reduce(raw, 1, add), it.fold("ab", "<", add), sum(raw, 0.5)], '[13, "<ab", 12.5]')
shows([count("é!"), count_if(raw, odd), first(raw), last((), 0), last("aé")], '[2, 2, 5, 0, "é"]')
shows([take(raw, 2), drop(raw, 2), reverse(raw), take(0..1 << 40, 2)],
   "[[5, 0], [7], [7, 0, 5], [0, 1]]")
shows([chunk((1, 2, 3), 2), windowed(raw, 2), chunk("ab", 9223372036854775807)],
   '[[(1, 2), (3)], [[5, 0], [0, 7]], ["ab"]]')
shows([flatten([raw, {1}, nil]), mapcat(str, [10, 2])], '[[5, 0, 7, {1}, nil], ["1", "0", "2"]]')
shows([it.any(raw, odd), it.all(raw, odd), it.find_if(2..9, odd), it.find_index_if(2..9, odd)],
   "[true, false, 3, 1]")
shows([it.partition(raw, odd), it.filter_map("1x", fn(c) { c.ascii_digit() ? c : nil })],
   '[[[5, 7], [0]], ["1"]]')
shows([it.enumerate((7,), -1), it.zip2(raw, "é"), it.zip_with(raw, 1..2, mul)],
   '[[[-1, 7]], [[5, "é"]], [5, 0]]')
shows([it.chain((1,), [2]), it.cycle(raw, 1), it.repeat(nil, 2)], "[[1, 2], [5, 0, 7], [nil, nil]]")
fails("dict", fn() { map(opaque({"k": 1}), odd) })
fails("set", fn() { sum(opaque({1})) })

;; A list or string of known type takes an overload, which must agree with the general route.
def list<int> ints = [1, 2, 3]
for n in [-9223372036854775807 - 1, -1, 0, 2, 9223372036854775807] {
   def int typed = n
   shows([ints.take(typed), ints.drop(typed), "éab".take(typed), "éab".drop(typed)],
      repr([take(opaque(ints), n), drop(opaque(ints), n), opaque("éab").take(n),
   opaque("éab").drop(n)]))
}
shows([ints.reverse(), "éa".reverse(), ints.first(), ints.last(), ints.count(), "é".count()],
   '[[3, 2, 1], "aé", 1, 3, 3, 1]')
shows([ints.contains(3), ints.contains(4), sorted(ints.reverse()), list(1 << 40)],
   "[true, false, [1, 2, 3], []]")
finish()
