;; List accesses for code in which the optimizer has guessed the types. Each gives up, before it has
;; changed anything, unless the index is in range and the list stores its items as was guessed.

@inline
fn guessed_int_at(list xs, int index) any {
   if !less_unsigned(index, xs.ints) { unwind() }
   int_at(xs.items, index)
}

@inline
fn guessed_float_at(list xs, int index) any {
   if !less_unsigned(index, xs.floats) { unwind() }
   float_at(xs.items, index)
}

@inline
fn guessed_value_at(list xs, int index) any {
   if !less_unsigned(index, xs.values) { unwind() }
   value_at(xs.items, index)
}

@inline
fn guessed_put_int(list xs, int index, int item) {
   if !less_unsigned(index, xs.ints) { unwind() }
   put_int(xs.items, index, item)
}

@inline
fn guessed_put_float(list xs, int index, f64 item) {
   if !less_unsigned(index, xs.floats) { unwind() }
   put_float(xs.items, index, item)
}

@inline
fn guessed_put_value(list xs, int index, any item) {
   if !less_unsigned(index, xs.values) { unwind() }
   put_value(xs.items, index, item)
}

;; Specialization calls this on a list from the host, whose items the optimizer could not guess.
@inline
fn guessed_list_of(any xs, any _sample) any { xs }
