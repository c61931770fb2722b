from hashlib import sha256

digest = sha256(b"").hexdigest()
for _ in range(200):
    digest = sha256(digest.encode() * 16384).hexdigest()
print(digest)
