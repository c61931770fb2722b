;; A value laid out by a format spec, as Python does it.

def int DEFAULT_PRECISION = 6

fn text_formatted(Text text, any value, str source) {
   def Spec spec = spec_for(source)
   if !is_number(value) {
      format_other(text, value, spec)
   } elif is_float(value) || has_style(spec, "eEfFgG%") {
      if has_style(spec, "bcdoxXs") { unsuitable_spec(spec, value) }
      format_float(text, number_to_float(value), spec)
   } elif spec.precision >= 0 || spec.style == "s" {
      unsuitable_spec(spec, value)
   } elif spec.style == "c" {
      format_code_point(text, value, spec)
   } else {
      format_integer(text, value, spec)
   }
}

fn unsuitable_spec(Spec spec, any value) never {
   panic_with_text(f"format spec '{spec.source}' does not suit {type_name(value)}")
}

fn has_number_options(Spec spec) bool { spec.sign != "" || spec.alternate || spec.separator != "" }

fn format_other(Text text, any value, Spec spec) {
   def bool as_text = spec.style == "" || spec.style == "s"
   if !as_text || has_number_options(spec) || spec.align == "=" { unsuitable_spec(spec, value) }
   mut str body = to_str(value)
   if spec.precision >= 0 && spec.precision < str_count(body) {
      body = str_span(body, 0, str_offset_of(body, spec.precision))
   }
   text_aligned(text, spec, spec.align == "" ? "<" : spec.align, "", body)
}

fn format_code_point(Text text, any value, Spec spec) {
   def str character = str_from_code(clamped_int(value))
   if character == "" || has_number_options(spec) { unsuitable_spec(spec, value) }
   text_aligned(text, spec, number_alignment(spec), "", character)
}

fn format_integer(Text text, any value, Spec spec) {
   def int radix = radix_of(spec)
   if radix != 10 && spec.separator == "," { unsuitable_spec(spec, value) }
   def Text digits = text_new()
   if is_bigint(value) {
      text_bigint(digits, bigint_abs(as_bigint(value)), radix)
   } else {
      text_radix(digits, int_magnitude(as_int(value)), radix)
   }
   mut str prefix = sign_text(spec, clamped_int(value) < 0)
   if spec.alternate && radix != 10 { prefix = f"{prefix}0{spec.style}" }
   format_number(text, spec, prefix, text_finish(digits), radix == 10 ? 3 : 4, "")
}

fn radix_of(Spec spec) int {
   if has_style(spec, "xX") { return 16 }
   if has_style(spec, "o") { return 8 }
   has_style(spec, "b") ? 2 : 10
}

fn format_float(Text text, f64 x, Spec spec) {
   def bool percent = spec.style == "%"
   def str number = float_notation(float_abs(percent ? x * 100.0 : x), spec)
   mut int whole = 0
   while is_decimal_digit(byte_or_zero(number, whole)) { whole += 1 }
   def str rest = str_span(number, whole, str_size(number)) + (percent ? "%" : "")
   def str sign = sign_text(spec, float_is_negative(x) && !float_is_nan(x))
   format_number(text, spec, sign, str_span(number, 0, whole), 3, rest)
}

fn float_notation(f64 x, Spec spec) str {
   if !float_is_finite(x) || (spec.style == "" && spec.precision < 0) { return f"{x}" }
   def int precision = spec.precision < 0 ? DEFAULT_PRECISION : spec.precision
   if has_style(spec, "fF%") { return fixed_notation(x, precision, spec.alternate) }
   if has_style(spec, "eE") { return scientific_notation(x, precision, spec.alternate) }
   general_notation(x, int_max(precision, 1), spec.alternate)
}

fn sign_text(Spec spec, bool negative) str { negative ? "-" : (spec.sign == "-" ? "" : spec.sign) }

fn number_alignment(Spec spec) str { spec.align != "" ? spec.align : (spec.zeros ? "=" : ">") }

;; `digits` is the whole part, which a separator splits into groups, and `rest` what follows it.
fn format_number(Text text, Spec spec, str prefix, str digits, int group, str rest) {
   def str align = number_alignment(spec)
   def Text body = text_new()
   if spec.separator == "" || digits == "" {
      text_str(body, digits)
   } else {
      ;; Zeros that pad a number are grouped with its digits.
      def int room = spec.width - str_size(prefix) - str_size(rest)
      def bool padded = align == "=" && spec.fill == "0"
      def int count = padded ? room - quotient(room - 1, group + 1) : 0
      text_grouped(body, str_repeat("0", count - str_size(digits)) + digits, group, spec.separator)
   }
   text_str(body, rest)
   if has_style(spec, "XEFG") { raise_case(body) }
   text_aligned(text, spec, align, prefix, text_finish(body))
}

fn text_grouped(Text text, str digits, int group, str separator) {
   for(mut at = 0 at < str_size(digits) ++at){
      if at > 0 && remainder(str_size(digits) - at, group) == 0 { text_str(text, separator) }
      text_byte(text, str_byte(digits, at))
   }
}

;; A number has no byte above its letters.
fn raise_case(Text number) {
   for(mut at = 0 at < number.size ++at){
      def int byte = str_byte(number.chars, at)
      if byte >= CHAR_A { poke8(str_data(number.chars) + at, byte - LOWER_CASE_BIT) }
   }
}

fn text_aligned(Text text, Spec spec, str align, str prefix, str body) {
   def int used = spec.width < 0 ? 0 : str_size(prefix) + count_between(body, 0, str_size(body))
   def int padding = spec.width - used
   def int before = align == ">" ? padding : (align == "^" ? padding >> 1 : 0)
   def int between = align == "=" ? padding : 0
   text_fill(text, spec.fill, before)
   text_str(text, prefix)
   text_fill(text, spec.fill, between)
   text_str(text, body)
   text_fill(text, spec.fill, padding - before - between)
}
