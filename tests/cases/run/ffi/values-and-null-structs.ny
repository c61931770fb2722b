;; needs: native
layout Address { u32 bits }

extern {
   fn strlen(ptr text) u64
   fn inet_ntoa(Address address) str
   fn atexit(fnptr handler) i32
}

fn last_words() { print("the end") }

atexit(last_words)
print(["a", "bcd"].map(strlen))
def any nothing = nil
try { inet_ntoa(nothing) } catch error { print(error) }
