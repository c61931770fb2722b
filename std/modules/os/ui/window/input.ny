;; The keyboard. Each function takes a key, or a window and a key, and is false with no window.

use std.internal.window as state

fn key_down(any win_or_key, any key = nil) bool {
   "Whether the key is held."
   state.is_held(not_none(key, win_or_key))
}

fn key_pressed(any win_or_key, any key = nil) bool {
   "Whether the key went down since the previous frame."
   state.was_pressed(not_none(key, win_or_key))
}
