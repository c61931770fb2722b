;; Testing a value: as a condition, and where an `any` meets a declared type.

@inline
fn truthy(any value) bool { is_bool(value) ? as_bool(value) : truthy_slowly(value) }

@noinline
fn truthy_slowly(any value) bool {
   if is_nil(value) { return false }
   if is_int(value) { return as_int(value) != 0 }
   if is_float(value) { return as_float(value) != 0.0 }
   if is_bigint(value) { return bigint_sign(as_bigint(value)) != 0 }
   if is_ptr(value) { return ptr_to_int(as_ptr(value)) != 0 }
   size_or_negative(value) != 0
}

@inline
fn identical(any a, any b) bool { bits_of(a) == bits_of(b) }

@inline
fn is_absent(any value) bool { identical(value, absent()) }

@inline
fn is_integer(any value) bool { is_int(value) || is_bigint(value) }

@inline
fn is_number(any value) bool { is_int(value) || is_float(value) || is_bigint(value) }

@inline
fn is_list_or_tuple(any value) bool { is_list(value) || is_tuple(value) }

fn is_sequence(any value) bool {
   is_list_or_tuple(value) || is_str(value) || is_bytes(value) || is_range(value)
}

@inline
fn expect_int(any value, str wanted) int {
   if is_int(value) { return as_int(value) }
   expect_int_slowly(value, wanted)
}

@cold
fn expect_int_slowly(any value, str wanted) int {
   if is_float(value) { return i64(as_float(value)) }
   if is_bigint(value) {
      def bigint n = as_bigint(value)
      if bigint_fits_int(n) || (!n.negative && n.size == 2) { return bigint_low_bits(n) }
   }
   type_mismatch(value, wanted)
}

@inline
fn expect_u64(any value, str wanted) u64 {
   if is_float(value) { return u64(as_float(value)) }
   expect_int(value, wanted)
}

@inline
fn expect_float(any value, str wanted) f64 {
   if is_float(value) { return as_float(value) }
   expect_float_slowly(value, wanted)
}

@noinline
fn expect_float_slowly(any value, str wanted) f64 {
   if !is_number(value) { type_mismatch(value, wanted) }
   number_to_float(value)
}

;; An integer that went through a double would be rounded twice.
@inline
fn expect_f32(any value, str wanted) f32 {
   if is_float(value) { return f32(as_float(value)) }
   expect_f32_slowly(value, wanted)
}

@noinline
fn expect_f32_slowly(any value, str wanted) f32 {
   if is_bigint(value) { return bigint_to_f32(as_bigint(value)) }
   f32(expect_int(value, wanted))
}

fn expect_bigint(any value, str wanted) bigint {
   if !is_integer(value) { type_mismatch(value, wanted) }
   bigint_keep(integer_to_bigint(value))
}

fn expect_ptr(any value, str wanted) ptr {
   if is_ptr(value) { return as_ptr(value) }
   if is_nil(value) { return int_to_ptr(0) }
   if !is_int(value) { type_mismatch(value, wanted) }
   int_to_ptr(as_int(value))
}

fn type_mismatch(any value, str wanted) never {
   panic_with_text(f"type mismatch: expected {wanted}, got {type_name(value)}")
}

fn wrong_kind(str operation, str wanted, any value) never {
   panic_with_text(f"{operation} expects {wanted}, got {type_name(value)} ({repr(value)})")
}
