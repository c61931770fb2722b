;; Colours, keys and a grid of cells, for programs that take over the terminal. All of it is ANSI
;; text on standard output, whether or not that is a terminal.

use std.internal.console as console
use std.os.time as time

def int _ESCAPE = 27
def int _CONTROL_C = 3
;; A cell's length is kept in a byte.
def int _LONGEST_CELL = 255

;; The places in the list that is a canvas.
def int _WIDTH = 0
def int _HEIGHT = 1
def int _CELLS = 2
def int _BOLD = 3
def int _COLORS = 4
def int _LENGTHS = 5

fn write_str(str s) int {
   "Writes `s` to standard output, with no newline."
   rt.write_str(1, s)
   0
}

fn color(any s, str name) str {
   "The text of `s` in black, red, green, yellow, blue, magenta, cyan, gray, or else white."
   f"\x1b[{_color_code(name)}m{s}\x1b[0m"
}

fn _color_code(str name) int {
   match name {
      "black" -> 30
      "red" -> 31
      "green" -> 32
      "yellow" -> 33
      "blue" -> 34
      "magenta" -> 35
      "cyan" -> 36
      "gray" -> 90
      _ -> 37
   }
}

fn get_terminal_size() list<int> {
   "`[columns, rows]`; `[80, 24]` if the host does not know them."
   def int size = rt.host_terminal_size()
   size == 0 ? [80, 24] : [(size >> 16) & 0xffff, size & 0xffff]
}

fn tui_begin() int {
   "Moves to a blank screen with no cursor and no wrapping, and takes keys as they are pressed."
   rt.host_terminal_mode(1)
   write_str("\x1b[?1049h\x1b[?7l\x1b[2J\x1b[H\x1b[?25l")
}

fn tui_end() int {
   "Undoes `tui_begin`, and resets the colours."
   write_str("\x1b[0m\x1b[?25h\x1b[?7h\x1b[?1049l")
   rt.host_terminal_mode(0)
   0
}

fn poll_key() int {
   "The next byte of input, or 0 at once if none waits. After `tui_begin`, Ctrl-C is 3."
   console.poll_byte()
}

fn is_quit_key(int k) bool {
   "Whether `k` is Escape or Ctrl-C."
   k == _ESCAPE || k == _CONTROL_C
}

fn canvas(int w, int h) list {
   "A blank grid: `[w, h, cells, bold, colors, lengths]`, with cell `x, y` at `y * w + x`."
   def int width = max(w, 0)
   def int height = max(h, 0)
   def int count = width * height
   def list c = [width, height, [" "] * count, bytes(count), bytes(count), bytes(count)]
   _fill(c[_LENGTHS], 1)
   c
}

fn _fill(bytes plane, int byte) { rt.fill_memory(rt.bytes_data(plane), byte, plane.len) }

fn canvas_clear(list c) int {
   "Makes every cell a plain space."
   def list cells = c[_CELLS]
   for at in range(cells.len) { cells[at] = " " }
   _fill(c[_BOLD], 0)
   _fill(c[_COLORS], 0)
   _fill(c[_LENGTHS], 1)
   0
}

fn canvas_set(list c, int x, int y, any ch, int color = 0, any bold = 0) int {
   "Puts a str or a code point in a cell. Colours 1 to 8 are the named ones, 9 to 255 xterm's."
   def int width = c[_WIDTH]
   def int height = c[_HEIGHT]
   if x < 0 || x >= width || y < 0 || y >= height { return 0 }
   def int at = y * width + x
   def str text = _cell_text(ch)
   def list cells = c[_CELLS]
   cells[at] = text
   rt.bytes_write(c[_BOLD], at, bold ? 1 : 0)
   rt.bytes_write(c[_COLORS], at, color)
   rt.bytes_write(c[_LENGTHS], at, min(text.len, _LONGEST_CELL))
   0
}

fn _cell_text(any ch) str {
   if rt.is_int(ch) { return _cell_text(chr(ch)) }
   def str text = ch
   text == "" ? "?" : text
}

fn canvas_refresh(list c) int {
   "Draws every cell in one write. In a browser, it then waits for the next frame."
   def int width = c[_WIDTH]
   def int height = c[_HEIGHT]
   def list cells = c[_CELLS]
   def bytes bold = c[_BOLD]
   def bytes colors = c[_COLORS]
   def bytes lengths = c[_LENGTHS]

   def rt.Text frame = rt.text_new()
   rt.text_str(frame, "\x1b[H")
   mut int pen_color = 0
   mut bool pen_is_bold = false
   for y in range(height) {
      if y > 0 { rt.text_str(frame, "\r\n") }
      for at in range(y * width, (y + 1) * width) {
         if colors[at] != pen_color || (bold[at] != 0) != pen_is_bold {
            pen_color = colors[at]
            pen_is_bold = bold[at] != 0
            _change_pen(frame, pen_color, pen_is_bold)
         }
         def str text = cells[at]
         rt.text_span(frame, text, 0, min(lengths[at], text.len))
      }
   }
   rt.text_str(frame, "\x1b[0m")

   def str whole = rt.text_finish(frame)
   rt.host_terminal_draw(rt.str_data(whole), whole.len)
   0
}

fn _change_pen(rt.Text frame, int color, bool is_bold) {
   rt.text_str(frame, is_bold ? "\x1b[0;1" : "\x1b[0")
   if color > 8 {
      rt.text_str(frame, ";38;5;")
      rt.text_int(frame, color)
   } elif color > 0 {
      rt.text_str(frame, ";")
      rt.text_int(frame, color == 8 ? 90 : 30 + color)
   }
   rt.text_str(frame, "m")
}

fn tui_canvas_loop(fnptr draw, f64 delay = 16) int {
   "Calls `draw(c, z, w, h)` until a quit key, with a canvas and `w * h` floats that it may keep."
   tui_begin()
   defer { tui_end() }
   mut list c = []
   mut list z = []
   while true {
      def list<int> size = get_terminal_size()
      def int w = size[0]
      def int h = size[1] - 1
      if c.len == 0 || c[_WIDTH] != w || c[_HEIGHT] != h {
         c = canvas(w, h)
         z = [0.0] * (w * h)
      }
      draw(c, z, w, h)
      time.msleep(delay)
      if is_quit_key(poll_key()) { break }
   }
   0
}
