struct P { int x }
struct Q { int x }
fn always(?P _a, ?P _b) bool { true }
fn never_equal(?Q _a, ?Q _b) bool { false }
operator ?P == ?P: bool = always
operator ?Q == ?Q: bool = never_equal
fn both(?P a, ?P b, ?Q q) { print(a == b, q == q) }
both(P(1), P(2), Q(3))
