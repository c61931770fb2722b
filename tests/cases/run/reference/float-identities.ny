;; Identities of real arithmetic that IEEE 754 breaks must survive optimization.
fn identities(f64 x) { [x * 0.0, x + 0.0, x - x, 0.0 - x, -x, x == x, !(x < 1), x >= 1] }
def inf = 1e308 * 10
for x in [0.0, -0.0, inf, inf * 0.0] { print(identities(x)) }
