;; flags: --safe-mode
with *int p = malloc(4) { *p = 1 } ;; error: bounds
