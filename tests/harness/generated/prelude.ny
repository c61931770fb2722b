;; What generated programs use. The tables of samples.rs follow it.
use std.core
use std.math

struct Point { int u, f64 w, i8 tiny, any extra }
enum Shape { Dot(int size), Line(int size, f64 slope), Blank }

def f64 INFINITY = 1e308 * 10.0

fn untyped(value) { value }

;; The manual gives the whole text of only this one of the language's own panics.
fn reason(thrown) {
   !is_str(thrown) || startswith(thrown, "index_read out of range") ? thrown : "fault"
}

@noinline
fn some_hash(int key) int {
   def spread = key * 6364136223846793005 + 1442695040888963407
   (((spread ^^ (spread >> 29)) * 6364136223846793005) >> 33) & 0xfffffff
}

@noinline
fn some_edge(int key) int { EDGES[some_hash(key) % EDGES.len] }

@noinline
fn some_step(int key) int { STEPS[some_hash(key) % STEPS.len] }

@noinline
fn some_int(int key) int {
   def hash = some_hash(key)
   hash % 12 == 0 ? EDGES[hash / 12 % EDGES.len] : hash / 12 % 40 - 8
}

@noinline
fn some_float(int key) f64 {
   def hash = some_hash(key)
   hash % 12 == 0 ? FLOAT_EDGES[hash / 12 % FLOAT_EDGES.len] : f64(hash / 12 % 90 - 20) / 8.0
}

@noinline
fn some_float_edge(int key) f64 { FLOAT_EDGES[some_hash(key) % FLOAT_EDGES.len] }

fn some_length(int hash) int { hash % 8 == 0 ? hash / 8 % 4 : 11 + hash / 8 % 4 }

@noinline
fn some_ints(int key) list<int> {
   def hash = some_hash(key)
   def list<int> items = []
   for at in 0..some_length(hash) - 1 { items.append(some_int(hash + at)) }
   items
}

@noinline
fn some_floats(int key) list<f64> {
   def hash = some_hash(key)
   def list<f64> items = []
   for at in 0..some_length(hash) - 1 { items.append(some_float(hash + at)) }
   items
}

@noinline
fn some_odd(int key) any { [0.5, 1 << 70, 9223372036854775807, nil, 2][some_hash(key) % 5] }
