;; What single forms of the language need at run time.

@inline
fn equals_nil(any value) bool { is_nil(value) || (is_ptr(value) && !as_ptr(value)) }

fn exit_status(any result) int {
   if is_err(result) { unwrap_failed(record_field(result, 0)) }
   is_int(result) ? as_int(result) : 0
}

@inline
fn range_end(any end) int {
   if is_int(end) { return as_int(end) }
   range_end_slowly(end)
}

@cold
fn range_end_slowly(any end) int {
   if is_bigint(end) && bigint_fits_int(as_bigint(end)) { return bigint_low_bits(as_bigint(end)) }
   panic_with_text(f"unsupported operand: .. takes integers of 64 bits, got {type_name(end)}")
}

fn bytes_literal(str contents) bytes { bytes_from_memory(str_data(contents), str_size(contents)) }

fn list_literal_int(str words) list {
   def list made = list_new(str_size(words) / 8)
   copy_memory(address_of(made.items) + BUFFER_TAIL, str_data(words), str_size(words))
   made.ints = str_size(words) / 8
   made
}

;; The first item is appended, since that is what tells the linker that lists can hold floats.
fn list_literal_float(str words) list {
   def list made = list_new(str_size(words) / 8)
   list_append_float(made, 0.0)
   copy_memory(address_of(made.items) + BUFFER_TAIL, str_data(words), str_size(words))
   made.floats = str_size(words) / 8
   made
}

fn read_before_declaration(str name) never {
   panic_with_text(f"`{name}` is read before its declaration has run")
}

fn ended_without_value(str name) never { panic_with_text(f"`{name}` ended without a value") }

fn unwrap_failed(any error) never { panic_with_text(f"unwrapped an Err: {error}") }

fn not_a_result(any value) never { panic_with_text(f"? expects a Result, got {type_name(value)}") }

fn member_of_nil(str name) never { panic_with_text(f"unknown member `{name}`: the value is nil") }

fn unknown_member(any holder, str name) never {
   panic_with_text(f"unknown member `{name}` of {type_name(holder)}")
}

fn unknown_method(any holder, str name) never {
   panic_with_text(f"unknown method `{name}` of {type_name(holder)}")
}

;; The entry that `entries.name(...)` calls.
fn dict_function(dict entries, str name) any {
   if !dict_has(entries, name) { unknown_method(entries, name) }
   dict_get(entries, name, nil)
}

;; The managed values that were stored in layouts. A field holds a position here, plus one, so no
;; bits that a program writes can be taken for an object.
mut ?list kept_values = nil

fn keep_value(any value) int {
   def list kept = kept_values ?? list_new(0)
   kept_values = kept
   list_append_value(kept, value)
   list_len(kept)
}

fn kept_value(int number) any {
   def ?list kept = kept_values
   if kept == nil || !less_unsigned(number - 1, list_len(kept)) { return nil }
   list_item(kept, number - 1)
}

;; A `str` field that is zero reads as "".
fn kept_text(int number) str { kept_value(number) ?? "" }

;; An operand of `asm` whose type was not known.
fn assembly_word(any value) int {
   is_ptr(value) ? ptr_to_int(as_ptr(value)) : expect_int(value, "int")
}
