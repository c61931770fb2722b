;; Drawing in a window. Coordinates are pixels, with y growing down. A colour is `[r, g, b, a]`,
;; each from 0 to 1. With no window open, drawing does nothing.

use std.internal.window as window

;; Opaque colours.
def list<f64> WHITE = [1.0, 1.0, 1.0, 1.0]
def list<f64> BLACK = [0.0, 0.0, 0.0, 1.0]
def list<f64> GRAY = [0.5, 0.5, 0.5, 1.0]
def list<f64> RED = [1.0, 0.0, 0.0, 1.0]
def list<f64> GREEN = [0.0, 1.0, 0.0, 1.0]
def list<f64> BLUE = [0.0, 0.0, 1.0, 1.0]
def list<f64> ORANGE = [1.0, 0.5, 0.0, 1.0]

def f64 _BUILT_IN_FONT_SIZE = 16.0
;; A host gives each side of the window in 15 bits.
def f64 _LONGEST_SIDE = 32767.0

;; A dict from each loaded font to its size, or nil.
mut any _fonts = nil
mut int _last_font = 0

;; What the window shows. A width of 0 stands for its own pixels.
mut f64 _view_left = 0.0
mut f64 _view_top = 0.0
mut f64 _view_width = 0.0
mut f64 _view_height = 0.0

mut int _frame_started = 0
mut f64 _frame_seconds = 0.0

@unavailable("a window", native)
fn init_window(
   f64 width, f64 height, str title,
   any flags = 0, any vsync = false, any filter = false, any msaa = 4,
) any {
   "Opens the window and gives its handle. On a host that cannot draw, says so and gives false."
   if window.is_open() { close_window() }
   if !window.open(_side(width), _side(height), title) {
      rt.write_str(2, "error: this host cannot open a window; the playground can\n")
      return false
   }
   _view_width = 0.0
   _frame_started = rt.host_clock_monotonic()
   _frame_seconds = 0.0
   1
}

fn _side(f64 pixels) int { pixels >= 1.0 ? i64(min(pixels, _LONGEST_SIDE)) : 1 }

fn close_window() bool {
   "Closes the window, and frees the fonts."
   window.close()
   _fonts = nil
   true
}

fn window_should_close(any win = 0) bool {
   "Takes in keys, then tells whether the user or the program asked to close. True with no window."
   window.should_close()
}

fn begin_frame_clear(list color = BLACK) bool {
   "Starts a frame that is filled with `color`."
   window.discard_frame()
   window.add_shape(window.CLEAR, _rgba(color), 0.0, 0.0, 0.0, 0.0)
   _add_view()
   true
}

fn end_frame() bool {
   "Shows the frame, and waits until the display is ready for the next."
   if !window.is_open() { return true }
   window.show_frame()
   _add_view()
   def int now = rt.host_clock_monotonic()
   _frame_seconds = f64(now - _frame_started) / 1e9
   _frame_started = now
   true
}

fn get_frame_time() f64 {
   "The seconds that the last frame took; 0 before the first."
   _frame_seconds
}

fn framebuffer_size_f64(f64 fallback_w = 960.0, f64 fallback_h = 540.0) list<f64> {
   "`[width, height]` of the window, or the fallbacks if there is none."
   def int size = window.is_open() ? rt.host_window_size() : 0
   def int width = size >> 16
   def int height = size & 0xffff
   [width > 0 ? f64(width) : fallback_w, height > 0 ? f64(height) : fallback_h]
}

fn set_ortho_2d(f64 left, f64 right, f64 bottom, f64 top) bool {
   "Makes the window show that rectangle. The smaller of `bottom` and `top` is its top edge."
   _view_left = left
   _view_top = min(bottom, top)
   _view_width = right - left
   _view_height = abs(bottom - top)
   _add_view()
   true
}

fn _add_view() {
   window.add_shape(window.VIEW, 0, _view_left, _view_top, _view_width, _view_height)
}

fn draw_rect(f64 x, f64 y, f64 w, f64 h, list color) bool {
   "Fills a rectangle from its top left corner."
   window.add_shape(window.RECTANGLE, _rgba(color), x, y, w, h)
   true
}

fn draw_circle(f64 cx, f64 cy, f64 radius, list color, int segments = 256) bool {
   "Fills a circle, which is always round. False, with nothing drawn, unless `radius` is above 0."
   if !(radius > 0.0) { return false }
   window.add_shape(window.CIRCLE, _rgba(color), cx, cy, radius, 0.0)
   true
}

fn font_load_first(list paths, f64 size) int {
   "A font of `size` pixels, or 0 if that is not above 0. It is the built-in monospace one."
   if !(size > 0.0) { return 0 }
   if rt.is_nil(_fonts) { _fonts = dict() }
   _last_font += 1
   rt.dict_set(_fonts, _last_font, size)
   _last_font
}

fn font_destroy(int font) bool {
   "Frees a font, and tells whether it was loaded."
   if rt.is_nil(_fonts) { return false }
   def dict fonts = _fonts
   if !fonts.contains(font) { return false }
   fonts.delete(font)
   true
}

fn draw_text(int font, any text, f64 x, f64 y, list color = WHITE) bool {
   "Draws the text of a value with its top left at `x, y`. Font 0 is 16 pixels high."
   window.add_text(_rgba(color), x, y, _font_size(font), to_str(text))
   true
}

fn _font_size(int font) f64 {
   rt.is_nil(_fonts) ? _BUILT_IN_FONT_SIZE : rt.dict_get(_fonts, font, _BUILT_IN_FONT_SIZE)
}

fn _rgba(list color) int {
   def int alpha = color.len > 3 ? _channel(color[3]) : 255
   (_channel(color[0]) << 24) | (_channel(color[1]) << 16) | (_channel(color[2]) << 8) | alpha
}

fn _channel(f64 level) int { level > 0.0 ? i64(min(level, 1.0) * 255.0 + 0.5) : 0 }
