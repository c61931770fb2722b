;; needs: native
;; exit: 1
;; stderr: panic-in-callback.ny:6:30: panic: no order
extern fn qsort(ptr base, u64 count, u64 width, fnptr order)

fn order(ptr a, ptr b) i32 { panic("no order") }

print("sorting")
try { qsort(zalloc(8), 2, 4, order) } catch _ { print("a panic cannot unwind through C") }
