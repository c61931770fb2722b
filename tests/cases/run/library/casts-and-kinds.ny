;; Casts and type tests, on typed and untyped arguments and as function values.
use "./lib/checks.ny"

def casts = [i8, i16, i32, i64, u8, u16, u32, u64]
shows(casts.map(fn(cast) { cast(-1) }),
   "[-1, -1, -1, -1, 255, 65535, 4294967295, 18446744073709551615]")
shows(casts.map(fn(cast) { cast(200.9) }), "[-56, 200, 200, 200, 200, 200, 200, 200]")
shows([i64(opaque(2 ^ 64 + 5)), u8(opaque(-(2 ^ 70) - 1)), int(opaque(1e30))],
   "[5, 255, 9223372036854775807]")
shows([f32(opaque(0.1)), f64(opaque(2 ^ 70))], "[0.10000000149011612, 1.1805916207174113e+21]")
shows([1.9, "-7x", true, false, nil, [1]].map(int), "[1, -7, 1, 0, 0, 0]")
shows([3, "2.5e1", true, nil].map(float), "[3, 25, 1, 0]")
shows([0, "a", [], 0.5].map(bool), "[false, true, false, true]")
shows([1, "a", nil].map(str) + ["b"].map(to_str), '["1", "a", "nil", "b"]')
fails("number", fn() { u8(opaque("1")) })

def tests = [is_int, is_float, is_str, is_list, is_tuple, is_dict, is_set, is_range, is_bytes]
def samples = [1, 1.0, "", [], (), {}, set(), 0..1, bytes(0)]
for test, i in tests { shows(samples.filter(test).map(type), repr([type(samples[i])])) }
shows([is_int(2 ^ 64), is_int(true), is_none(nil), is_truthy(0.0), is_falsy(())],
   "[false, false, true, false, true]")
shows([not_none(nil, 1), not_none(false, 1)], "[1, false]")
shows([is_ok(ok(1)), is_err(ok(1)), unwrap(ok(2)), unwrap(opaque(3))], "[true, false, 2, 3]")
shows([unwrap_or(err(1), 4), unwrap_or(5, 6)], "[4, 6]")
fails("unwrapped an Err: [1, a]", fn() { unwrap(err([1, "a"])) })

def option = kwarg("size", 3)
shows([is_kwargs(option), is_kwargs(3), get_kwarg_key(option), get_kwarg_val(option)],
   '[true, false, "size", 3]')
fails("get_kwarg_key expects", fn() { get_kwarg_key(1) })
fails("get_kwarg_val expects", fn() { get_kwarg_val(1) })

shows([assert(true), panic_if(false, "no"), assert_eq(1, 1.0), assert([0], 5)],
   "[nil, nil, nil, nil]")
fails("[1]", fn() { assert(opaque(0), [1]) })
fails("stop", fn() { panic_if(1 < 2, "stop") })
fails("n: expected 2 (int), got 1 (int)", fn() { assert_eq(1, 2, "n") })
fails("expected nil (none), got 1.5 (float)", fn() { assert_eq(1.5, nil) })
finish()
