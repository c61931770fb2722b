def list<int> xs = [1, 2]
def u64 before_first = u64(-1)
try { xs[before_first] = 5 } catch e { print(e.contains("out of range")) }
fn as_u64(x) u64 { x }
print(xs, xs[1u64], as_u64(1e19), as_u64(-1))
