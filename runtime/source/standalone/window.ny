;; Only a browser can draw, so no window is ever open.

fn system_window_open(i32 width, i32 height, ptr title, i32 size) i32 { 0 }

fn system_window_size() i32 { 0 }

fn system_window_draw(ptr commands, i32 size) {}

fn system_window_event() i32 { 0 }

fn system_window_close() {}
