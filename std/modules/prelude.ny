;; Output, checks, containers, and the methods of the built-in types.

;; Every compile reads this file and those that it imports with `*`, so whatever is not a method and
;; not in daily use is imported by item, which costs nothing.
use std.internal.containers *
use std.internal.sequences *
use std.internal.methods *

use std.internal.casts (i8, i16, i32, i64, u8, u16, u32, u64, f32, f64, int, float)
use std.internal.containers (put as set_idx)
use std.internal.console (input, read_stdin)
use std.internal.kinds (
   is_int, is_float, is_str, is_list, is_tuple, is_dict, is_set, is_range, is_bytes, is_none,
   is_truthy, is_falsy, not_none, is_ok, is_err, unwrap, unwrap_or,
   kwarg, is_kwargs, get_kwarg_key, get_kwarg_val,
)
use std.internal.numbers (min, max, abs, sqrt, round, pow, divmod)
use std.internal.operators (
   add, sub, mul, div, mod, eq, ne, lt, le, gt, ge, band, bor, bxor, bshl, bshr, bnot,
)
use std.internal.editing (index_read, replace, swap, swapped, bytes_get, bytes_set)
use std.internal.memory (
   malloc, malloc_raw, zalloc, realloc, free, free_raw, memcpy, memset, memcmp, memchr,
   ptr_add, ptr_sub, own, borrow, release, forget,
   load8, load16, load32, load32_h, load64, load64_i, load64_h, load32_f32, load64_f64,
   store8, store16, store32, store32_h, store64, store64_i, store64_h, store32_f32, store64_f64,
)
use std.core.collections (
   counter, Counter, counter_add, counter_inc, counter_update, most_common, count_by, group_by,
   default_get, heap_push, heap_pop,
   queue, Queue, queue_push, queue_clear, queue_pop, queue_peek, queue_try_pop, queue_len,
   queue_empty, chan, channel, Channel, chan_send, chan_try_send, chan_recv, chan_try_recv,
   chan_close, chan_closed, chan_len,
)
use std.core.dict (
   dict_keys, dict_values, dict_items, dict_clone, dict_clear, dict_has, dict_del, dict_pop,
   dict_popitem, dict_setdefault, dict_merge,
)
use std.core.reflect (hash, type_shape, is_shape, require_shape, assert_shape)
use std.core.str (chr, atoi, join, startswith, endswith)
use std.math.vector (vec2, vec3, vec4, Vector2, Vector3, Vector4)
use std.os.args (argc, argv)
use std.os.prim (OS, ARCH, IS_LINUX, IS_MACOS, IS_WINDOWS, IS_X86_64, IS_AARCH64, IS_ARM)

use std.internal.console as console

@prints(1)
fn print(...values) int {
   "Writes the values to standard output, with `sep = \" \"` between and `end = \"\\n\"` after."
   console.write_all(1, values)
   0
}

@prints(2)
fn eprint(...values) int {
   "As `print`, to standard error."
   console.write_all(2, values)
   0
}

@text
fn to_str(any x) str {
   "The text that `print` writes for `x`."
   rt.to_str(x)
}

@text
fn str(any x) str {
   "The text that `print` writes for `x`."
   rt.to_str(x)
}

fn repr(any x) str {
   "As `to_str`, with every string quoted and escaped."
   rt.repr(x)
}

fn type(any x) str {
   "The name of the type of `x`: `int`, `list`, `none`, or that of a struct or enum."
   rt.type_name(x)
}

@cast
fn bool(any x) bool {
   "Whether `x` counts as true in a condition."
   rt.truthy(x)
}

@overloads(rt.panic_with_text)
fn panic(any value) never {
   "Throws any value, up to the nearest `try`."
   rt.panic(value)
}

@overloads(_panic_if)
fn panic_if(any cond, any msg) {
   "Panics with `msg` if `cond` is truthy."
   if cond { rt.panic(msg) }
}

@inline
fn _panic_if(bool cond, str msg) { if cond { rt.panic_with_text(msg) } }

@overloads(_assert)
fn assert(any cond, any msg = "assert failed") {
   "Panics with `msg` unless `cond` is truthy."
   if !cond { rt.panic(msg) }
}

@inline
fn _assert(bool cond, str msg = "assert failed") { if !cond { rt.panic_with_text(msg) } }

@overloads(_assert_eq_int)
fn assert_eq(any got, any want, any msg = "assert eq failed") {
   "Panics with `msg` and both values unless `got == want`."
   if got != want { panic(f"{msg}: expected {want} ({type(want)}), got {got} ({type(got)})") }
}

fn _assert_eq_int(int got, int want, str msg = "assert eq failed") {
   if got != want { panic(f"{msg}: expected {want} (int), got {got} (int)") }
}
