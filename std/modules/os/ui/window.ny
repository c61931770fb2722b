;; The window's keys, and closing it. There is one window at a time, so its handle is not looked at.

use std.os.ui.window.consts *
use std.os.ui.window.input *
use std.internal.window as state

fn set_should_close(any win, any flag = true) bool {
   "Sets what `window_should_close` reports."
   state.set_should_close(bool(flag))
   true
}
