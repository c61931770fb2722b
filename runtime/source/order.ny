;; The built-in order. A comparison gives -1, 0 or 1, or `UNORDERED` if it met nan.

def int UNORDERED = 2

fn reversed_order(int order) int { order == UNORDERED ? order : -order }

fn compare_floats(f64 a, f64 b) int {
   if a < b { return -1 }
   if a > b { return 1 }
   a == b ? 0 : UNORDERED
}

fn compare_int_float(int n, f64 x) int {
   ;; Rounding `n` cannot carry it past `x`, only onto it.
   def int order = compare_floats(f64(n), x)
   if order != 0 { return order }
   x >= TWO_TO_THE_63 ? -1 : int_compare(n, i64(x))
}

fn compare_bigint_float(bigint n, f64 x) int {
   if !float_is_finite(x) { return compare_floats(0.0, x) }
   def int order = bigint_compare(n, bigint_from_float(x))
   order != 0 ? order : compare_floats(float_trunc(x), x)
}

fn compare_integer_float(any n, f64 x) int {
   if is_bigint(n) { return compare_bigint_float(as_bigint(n), x) }
   compare_int_float(as_int(n), x)
}

fn compare_numbers(any a, any b) int {
   if is_float(a) && is_float(b) { return compare_floats(as_float(a), as_float(b)) }
   if is_float(b) { return compare_integer_float(a, as_float(b)) }
   if is_float(a) { return reversed_order(compare_integer_float(b, as_float(a))) }
   if is_bigint(a) || is_bigint(b) {
      return bigint_compare(integer_to_bigint(a), integer_to_bigint(b))
   }
   int_compare(as_int(a), as_int(b))
}

;; `symbol` is the operator to blame if the values have no order.
fn compare_values(int symbol, any a, any b) int {
   if is_number(a) && is_number(b) { return compare_numbers(a, b) }
   if is_str(a) && is_str(b) { return str_compare(as_str(a), as_str(b)) }
   if is_list_or_tuple(a) && is_list_or_tuple(b) { return compare_items(symbol, a, b) }
   if is_ptr(a) && is_ptr(b) { return int_compare(ptr_to_int(as_ptr(a)), ptr_to_int(as_ptr(b))) }
   unsupported_operands(symbol_text(symbol), a, b)
}

fn compare_items(int symbol, any left, any right) int {
   def Walk walk = walk_new(left, right)
   while true {
      def int left_size = iteration_len(walk.left)
      def int right_size = iteration_len(walk.right)
      if walk.at >= int_min(left_size, right_size) {
         if left_size != right_size { return int_compare(left_size, right_size) }
         if walk_out(walk) { continue }
         break
      }
      def any a = iteration_item(walk.left, walk.at)
      def any b = iteration_item(walk.right, walk.at)
      walk.at += 1
      if is_list_or_tuple(a) && is_list_or_tuple(b) {
         walk_into(walk, a, b)
      } elif !equal(a, b) {
         return compare_values(symbol, a, b)
      }
   }
   0
}

;; The pattern `low..high`.
fn in_range(any subject, any low, any high) bool {
   if is_number(subject) && is_number(low) && is_number(high) {
      return compare_numbers(low, subject) <= 0 && compare_numbers(subject, high) <= 0
   }
   if !(is_str(subject) && is_str(low) && is_str(high)) { return false }
   def str s = as_str(subject)
   str_compare(as_str(low), s) <= 0 && str_compare(s, as_str(high)) <= 0
}
