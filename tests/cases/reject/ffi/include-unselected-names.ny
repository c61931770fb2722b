;; needs: native
#define LEVEL 3
#include <stdlib.h> as "sys."
#include <time.h> as "clock"
labs(1) ;; error: did you mean `sys.labs`
sys.labss(1) ;; error: did you mean `labs`
mktime(nil) ;; error: only functions that start with `clock`
fn year(*tm date) { date } ;; error: no `tm`
print(LEVEL) ;; error: no `LEVEL`
module Inner {
   #include <errno.h>
   fn code() { EPERM }
}
print(EPERM) ;; error: no `EPERM`
print(Inner.ENOENT) ;; error: has no `ENOENT`
