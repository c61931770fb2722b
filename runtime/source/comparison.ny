;; The comparison operators on values of unknown type. A declared operator comes first.

@inline
fn equal_operator(any a, any b) bool {
   if both_ints(a, b) { return as_int(a) == as_int(b) }
   equal_operator_slowly(a, b)
}

@noinline
fn equal_operator_slowly(any a, any b) bool {
   def any declared = declared_result(SYMBOL_EQUAL, a, b)
   is_absent(declared) ? equal_slowly(a, b) : truthy(declared)
}

@inline
fn not_equal_operator(any a, any b) bool {
   if both_ints(a, b) { return as_int(a) != as_int(b) }
   not_equal_operator_slowly(a, b)
}

@noinline
fn not_equal_operator_slowly(any a, any b) bool {
   def any declared = declared_result(SYMBOL_NOT_EQUAL, a, b)
   is_absent(declared) ? !equal_operator_slowly(a, b) : truthy(declared)
}

@inline
fn less(any a, any b) bool {
   if both_ints(a, b) { return as_int(a) < as_int(b) }
   if is_float(a) && is_float(b) { return as_float(a) < as_float(b) }
   order_operator(SYMBOL_LESS, a, b)
}

@inline
fn less_equal(any a, any b) bool {
   if both_ints(a, b) { return as_int(a) <= as_int(b) }
   if is_float(a) && is_float(b) { return as_float(a) <= as_float(b) }
   order_operator(SYMBOL_LESS_EQUAL, a, b)
}

@inline
fn greater(any a, any b) bool {
   if both_ints(a, b) { return as_int(a) > as_int(b) }
   if is_float(a) && is_float(b) { return as_float(a) > as_float(b) }
   order_operator(SYMBOL_GREATER, a, b)
}

@inline
fn greater_equal(any a, any b) bool {
   if both_ints(a, b) { return as_int(a) >= as_int(b) }
   if is_float(a) && is_float(b) { return as_float(a) >= as_float(b) }
   order_operator(SYMBOL_GREATER_EQUAL, a, b)
}

@noinline
fn order_operator(int symbol, any a, any b) bool {
   if is_record(a) || is_record(b) { return truthy(apply_declared(symbol, a, b)) }
   def int order = compare_values(symbol, a, b)
   if order == 0 { return symbol == SYMBOL_LESS_EQUAL || symbol == SYMBOL_GREATER_EQUAL }
   order == (symbol <= SYMBOL_LESS_EQUAL ? -1 : 1)
}
