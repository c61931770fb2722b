;; Shapes, specs, structured errors and the checks of std.core.test that pass.
use std.core
use std.core.error
use std.core.syntax.type as ty
use std.core.test as t
use "./lib/checks.ny"

def cycle = []
cycle.append(cycle)
shows([type_shape(cycle, 2), type_shape(()), type_shape({1: nil, "a": 2}), type_shape([1], 0)],
   '["list<list<list>>", "tuple<>", "dict<int|str, none|int>", "list"]')
shows(type_shape(cycle, 1 << 40).len, "388")
shows([is_shape(1, ("str", "int")), [1].require_shape("list<int>"), assert_shape(1, "int")],
   "[true, [1], 1]")
fails("m: expected str, got list", fn() { [1].assert_shape("str", "m", 0) })
shows([hash(-5), hash(2.0) == hash(2), hash((1, 2)) == hash([1, 2])], "[-5, true, true]")
shows([list_eq([1], [1]), dict_eq({}, {1: 2}), set_eq({1, 2}, {2, 1})], "[true, false, true]")

ty.define_type_alias("here", "there")
ty.define_type_alias("there", "here")
ty.define_type_group("loop", ["loop", "none"])
ty.extend_type_group("fresh", "bool")
shows([ty.is_type(1, "here"), ty.is_type(nil, "loop"), ty.is_type(1, "loop"),
   ty.is_type(true, "fresh")],
   "[false, true, false, true]")
shows([ty.is_type(2 ^ 64, "num"), ty.is_type({}, ["int", ["iterable"]]),
   ty.normalize_type_name("sequence")],
   '[true, true, "seq"]')
shows([ty.require_type(1, "scalar"), ty.assert_type("a", "any")], '[1, "a"]')
fails("no good", fn() { ty.assert_type(1, "seq", "no good") })

shows([exception(ERR_IO, "m", 0), warning()],
   '[{"kind": "err.io", "message": "m", "data": 0}, {"kind": "warn", "message": ""}]')
shows([error_kind({}), error_message({1: 2}), is_error("x", ERR)], '["err", "{1: 2}", true]')
fails("err.value", fn() { raise_error(ERR_VALUE) })

shows([t.assert_eq(1, 1), t.assert_ne(1, 2), t.assert_gt(2, 1), t.assert_lt(1, 2),
   t.assert_approx_eq(1, 1.0)],
   "[0, 0, 0, 0, 0]")
finish()
