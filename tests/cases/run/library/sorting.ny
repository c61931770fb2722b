;; Sorting is stable in both directions, at every size, and loses nothing when it fails.
use "./lib/checks.ny"

fn is_ascending(xs) { windowed(xs, 2).count_if(fn(pair) { pair[1] < pair[0] }) == 0 }

for size in [0, 1, 2, 7, 8, 9, 16, 17, 100] {
   def shuffled = range(size).map(fn(n) { (n * 37 + 11) % 101 - 50 })
   def list<int> typed = clone(shuffled)
   def by_ints = typed.sort()
   def by_floats = sorted(shuffled.map(float))
   shows([is_ascending(typed), counter(typed) == counter(shuffled), by_floats == by_ints],
      "[true, true, true]")
}

def words = ["bb", "a", "cc", "d", "aa"]
shows(sorted(words, key = len), '["a", "d", "bb", "cc", "aa"]')
shows(words.sorted(key = len, reverse = true), '["bb", "cc", "aa", "a", "d"]')
shows(sorted([1.0, 1, 0]).map(type), '["int", "float", "int"]')
shows(sorted([2 ^ 64, -1, 2 ^ 62, 0.5]), "[-1, 0.5, 4611686018427387904, 18446744073709551616]")
shows([sort((2, 1)), sort(range(3), reverse = true), sorted({3, 1}), sorted({"b": 1, "a": 2})],
   '[(1, 2), [2, 1, 0], [1, 3], ["a", "b"]]')
shows(sorted("bAa", key = fn(c) { c.lower() }), '"Aab"')

def unordered = [3, "x", 1]
fails("unsupported operand", fn() { unordered.sort() })
shows(unordered, '[3, "x", 1]')
fails("sort expects", fn() { sort(opaque(5)) })
fails("sorted expects", fn() { sorted(opaque(nil)) })
def shrinking = [2, 1]
fn clearing_key(n) {
   shrinking.clear()
   n
}
shows(shrinking.sort(key = clearing_key), "[1, 2]")
finish()
