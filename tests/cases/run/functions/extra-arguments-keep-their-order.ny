fn said(n) { print(n)  n }
fn takes(a, b = 0, ...rest) { print(a, b, rest.len) }
takes(x = said(1), a = said(2), y = said(3), b = said(4), z = said(5))
