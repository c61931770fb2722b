@inline
@noinline
fn one() int { 1 }
print(one())
