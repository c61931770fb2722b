;; needs: native
extern fn printf(str format, ...) i32

fn show(format, a, b, c) { printf(format, a, b, c) }

print("before")
printf("%d %lld %.2f %.1f %s %d\n", i8(-3), 1 << 40, 2.5, f32(0.5), "x" * 8, true)
print("between")
printf("no arguments\n")
show("%lld %.1f %s\n", 1, 2.0, "three")
show("%.1f %s %lld\n", 1.0, "two" + "!", 3)
try { show("", 1, 2, [3]) } catch error { print(error) }
