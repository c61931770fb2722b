;; needs: wasm
use std.os.thread

thread_spawn(print) ;; error: wasm32
