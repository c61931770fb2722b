;; JSON, CSV, encodings and digests on the input that tends to break them.
use std.math.crypto
use std.math.parse.data.csv as csv
use std.math.parse.data.json
use "./lib/checks.ny"

shows(["-0", "1E+2", "9223372036854775807", "-9223372036854775809"].map(json_decode),
   "[0, 100, 9223372036854775807, -9223372036854775809]")
shows(type(json_decode("9223372036854775807")), '"int"')
shows(json_decode('"\\ud800a\\udc00"'), repr("\u{fffd}a\u{fffd}"))
def broken = ["[,1]", '{"a":1,}', "-", "1e", '"\\u12"', '"a\nb"', "[1 2]", "\u{feff}\u{feff}1"]
shows(broken.map(fn(text) { json_try_decode(text).pos }), "[1, 7, 1, 2, 5, 2, 3, 3]")
shows(json_decode("\u{feff}[1,\r\n 2]\r\n"), "[1, 2]")
shows([json_decode('[1,\r\n "é" 2]'), json_last_error()],
   repr([nil, "expected `,` or `]` at line 2, column 6"]))
shows(json_encode(json_decode("[" * 600 + "]" * 600)).len, "1200")
shows(json_encode({(1, 2): [range(2), ok(1), "\x7f\b"]}), repr('{"(1, 2)":[null,null,"\x7f\\b"]}'))
def cycle = []
fails("cyclic", fn() { json_encode(cycle.append(cycle)) })
def ring = {}
fails("cyclic", fn() { json_encode([[ring.put("next", [1, (ring,)])]]) })
def shared = [0]
shows(json_encode([shared, [shared]]), '"[[0],[[0]]]"')

shows(["a\r\rb,", '\u{feff}"x"""', 'a"b",""', "\n"].map(csv.decode),
   repr([[["a"], [""], ["b", ""]], [['x"']], [['a"b"', ""]], [[""]]]))
shows(csv.encode([[], [nil, "\r"]], "\t"), repr('\nnil\t"\r"\n'))
for sep in ["", '"', "\n", "\xe9"] { fails("separator", fn() { csv.decode("a", sep) }) }
fails("never closed at line 2, column 3", fn() { csv.decode('a\r\né,"open\n""') })
fails("after the closing quote at line 3, column 3", fn() { csv.decode('a\r"b\nc"d') })

shows([decode32("mzx w6"), decode16("6:6"), decode64_url("-_8="), rot13("amnzAMNZé")],
   repr(["foo", "f", "\xfb\xff", "nzamNZAMé"]))
;; The digests are those of Python's hashlib, at the lengths where padding needs a further block.
shows([55, 56].map(fn(n) { md5("a" * n)[:12] }), '["ef1772b6dff9", "3b0c8ac703f8"]')
shows([55, 56].map(fn(n) { sha1("a" * n)[:12] }), '["c1c8bbdc2279", "c2db330f6083"]')
shows([55, 56].map(fn(n) { sha256_hex("a" * n)[:12] }), '["9f4390f8d30c", "b35439a4ac6f"]')
shows([111, 112].map(fn(n) { sha512("a" * n)[:12] }), '["fa9121c7b32b", "c01d080efd49"]')
shows(md5_hmac("k" * 65, "")[:12], '"8677d9ee4024"')
shows([crc32("xabc", 1) == crc32("abc"), adler32("abc", 9), fnv1a("abc", -1, 99) == fnv1a("abc")],
   "[true, 1, true]")
finish()
