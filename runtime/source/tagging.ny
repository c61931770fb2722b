;; The 64 bits of a value:
;;
;;   ...1     an int of 63 bits
;;   ..10     a float whose exponent is not extreme, offset and rotated so that this tag appears
;;   .000     the address of a heap object; 0 is nil
;;   0x04, 0x0c   false, true
;;   ..0x14   a raw pointer, shifted left by 8
;;
;; The ints and floats that do not fit are boxed. NYIR's `tag`, `untag` and `is` become calls of
;; these functions, so they cannot use any of those themselves.

struct BoxedInt { int value }
struct BoxedFloat { f64 value }

def int KIND_INT = 1
def int KIND_FLOAT = 2
def int FLOAT_BIAS = 0x2800000000000000
def int FALSE_BITS = 0x04
def int TRUE_BIT = 0x08
def int POINTER_TAG = 0x14

@inline
fn tag_int(int value) any {
   def int doubled = value << 1
   if (doubled >> 1) != value { return box_int(value) }
   value_of(doubled | 1)
}

@cold
fn box_int(int value) any { BoxedInt(value) }

@inline
fn untag_int(any value) int {
   if (bits_of(value) & 1) == 0 { return peek64(address_of(value) + 8) }
   bits_of(value) >> 1
}

@inline
fn holds_int(any value) bool {
   (bits_of(value) & 1) != 0 || holds_object(value, KIND_INT, KIND_INT)
}

@inline
fn tag_float(f64 value) any {
   def int bits = rotate_left(float_bits(value) + FLOAT_BIAS, 4)
   if (bits & 3) != 2 { return box_float(value) }
   value_of(bits)
}

@cold
fn box_float(f64 value) any { BoxedFloat(value) }

@inline
fn untag_float(any value) f64 {
   if (bits_of(value) & 2) == 0 { return float_from_bits(peek64(address_of(value) + 8)) }
   float_from_bits(rotate_left(bits_of(value), 60) - FLOAT_BIAS)
}

@inline
fn holds_float(any value) bool {
   (bits_of(value) & 3) == 2 || holds_object(value, KIND_FLOAT, KIND_FLOAT)
}

@inline
fn tag_bool(bool value) any { value_of(value ? FALSE_BITS | TRUE_BIT : FALSE_BITS) }

@inline
fn untag_bool(any value) bool { bits_of(value) != FALSE_BITS }

@inline
fn holds_bool(any value) bool { (bits_of(value) & ~TRUE_BIT) == FALSE_BITS }

@inline
fn tag_ptr(ptr value) any { value_of((ptr_to_int(value) << 8) | POINTER_TAG) }

@inline
fn untag_ptr(any value) ptr { int_to_ptr(bits_of(value) >> 8) }

@inline
fn holds_ptr(any value) bool { (bits_of(value) & 0xff) == POINTER_TAG }

@inline
fn holds_nil(any value) bool { bits_of(value) == 0 }

;; Linear memory starts with zeros, so there nil reads as an object of kind 0, which nothing is
;; tested for.
@inline
fn holds_object(any value, int first_kind, int last_kind) bool {
   (bits_of(value) & 7) == 0 && (pointer_size() == 4 || bits_of(value) != 0) &&
      less_unsigned(kind_of(value) - first_kind, last_kind - first_kind + 1)
}
