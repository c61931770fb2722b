;; A `u64` compares with a float by its exact value, which the nearest float may lack.
fn order(u64 n, f64 x) { print(n < x, n <= x, n == x, n != x, x < n, x <= n) }
fn order_single(u64 n, f32 x) { print(n < x, n == x, x < n) }
fn beside_literal(u64 n) { print(n > 9007199254740992.0, 18446744073709551616.0 == n) }

def u64 largest = 18446744073709551615
order(9007199254740993, 9007199254740992.0)
order(9007199254740992, 9007199254740992.0)
order(largest, f64(largest))
order(largest, -1.0)
order(0, float("nan"))
order_single(9007199254740993, f32(9007199254740993))
beside_literal(9007199254740993)
beside_literal(largest)
