;; The methods that every program has, but whose functions are not in the prelude or are seldom
;; used. Each passes the call on, so that the module with the code is read only when it is needed.

use std.core.dict as dicts
use std.core.reflect as reflect
use std.core.str as text
use std.internal.binary as binary
use std.internal.editing as editing

@method(str, name = find)
fn _find(str s, str sub) int { text.find(s, sub) }
@method(str, name = find_from)
fn _find_from(str s, str sub, int start) int { text.find_from(s, sub, start) }
@method(str, name = find_last)
fn _find_last(str s, str sub) int { text.find_last(s, sub) }
@method(str, name = startswith)
fn _startswith(str s, any prefix) bool { text.startswith(s, prefix) }
@method(str, name = endswith)
fn _endswith(str s, any suffix) bool { text.endswith(s, suffix) }
@method(str, name = split)
@overloads(text._split_at_byte)
fn _split(str s, str sep) list { text.split(s, sep) }
@method(str, name = split_words)
fn _split_words(str s) list { text.split_words(s) }
@method(list, tuple, name = join)
@overloads(text._join_strings)
fn _join(any items, str sep = "") str { text.join(items, sep) }
@method(str, name = strip)
fn _strip(str s) str { text.strip(s) }
@method(str, name = upper)
fn _upper(str s) str { text.upper(s) }
@method(str, name = lower)
fn _lower(str s) str { text.lower(s) }
@method(str, name = replace)
fn _replace(str s, str old, str new) str { text.str_replace(s, old, new) }
@method(str, name = repeat)
fn _repeat(str s, int n) str { text.repeat(s, n) }
@method(str, name = pad_start)
fn _pad_start(str s, int width, str pad = " ") str { text.pad_start(s, width, pad) }
@method(str, name = pad_end)
fn _pad_end(str s, int width, str pad = " ") str { text.pad_end(s, width, pad) }
@method(str, name = str_slice)
@method(str, name = utf8_slice)
fn _str_slice(str s, any start, any stop, any step = 1) str { text.str_slice(s, start, stop, step) }
@method(str, name = atoi)
fn _atoi(str s) int { text.atoi(s) }
@method(str, name = parse_int)
fn _parse_int(str s, int base = 10) int { text.parse_int(s, base) }
@method(str, name = atof)
fn _atof(str s) f64 { text.atof(s) }
@method(str, name = ord)
fn _ord(str s) int { text.ord(s) }
@method(str, name = ord_at)
fn _ord_at(str s, int i = 0) int { text.ord_at(s, i) }
@method(str, name = byte_at)
fn _byte_at(str s, int i = 0, int default = 0) int { text.byte_at(s, i, default) }
@method(str, name = utf8_len)
fn _utf8_len(str s) int { text.utf8_len(s) }
@method(str, name = utf8_valid)
fn _utf8_valid(str s) bool { text.utf8_valid(s) }
@method(str, name = ascii_only)
fn _ascii_only(str s) bool { text.ascii_only(s) }
@method(str, name = ascii_printable)
fn _ascii_printable(str s) bool { text.ascii_all_printable(s) }
@method(str, name = ascii_alpha)
fn _ascii_alpha(str s) bool { text.ascii_all_alpha(s) }
@method(str, name = ascii_digit)
fn _ascii_digit(str s) bool { text.ascii_all_digit(s) }
@method(str, name = ascii_alnum)
fn _ascii_alnum(str s) bool { text.ascii_all_alnum(s) }
@method(str, name = ascii_space)
fn _ascii_space(str s) bool { text.ascii_all_space(s) }

@method(int, name = ascii_is_lower)
fn _ascii_is_lower(int c) bool { text.ascii_is_lower(c) }
@method(int, name = ascii_is_upper)
fn _ascii_is_upper(int c) bool { text.ascii_is_upper(c) }
@method(int, name = ascii_is_alpha)
fn _ascii_is_alpha(int c) bool { text.ascii_is_alpha(c) }
@method(int, name = ascii_is_digit)
fn _ascii_is_digit(int c) bool { text.ascii_is_digit(c) }
@method(int, name = ascii_is_alnum)
fn _ascii_is_alnum(int c) bool { text.ascii_is_alnum(c) }
@method(int, name = ascii_is_space)
fn _ascii_is_space(int c) bool { text.ascii_is_space(c) }
@method(int, name = ascii_is_hex_digit)
fn _ascii_is_hex_digit(int c) bool { text.ascii_is_hex_digit(c) }
@method(int, name = ascii_is_oct_digit)
fn _ascii_is_oct_digit(int c) bool { text.ascii_is_oct_digit(c) }
@method(int, name = ascii_is_punctuation)
fn _ascii_is_punctuation(int c) bool { text.ascii_is_punctuation(c) }
@method(int, name = ascii_is_printable)
fn _ascii_is_printable(int c) bool { text.ascii_is_printable(c) }
@method(int, name = ascii_lower)
fn _ascii_lower(int c) int { text.ascii_lower_byte(c) }
@method(int, name = ascii_upper)
fn _ascii_upper(int c) int { text.ascii_upper_byte(c) }

@method(str, bytes, list, name = to_bytes)
@method(str, bytes, list, bigint, name = as_bytes)
@method(bytes, bigint, name = bytes)
@method(bytes, name = to_list)
fn _to_bytes(any x) list { binary.byte_list(x) }
@method(str, name = unhex)
fn _unhex(str s) list { binary.from_hex(s) }
@method(any, name = long)
fn _long(any x) bigint { binary.to_bigint(x) }

@method(dict, name = merge)
@like(d)
fn _merge(dict d, dict other) dict { dicts.dict_merge(d, other) }

@method(set, name = add)
@like(s)
@stores(x)
fn _add(set s, any x) set {
   "Makes `x` a member, and returns the set."
   rt.set_add(s, x)
   s
}
@method(set, name = sub)
@like(s)
fn _sub(set s, any x) set {
   "Removes `x` if it is a member, and returns the set."
   delete(s, x)
}
@method(set, name = union)
fn _union(set s, set t) set {
   "A new set of the members of either."
   editing.set_union(s, t)
}
@method(set, name = intersection)
@like(s)
fn _intersection(set s, set t) set {
   "A new set of the members of both."
   editing.set_select(s, t, true)
}
@method(set, name = difference)
@like(s)
fn _difference(set s, set t) set {
   "A new set of the members that `t` lacks."
   editing.set_select(s, t, false)
}

@method(any, name = type_shape)
fn _type_shape(any x, int max_depth = 6) str { reflect.type_shape(x, max_depth) }
@method(any, name = is_shape)
fn _is_shape(any x, any spec, int max_depth = 6) bool { reflect.is_shape(x, spec, max_depth) }
@method(any, name = require_shape)
@method(any, name = assert_shape)
@like(x)
fn _require_shape(any x, any spec, any msg = "shape check failed", int max_depth = 6) any {
   reflect.require_shape(x, spec, msg, max_depth)
}
