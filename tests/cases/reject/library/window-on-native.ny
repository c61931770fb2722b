;; needs: native
use std.os.ui.render

init_window(640, 480, "none") ;; error: window
