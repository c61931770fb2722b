;; Reading a format spec: [[fill]align][sign][#][0][width][,|_][.precision][type].

;; A part that is left out is "", or -1 if it is a number. `at` is how far `source` has been read.
struct Spec {
   str source,
   str fill,
   str align,
   str sign,
   str separator,
   str style,
   int width,
   int precision,
   int at,
   bool alternate,
   bool zeros,
}

extern "intrinsic" {
   fn as_spec(any value) Spec
}

def int REMEMBERED_SPECS = 16

;; The specs that were read last, by the address of their source, which is nearly always a literal.
mut any recent_specs = nil

fn spec_for(str source) Spec {
   if is_nil(recent_specs) { recent_specs = buffer_of_nil(REMEMBERED_SPECS) }
   def int place = short_hash(bits_of(source)) & (REMEMBERED_SPECS - 1)
   def any recent = value_at(recent_specs, place)
   if !is_nil(recent) && identical(as_spec(recent).source, source) { return as_spec(recent) }
   def Spec spec = parse_spec(source)
   put_value(recent_specs, place, spec)
   spec
}

fn parse_spec(str source) Spec {
   def Spec spec = Spec(source, "", "", "", "", "", -1, -1, 0, false, false)
   if str_size(source) > 1 && is_among(byte_or_zero(source, str_width_at(source, 0)), "<>^=") {
      spec.fill = character_at(source, 0)
      spec.at = str_size(spec.fill)
   }
   spec.align = take_one_of(spec, "<>^=")
   spec.sign = take_one_of(spec, "+- ")
   spec.alternate = take_one_of(spec, "#") != ""
   spec.zeros = take_one_of(spec, "0") != ""
   spec.width = take_number(spec)
   spec.separator = take_one_of(spec, ",_")
   if take_one_of(spec, ".") != "" {
      spec.precision = take_number(spec)
      if spec.precision < 0 { malformed_spec(spec) }
   }
   spec.style = take_one_of(spec, "bcdoxXeEfFgG%s")
   if spec.at != str_size(source) { malformed_spec(spec) }
   if spec.fill == "" { spec.fill = spec.zeros ? "0" : " " }
   spec
}

fn is_among(int byte, str choices) bool {
   memory_find(str_data(choices), 0, str_size(choices), byte) >= 0
}

fn has_style(Spec spec, str choices) bool { is_among(byte_or_zero(spec.style, 0), choices) }

fn take_one_of(Spec spec, str choices) str {
   def int byte = byte_or_zero(spec.source, spec.at)
   if !is_among(byte, choices) { return "" }
   spec.at += 1
   str_from_byte(byte)
}

fn take_number(Spec spec) int {
   mut int number = -1
   while is_decimal_digit(byte_or_zero(spec.source, spec.at)) {
      number = int_max(number, 0) * 10 + str_byte(spec.source, spec.at) - CHAR_ZERO
      if number > MAX_STR_SIZE { malformed_spec(spec) }
      spec.at += 1
   }
   number
}

fn malformed_spec(Spec spec) never { panic_with_text(f"invalid format spec '{spec.source}'") }
