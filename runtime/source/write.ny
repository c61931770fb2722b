;; Writing to an output stream. The host buffers, so each piece goes to it at once.

fn write_str(int stream, str s) { host_write(stream, str_data(s), str_size(s)) }

fn write_int(int stream, int n) { write_digits(stream, int_digits(n)) }

fn write_uint(int stream, int bits) { write_digits(stream, uint_digits(bits)) }

fn write_digits(int stream, int count) { host_write(stream, digits_end() - count, count) }

fn write_float(int stream, f64 x) { host_write(stream, float_chars(), spell_float(x)) }

fn write_bool(int stream, bool truth) { write_str(stream, truth ? "true" : "false") }

fn write_value(int stream, any value) { write_str(stream, to_str(value)) }

;; What a prompt does with the value of an input.
fn write_answer(any value) {
   if value != nil { write_str(1, repr(value) + "\n") }
}
