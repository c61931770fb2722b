struct Point { int x, f64 y }

fn fib(int n) int { n < 2 ? n : fib(n - 1) + fib(n - 2) }

@inline
fn unused_result(Point p, tags) { [p, tags] }

@tailcall
fn count_down(int n) { if n > 0 { return count_down(n - 1) } }

fn pick(xs, at = 20) {
   defer { count_down(0) }
   xs[at]
}

fn quiet(str text, ptr address, bool flag) { print(text.len) }

fn give_up() { panic({"code": 7}) }

fib(2)
unused_result(Point(1, 2.5), {"a": [[[1]]], "b": (nil, 2 ^ 70)})
count_down(2)
try { pick([1, 2, 3, 4, 5, 6, 7, 8, 9]) } catch e { print("caught") }
quiet("é\n" * 30, malloc(1), true)
[3].map(fn(n) { n + 1 })
give_up()
