#x86_64 {
   fn sum(int a, int b) int { asm("lea ($1,$2), $0", "=r,r,r", a, b) }
   fn times_8(int n) int { asm("shl $2, $0", "=r,0,i", n, 3) }
   fn low_half(int n) int { asm("mov ${1:k}, ${0:k}", "=r,r", n) }
   fn from_memory(int n) int { asm("mov $1, $0", "=r,m", n) }
   fn in_named(int n) int { asm("lea 1(%rdi), %rcx\nmov %rcx, %rax", "={rax},{rdi},~{rcx}", n) }
   fn put(p, n) { asm("mov $1, ($0)", "r,r", p, n) }
   fn fetch(ptr p) int { asm("mov ($1), $0", "=r,r", p) }
   fn at_least_zero(int n) int { asm("test $0, $0\njns 1f\nxor $0, $0\n1:", "=r,0", n) }

   @naked fn difference(int a, int b) int { asm("mov %rdi, %rax\nsub %rsi, %rax\nret") }
   @naked fn doubled(f64 x) f64 { asm("addsd %xmm0, %xmm0\nret") }
   @naked fn low_byte(int n) i8 { asm("mov %rdi, %rax\nret") }
   @naked fn low_flag(int n) bool { asm("mov %rdi, %rax\nret") }
}

#aarch64 {
   fn sum(int a, int b) int { asm("add $0, $1, $2", "=r,r,r", a, b) }
   fn times_8(int n) int { asm("lsl $0, $0, $2", "=r,0,i", n, 3) }
   fn low_half(int n) int { asm("mov ${0:w}, ${1:w}", "=r,r", n) }
   fn from_memory(int n) int { asm("ldr $0, $1", "=r,m", n) }
   fn in_named(int n) int { asm("add x9, x3, #1\nmov x5, x9", "={x5},{x3},~{x9},~{x30}", n) }
   fn put(p, n) { asm("str $1, [$0]", "r,r", p, n) }
   fn fetch(ptr p) int { asm("ldr $0, [$1]", "=r,r", p) }
   fn at_least_zero(int n) int { asm("tbz $0, #63, 1f\nmov $0, xzr\n1:", "=r,0", n) }

   @naked fn difference(int a, int b) int { asm("sub x0, x0, x1\nret") }
   @naked fn doubled(f64 x) f64 { asm("fadd d0, d0, d0\nret") }
   @naked fn low_byte(int n) i8 { asm("ret") }
   @naked fn low_flag(int n) bool { asm("ret") }
}

print(sum(1 << 62, 5), times_8(-3), low_half(-1), from_memory(7), in_named(41))
print(at_least_zero(-4), at_least_zero(4))

with ptr cell = zalloc(8) {
   mut int total = 0
   for n in 1..4 {
      put(cell, n)
      store64_i(cell, load64_i(cell) * 10)
      total += fetch(cell)
   }
   print(total, put(cell, 0))
   try { put(cell, "text") } catch e { print(e) }
}

def as_value = [difference][0]
print(difference(9, 4), as_value(4, 9), doubled(1.25), low_byte(0x1ff), low_flag(0x100), low_flag(1))
