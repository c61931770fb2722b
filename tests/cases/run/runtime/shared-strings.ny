;; Long strings that `+` builds share their bytes, and must still act as separate values.
use std.core

mut base = "-" * 130
base += "a"
base += "b"
def first = base + "first"
def second = base + "second"
def doubled = first + first
print(base[-3:], first[-7:], second[-8:], doubled.len, doubled[135:139])
print(first == "-" * 130 + "abfirst", {first: 1}["-" * 130 + "abfirst"], base < first)

;; An ASCII string stops being one, is indexed, and is appended to again.
def accented = second + "é"
print(accented[-1], accented[-2], (accented + "€")[-1], accented.utf8_len, accented.len)

mut grown = ""
def stages = []
for i in 0..399 {
   grown += str(i % 10)
   stages.append(grown)
}
print(count_if(0..399, fn(i) { stages[i].len == i + 1 && stages[i][-1] == str(i % 10) }))
