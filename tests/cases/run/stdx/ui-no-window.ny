;; needs: wasm
;; stderr: cannot open a window
use std.core
use std.os.ui.render
use std.os.ui.window as window
use std.os.ui.window.input as keys
use std.os.ui.window.consts

def win = init_window(640, 480, "none")
print(win, window_should_close(), framebuffer_size_f64(), framebuffer_size_f64(1.5, 2.5))
print(begin_frame_clear(), set_ortho_2d(0, 1, 0, 1), draw_rect(0, 0, 1, 1, RED), end_frame())
print(draw_circle(0, 0, 1, GRAY), draw_circle(0, 0, 0, GRAY), ORANGE, get_frame_time())

def font = font_load_first(["absent.ttf"], 20)
print(font > 0, draw_text(font, 1, 0, 0), font_destroy(font), font_destroy(font), font_destroy(0))
print(keys.key_down(KEY_A), keys.key_pressed(win, KEY_UP), window.key_down(win, 100000))
print(window.set_should_close(win, false), window_should_close(win), close_window())
print(KEY_A, KEY_Z, KEY_0, KEY_9, KEY_SPACE, KEY_ESCAPE, KEY_ENTER, KEY_RIGHT, KEY_UP)
