;; With no terminal, the size is 80 by 24 and the keys are the bytes of standard input.
use std.core
use std.core.term

print(get_terminal_size(), poll_key(), is_quit_key(27), is_quit_key(3), is_quit_key(113))
tui_canvas_loop(fn(c, z, w, h) {
   z[0] += 0.5
   print(w, h, c[0], c[1], z.len, z[0])
}, 0)
print(input(), poll_key())
