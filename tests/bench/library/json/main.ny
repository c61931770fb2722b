;; Decodes 1 MB of JSON records, 20 times.
use std.math.parse.data.json

def list<str> records = []
for n in range(5000) {
   def head = f'"id": {n * 7919}, "name": "user {n}", "score": {n % 97}.{n * 31 % 1000}'
   def tags = f'"tags": ["red", "caf\\u00e9", "t{n % 13}"], "active": true, "parent": null'
   def rest = f'"note": "line one\\nline two of record {n}", ' +
      f'"place": [{n % 360}.25, -{n % 90}.5e-1]'
   records.append(f"\{{head}, {tags},\n {rest}\}")
}
def text = "[" + records.join(",\n") + "]"

mut int total = 0
for pass in range(20) {
   def decoded = json_decode(text)
   total += decoded.len + decoded[pass]["id"] + decoded[-1]["note"].len
}
print(text.len, total)
