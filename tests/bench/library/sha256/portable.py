# As main.py, with CPython's own C code in place of OpenSSL's.
try:
    from _sha2 import sha256
except ImportError:
    from _sha256 import sha256

digest = sha256(b"").hexdigest()
for _ in range(200):
    digest = sha256(digest.encode() * 16384).hexdigest()
print(digest)
