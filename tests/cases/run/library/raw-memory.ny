;; Blocks, loads and stores through pointers, addresses and bytes; atomics and mutexes.
use std.os
use "./lib/checks.ny"

def p = zalloc(32)
def stores = [store8, store16, store32, store32_h, store64, store64_i, store64_h]
def loads = [load8, load16, load32, load32_h, load64, load64_i, load64_h]
for store, i in stores {
   store(memset(p, 0, 32), -2, 3)
   shows(loads[i](p, 3), ["254", "65534", "4294967294", "4294967294", "-2", "-2", "-2"][i])
}
store32_f32(p, 0.1)
store64_f64(p, 3, 4)
shows([load32_f32(p), load64_f64(p, 4)], "[0.10000000149011612, 3]")

store64_i(p, ptr_add(p, 16))
store8(load64(p), 65)
store64(p, nil, 8)
shows([load8(p, 16), load64(p, 8), ptr_sub(p + 4, 4) == p], "[65, 0, true]")
fails("list", fn() { store64(p, [1]) })
fails("list", fn() { load8([1]) })

def raw = bytes(4)
store16(raw, 0x4241, 1)
memcpy(raw, opaque(raw), 0)
shows([raw.to_list, memcpy(bytes(2), "hi", 2).to_list], "[[0, 65, 66, 0], [104, 105]]")
shows([memcmp("a\xff", "a\x01", 2), memcmp("a", "b", 1), memcmp("a", "b", -1)], "[1, -1, 0]")
shows([memchr(p + 8, 256 + 65, 24) - p, memchr(p, 65, 0) == nil], "[16, true]")

def grown = realloc(memset(malloc_raw(3), 7, 3), 5000)
shows([load8(grown, 2), malloc(1 << 50) == nil, zalloc(1 << 50) == nil], "[7, true, true]")
free(nil, 0, [1], "managed", grown)
free_raw(nil)
shows([own([1]), borrow("a"), release(p), release([1]), forget(1)], '[[1], "a", 0, 0, 0]')

def cell = atomic_i64(5)
shows([atomic_add(cell), atomic_sub(cell, 2), atomic_exchange(cell, 9), atomic_load(cell)],
   "[5, 6, 4, 9]")
atomic_store(cell, 1)
shows([atomic_compare_exchange(cell, 2, 3), atomic_compare_exchange(cell, 1, 3), atomic_load(cell)],
   "[false, true, 3]")
atomic_free(cell)

def lock = mutex_new()
mutex_lock(lock)
mutex_unlock(lock)
mutex_lock(lock)
fails("deadlock", fn() { mutex_lock(lock) })
mutex_free(lock)
finish()
