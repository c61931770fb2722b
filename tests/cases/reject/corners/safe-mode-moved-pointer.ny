;; flags: --safe-mode
with ptr p = malloc(4) { store8(p + 100, 1) } ;; error: bounds
