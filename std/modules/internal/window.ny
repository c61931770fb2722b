;; The one window: whether it is open, its keys, and the commands of the frame that is being drawn.
;; `docs/host-imports.md` gives the form of events and commands.

def int CLEAR = 1
def int VIEW = 2
def int RECTANGLE = 3
def int CIRCLE = 4
def int TEXT = 5
def int _COMMAND_SIZE = 24

def int _KEY_WENT_DOWN = 1
def int _KEY_WENT_UP = 2
def int _CLOSE_REQUESTED = 3
def int _KEY_COUNT = 512

;; An `rt.Text`, or nil while no window is open.
mut any _commands = nil
mut bool _should_close = false

;; A byte for each key.
fn _held() ptr { rt.reserve(512) }

fn _pressed() ptr { rt.reserve(512) }

fn is_open() bool { !rt.is_nil(_commands) }

fn open(int width, int height, str title) bool {
   if rt.host_window_open(width, height, rt.str_data(title), title.len) == 0 { return false }
   _commands = rt.text_new()
   _should_close = false
   true
}

fn close() {
   if is_open() { rt.host_window_close() }
   _commands = nil
   rt.fill_memory(_held(), 0, _KEY_COUNT)
   rt.fill_memory(_pressed(), 0, _KEY_COUNT)
}

fn set_should_close(bool flag) { _should_close = flag }

fn should_close() bool {
   if !is_open() { return true }
   _take_events()
   _should_close
}

fn is_held(int key) bool { _is_key(key) && rt.peek8(_held() + key) != 0 }

fn was_pressed(int key) bool { _is_key(key) && rt.peek8(_pressed() + key) != 0 }

fn _is_key(int key) bool { key > 0 && key < _KEY_COUNT }

fn _take_events() {
   while true {
      def int event = rt.host_window_event()
      if event == 0 { return }
      def int kind = event >> 16
      def int key = event & 0xffff
      if kind == _CLOSE_REQUESTED { _should_close = true }
      if !_is_key(key) { continue }
      if kind == _KEY_WENT_UP { rt.poke8(_held() + key, 0) }
      if kind == _KEY_WENT_DOWN {
         rt.poke8(_held() + key, 1)
         rt.poke8(_pressed() + key, 1)
      }
   }
}

fn discard_frame() {
   if !is_open() { return }
   def rt.Text commands = _commands
   commands.size = 0
}

fn show_frame() {
   if !is_open() { return }
   def rt.Text commands = _commands
   rt.host_window_draw(rt.str_data(commands.chars), commands.size)
   discard_frame()
   rt.fill_memory(_pressed(), 0, _KEY_COUNT)
   _take_events()
}

fn add_shape(int kind, int rgba, f32 a, f32 b, f32 c, f32 d) {
   _add(kind, rgba, a, b, c, rt.f32_bits(d))
}

fn add_text(int rgba, f32 x, f32 y, f32 font_size, str text) {
   _add(TEXT, rgba, x, y, font_size, text.len)
   if is_open() { rt.text_str(_commands, text) }
}

fn _add(int kind, int rgba, f32 a, f32 b, f32 c, int last) {
   if !is_open() { return }
   def rt.Text commands = _commands
   def int offset = rt.text_extend(commands, _COMMAND_SIZE)
   def ptr command = rt.str_data(commands.chars) + offset
   rt.poke32(command, kind)
   rt.poke32(command + 4, rgba)
   rt.poke32(command + 8, rt.f32_bits(a))
   rt.poke32(command + 12, rt.f32_bits(b))
   rt.poke32(command + 16, rt.f32_bits(c))
   rt.poke32(command + 20, last)
}
