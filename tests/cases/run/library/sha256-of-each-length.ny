;; x86-64 has a way of its own. The answer is that of Python's `hashlib`.
use std.math.crypto.hash

mut text = ""
mut last = ""
for length in range(300) {
   last = sha256_hex(last + text)
   text += last[length % 64]
}
print(last, sha256_hex("é" * 5000))
