;; Random draws stay in their ranges, however wide or narrow.
use std.math.random as rng
use "./lib/checks.ny"

fn outcomes(draw) { range(300).map(fn(_) { draw() }) |> set |> sorted }

def int top = 9223372036854775807
rng.seed(1234567)
;; Half of what SplitMix64 first gives for this seed, which is 6457827717110365317.
shows(rng.rand(), "3228913858555182658")
shows(outcomes(fn() { rng.randint(top - 1, top) - top }), "[-1, 0]")
shows(outcomes(fn() { rng.randint(-top - 1, top) < 0 ? 0 : 1 }), "[0, 1]")
shows(outcomes(fn() { rng.randrange(0, 3) }), "[0, 1, 2]")
shows(outcomes(fn() { int(rng.random() * 3) + int(rng.uniform(1, 1.0000000000000002)) }),
   "[1, 2, 3]")
shows(outcomes(fn() { rng.choice("aé") }), '["a", "é"]')
shows(outcomes(fn() { rng.shuffle([1, 2, 3]).join() }),
   '["123", "132", "213", "231", "312", "321"]')
shows(outcomes(fn() { rng.sample("abc", 2).join() }), '["ab", "ac", "ba", "bc", "ca", "cb"]')
shows([rng.sample(range(top), 3).len, rng.sample([1], -1)], "[3, []]")

def g = rng.new(12345)
shows([rng.int(g, 5, 4), rng.float(g) * 4294967296, rng.next(g), g],
   "[5, 3157960260, 4098753835, <generator>]")
finish()
