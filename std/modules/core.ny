;; What needs no `use`, and the rest of `std.core.str`, `std.core.iter` and `std.core.reflect`.

;; Imports by item keep the other modules unread until used.
use std.prelude *

use std.core.str (
   find, find_from, find_last, str_contains, split, split_words, join_words, strip, upper, lower,
   str_replace, repeat, pad_start, pad_end, str_add, str_slice, utf8_slice,
   parse_int, atof, to_hex, to_fixed, hex_val, ord, ord_at, byte_at, utf8_len, utf8_valid,
   ascii_is_lower, ascii_is_upper, ascii_is_alpha, ascii_is_digit, ascii_is_alnum, ascii_is_space,
   ascii_is_hex_digit, ascii_is_oct_digit, ascii_is_punctuation, ascii_is_printable,
   ascii_lower_byte, ascii_upper_byte, ascii_only, ascii_all_printable, ascii_all_alpha,
   ascii_all_digit, ascii_all_alnum, ascii_all_space,
   Builder, builder_append, builder_append_byte, builder_to_str, builder_free,
)
use std.core.iter (
   fold, filter_map, any, all, find_if, find_index_if, partition, enumerate, zip2, zip_with, chain,
   cycle,
)
use std.core.reflect (list_eq, dict_eq, set_eq)
