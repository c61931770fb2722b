;; The operators as functions, for passing to `map`, `reduce` and the like.

fn add(any a, any b) any {
   "`a + b`. But it inserts `b` into a set, and appends to a list a `b` that is no list or tuple."
   if rt.is_set(a) { return rt.as_set(a).add(b) }
   if rt.is_list(a) && !rt.is_list(b) && !rt.is_tuple(b) { return rt.as_list(a).append(b) }
   a + b
}

fn sub(any a, any b) any {
   "`a - b`. But it removes `b` from a set."
   rt.is_set(a) ? delete(a, b) : a - b
}

fn mul(any a, any b) any {
   "`a * b`."
   a * b
}

fn div(any a, any b) any {
   "`a / b`."
   a / b
}

fn mod(any a, any b) any {
   "`a % b`."
   a % b
}

fn eq(any a, any b) bool {
   "`a == b`."
   a == b
}

fn ne(any a, any b) bool {
   "`a != b`."
   a != b
}

fn lt(any a, any b) bool {
   "`a < b`."
   a < b
}

fn le(any a, any b) bool {
   "`a <= b`."
   a <= b
}

fn gt(any a, any b) bool {
   "`a > b`."
   a > b
}

fn ge(any a, any b) bool {
   "`a >= b`."
   a >= b
}

fn band(int a, int b) int {
   "`a & b`, on 64 bits."
   a & b
}

fn bor(int a, int b) int {
   "`a | b`, on 64 bits."
   a | b
}

fn bxor(int a, int b) int {
   "`a ^^ b`, on 64 bits."
   a ^^ b
}

fn bshl(int a, int b) int {
   "`a << b`, on 64 bits."
   a << b
}

fn bshr(int a, int b) int {
   "`a >> b`, on 64 bits."
   a >> b
}

fn bnot(int a) int {
   "`~a`."
   ~a
}
