;; Hashes 200 messages of 1 MB, each made from the digest of the one before.
use std.math.crypto.hash

mut str digest = sha256_hex("")
for _ in range(200) { digest = sha256_hex(digest * 16384) }
print(digest)
