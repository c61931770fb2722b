;; JSON, strictly as in RFC 8259, so in UTF-8. A byte order mark is skipped, and values may nest to
;; any depth.

use std.internal.documents as documents
use std.internal.json_reader as json_reader
use std.internal.json_writer as json_writer

mut ?str _last_error = nil

fn _decode(json_reader.Reader reader) any {
   def any value = json_reader.read_document(reader)
   def ?str problem = reader.problem
   _last_error = problem == nil ? nil : documents.complaint(problem, reader.text, reader.at)
   value
}

fn json_decode(str text) any {
   "The value, or nil on an error. A number with a fraction or an exponent is a float, and any other
   an exact integer. Of two equal keys the later wins. Half a surrogate pair becomes U+FFFD."
   _decode(json_reader.Reader(text))
}

fn json_try_decode(str text) dict {
   "A dict of `ok`, `value`, `error` (as `json_last_error` gives it) and `pos`, the offset in bytes
   where reading ended."
   def json_reader.Reader reader = json_reader.Reader(text)
   def any value = _decode(reader)
   {"ok": reader.problem == nil, "value": value, "error": json_last_error(), "pos": reader.at}
}

fn json_last_error() str {
   "What was wrong in the latest decoding, with its line and column; empty if nothing was."
   _last_error ?? ""
}

fn json_encode(any x) str {
   "JSON without whitespace. Tuples and sets are arrays, keys go through `to_str`, and what JSON
   cannot express is `null`. Panics if `x` holds itself."
   json_writer.write_document(x)
}
