;; Each container function by its general route, and by the overloads for known types.
use "./lib/checks.ny"

shows([list(), list(-1), dict(), set(), set(3), set("aba"), set({"k": 1})],
   '[[], [], {}, {}, {}, {"a", "b"}, {"k"}]')
def make_set = opaque(set)
shows([make_set(), make_set([1, 1]), make_set([0], 0, 5)], "[{}, {1}, [5]]")
fails("set takes", fn() { make_set([0], 0) })
shows(["é", [1], (1, 2), {1: 2}, {1}, bytes(3), 1..4].map(len), "[2, 1, 2, 1, 1, 3, 4]")
fails("len expects a string, bytes, list, tuple, dict, set, or range, got int (5)",
   fn() { len(opaque(5)) })

def list<int> ints = [1, 2]
def list<f64> floats = [0.5]
def mixed = ["a"]
shows([ints.append(3).put(0, 9), floats.append(2).set(0, 1), append(mixed, 1.5).add(nil)],
   '[[9, 2, 3], [1, 2], ["a", 1.5, nil]]')
shows([ints.pop() / 2, floats.pop() / 4, floats[0] / 2, mixed.pop(), pop(opaque(mixed))],
   "[1, 0.5, 0.5, nil, 1.5]")
shows([ints.get(-2), ints.get(-3, "no"), get(opaque(ints), 2), opaque(nil).get(0, 7)],
   '[9, "no", nil, 7]')
shows([set_idx(opaque(ints), -1, 4), index_read(ints, 1)], "[[9, 4], 4]")
fails("int", fn() { ints.append(opaque("x")) })
fails("append expects a list, got tuple", fn() { append(opaque((1,)), 2) })
fails("pop expects a list", fn() { pop(opaque("ab")) })
fails("set index out of range: index=9, size=2", fn() { ints.put(9, 0) })

def doubled = [1, 2]
shows([clone(doubled.extend(doubled)), extend(opaque(doubled), opaque(doubled)).len],
   "[[1, 2, 1, 2], 8]")
shows([extend([], "hé"), extend([], {"k": 1}), "n".extend(1..2)], '[["h", "é"], ["k"], "n12"]')
fails("extend expects", fn() { extend([], opaque(1)) })
shows([clear([1]), clear({1: 2}), clear({1}), clear("a"), clear((1,))], '[[], {}, {}, "", ()]')
fails("clear expects", fn() { clear(opaque(1)) })
shows([delete({1: 2}, 1), delete({1, 2}, 2), delete([1], 0)], "[{}, {1}, [1]]")

def haystacks = [[2], (2,), {2: 0}, {2}, 0..2, [2.0], [], 3..9]
shows(haystacks.count_if(fn(x) { x.contains(2) }), "6")
shows([contains(opaque("abc"), "bc"), contains(bytes(1), 0)], "[true, true]")
fails("contains expects", fn() { contains("abc", opaque(1)) })
shows([slice((1, 2, 3), 1, 9), slice(0..9, 8, -99, -4), ints.slice(0, 1)],
   "[(2, 3), [8, 4, 0], [9]]")
fails("step", fn() { slice([1], 0, 1, 0) })

def table = {"a": 1, "b": 2, "c": 3}.delete("b")
shows([keys, values, items].map(fn(f) { f(table) }), '[["a", "c"], [1, 3], [["a", 1], ["c", 3]]]')
shows([keys, values, items].map(fn(f) { f({7}) }), "[[7], [7], [7]]")
shows([keys, values, items].map(fn(f) { f("é") }), '[[0], ["é"], [[0, "é"]]]')
fails("keys expects", fn() { keys(opaque(nil)) })
shows([replace((1, 2, 1.0), 1, "x"), swapped((1, 2), 0, -1), swap([1, "a"], 0, 1)],
   '[("x", 2, "x"), (2, 1), ["a", 1]]')
fails("replace expects", fn() { replace(opaque(5), 1, 2) })
fails("swapped expects", fn() { swapped(opaque({}), 0, 0) })
fails("out of range", fn() { swapped("ab", 0, 2) })
shows([{1, 2}.union({0, 2}), {1, 2}.intersection({2, 3}), {1, 2}.difference({2}), {1}.sub(1)],
   "[{1, 2, 0}, {2}, {1}, {}]")

def raw = bytes_set(bytes_set(bytes(2), 1, -1), -1, 7)
shows([bytes_get(raw, 1), bytes_get(raw, -1), raw.to_list, raw.as_bytes, raw.long],
   "[255, 0, [0, 255], [0, 255], 255]")
shows([2.9.long, (-5).long, "xz1".unhex, (2 ^ 64).bytes.len], "[2, -5, [0, 1], 9]")
fails("expects", fn() { opaque(nil).long })

def list<int> drained = []
drained.pop()
shows([drained.pop() ?? 5, drained.pop() == nil], "[5, true]")
finish()
