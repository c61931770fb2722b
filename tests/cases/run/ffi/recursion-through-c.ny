;; needs: native
;; exit: 1
;; stderr: stack overflow
extern fn qsort(ptr base, u64 count, u64 width, fnptr order)

def ptr pair = zalloc(8)

fn again(ptr a, ptr b) i32 {
   qsort(pair, 2, 4, again)
   0
}

print("down")
again(nil, nil)
