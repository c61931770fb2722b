;; Ranges, slices, division and comparison at the ends of the 64-bit types.
def MAX = 9223372036854775807
def MIN = -9223372036854775808
for i in MAX - 1..MAX { print(i) }
for i in range(MAX - 7, MAX, 5) { print(i) }
print([1, 2, 3][MIN:MAX:MAX], [1, 2, 3][::MIN])

fn by_constants(int x) { [x / 2, x % 2, x / -1, x * 8 / 8, x + 1 > x] }
print(by_constants(-7))
print(by_constants(MAX))
print(by_constants(MIN))

def int odd = 2 ^ 53 + 1
def f64 even = 2 ^ 53
def u64 top = 2 ^ 64 - 1
print(odd == even, odd > even, top == -1, top > MAX)
