;; Every function of std.core.str, then the same through its methods.
use std.core
use "./lib/checks.ny"

def s = "é-a-é"
shows([find(s, "a"), find_from(s, "é", 1), find_from(s, "é", 99), find_last(s, "-")],
   "[2, 4, -1, 3]")
shows([s.find("-"), s.find_from("", 99), s.find_last(""), str_contains(s, "a-")], "[1, 5, 5, true]")
shows([startswith(s, "é"), endswith(s, "-é"), startswith(1, ""), s.endswith(nil),
   "a".endswith("ba")],
   "[true, true, false, false, false]")
shows([split(s, "-"), split_words("\va\fb "), " é ".split_words()],
   '[["é", "a", "é"], ["a", "b"], ["é"]]')
def list<str> typed = ["a", "b"]
shows([join(typed), typed.join("é"), (1, nil).join(" "), join_words(["", 0, "x"], "+", -1)],
   '["ab", "aéb", "1 nil", "0+x"]')
fails("join expects", fn() { join(opaque("ab"), "") })
shows([strip(5), strip("\n"), upper("é`az{"), lower("@AZ["), repeat("é", 2)],
   '["", "", "é`AZ{", "@az[", "éé"]')
shows([str_replace(s, "é", ""), "aaa".replace("a", "aa"), str_add("a", "b")],
   '["-a-", "aaaaaa", "ab"]')
shows([pad_start("é", 4, "→x"), pad_end("é", 2, "→x"), "a".pad_end(-9223372036854775807 - 1)],
   '["→x→é", "é→", "a"]')
shows([str_slice(s, -1, 9), utf8_slice(s, 0, 9, 2), s.utf8_slice(1, 2)], '["é", "éaé", "-"]')

shows([atoi(" 1"), atoi(nil), atoi("-9223372036854775808"), parse_int("0x1f", 16),
   "Zz".parse_int(36)],
   "[0, 0, -9223372036854775808, 0, 1295]")
shows([atof("-.5e1x"), atof("NaN"), atof(nil), "1e-400".atof()], "[-5, nan, 0, 0]")
shows([to_hex(255, 1), to_hex(-2, 17), to_fixed(2.5, 0), to_fixed(1, -1), hex_val(-1)],
   '["ff", "0fffffffffffffffe", "2", "1", 0]')
shows([chr(0xe9), ord("\xff"), ord_at(s, -1), s.ord_at(-6), byte_at(s, -1), "".byte_at(0, -1)],
   '["é", 255, 233, 0, 169, -1]')
shows([utf8_len(s), utf8_valid("\xc0\x80"), "\xed\xa0\x80".utf8_valid(), ascii_only(s)],
   "[5, false, false, false]")

def classes = [
   ascii_is_lower, ascii_is_upper, ascii_is_alpha, ascii_is_digit, ascii_is_alnum, ascii_is_space,
   ascii_is_hex_digit, ascii_is_oct_digit, ascii_is_punctuation, ascii_is_printable,
]
shows(classes.map(fn(class) { range(-5, 300).count_if(class) }),
   "[26, 26, 52, 10, 62, 6, 22, 8, 32, 95]")
def int c = ord("B")
shows([c.ascii_is_lower, c.ascii_is_upper, c.ascii_is_alnum, c.ascii_is_space,
   c.ascii_is_hex_digit],
   "[false, true, true, false, true]")
shows([c.ascii_is_oct_digit, c.ascii_is_punctuation, c.ascii_is_printable], "[false, false, true]")
shows([ascii_lower_byte(c), ascii_upper_byte(c)], "[98, 66]")
def wholes = [ascii_all_alpha, ascii_all_digit, ascii_all_alnum, ascii_all_space,
   ascii_all_printable]
shows(wholes.map(fn(test) { ["", "a", "1", " ", "é"].filter(test) }),
   '[["a"], ["1"], ["a", "1"], [" "], ["", "a", "1", " "]]')

def b = builder_append(Builder(0), [1])
def early = builder_to_str(b)
builder_append_byte(builder_append(b, "é"), 256 + 33)
shows([early, builder_to_str(b), builder_free(b), b], '["[1]", "[1]é!", 0, <builder 6>]')
fails("builder", fn() { builder_to_str(opaque("text")) })

@pure fn is_word(str text) bool { text.ascii_alpha() && text.find("x") < 0 && int(text) == 0 }
shows(is_word("pure"), "true")
finish()
