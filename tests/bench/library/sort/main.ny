;; Sorts 50,000 ints, floats, strings with a common prefix, and pairs, four times each.
def ints = range(50000).map(fn(n) { n * n * 48271 % 2147483647 })
def floats = ints.map(fn(n) { n / 1024.0 })
def paths = ints.map(fn(n) { f"/var/log/{n}" })
def pairs = ints.map(fn(n) { (f"group {n % 100}", n) })

for pass in range(4) {
   def at = pass * 10000
   print(sorted(ints)[at], int(sorted(floats)[at]), sorted(paths)[at], sorted(pairs)[at][1])
}
