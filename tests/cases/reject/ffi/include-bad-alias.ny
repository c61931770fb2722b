;; needs: native
#include <stdio.h> as "a.b." ;; error: cannot be an alias
