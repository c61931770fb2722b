;; A layout held in place inside itself would have no size.
layout Chain { i32 value, Chain next } ;; error: itself
