extern "m" { fn hypot(f64 a, f64 b) f64 }
print(hypot(3.0, 4.0))
