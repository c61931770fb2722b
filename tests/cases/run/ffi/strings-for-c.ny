;; needs: native
extern {
   fn strlen(str text) u64
   fn size_at(ptr text) u64 as "strlen"
   fn strchr(str text, i32 byte) str
   fn strdup(str text) ptr
   fn fill(ptr block, i32 byte, u64 size) ptr as "memset"
   fn strtol(str text, *cstr rest, i32 base) int
}

;; Of each length up to two words, and a prefix of a longer string that it shares memory with.
mut sizes = []
for size in range(17) { sizes.append(strlen("x" * size)) }
print(sizes)
def shorter = "a" * 200 + "b"
def longer = shorter + "cd"
print(strlen(shorter), size_at(shorter), strlen(longer), size_at("12345678"))

def str tail = strchr("key" + "=value", 61)
def missing = strchr("key", 61)
print(tail, missing, missing == nil, strchr("key", 61) ?? "none")
try {
   def str _sure = strchr("key", 61)
} catch error { print(error) }

def data = bytes(4)
fill(data, 7, 3)
print(data[2], data[3])

def copy = realloc(strdup("from C"), 64)
print(size_at(copy))
free(copy)

with *cstr rest = malloc(8) { print(strtol("42 left", rest, 10), *rest) }

def measure = strlen
print(measure("as a value"))
