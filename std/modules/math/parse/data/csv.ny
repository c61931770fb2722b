;; Separated values. Double quotes protect separators and line ends, and `""` inside them is a
;; quote. `sep` is one ASCII character.

use std.internal.documents as documents

def int _QUOTE = 0x22

fn _separator(str sep) int {
   if sep.len != 1 || !sep.ascii_only() || "\"\r\n".contains(sep) {
      panic(f"a CSV separator is one ASCII character, and no quote or line end; got {repr(sep)}")
   }
   sep.byte_at(0)
}

fn decode(str text, str sep = ",") list {
   "The rows, as lists of strings that are neither trimmed nor converted. A row ends at LF, CR LF or
   CR, and a byte order mark is skipped. Panics, with the line and column, at a quoted field that is
   not closed or that has more text after it, and at text that is not UTF-8."
   def int separator = _separator(sep)
   def int foreign = documents.foreign_offset(text)
   if foreign >= 0 { _fail(documents.foreign_encoding(text), text, foreign) }
   def list rows = []
   mut int at = documents.start_of(text)
   while at < text.len {
      def list row = []
      at = _read_field(text, at, separator, row)
      while documents.byte_at(text, at) == separator {
         at = _read_field(text, at + 1, separator, row)
      }
      rows.append(row)
      at += rt.str_matches_at(text, at, "\r\n") ? 2 : 1
   }
   rows
}

@inline
fn _ends_field(int byte, int separator) bool {
   byte < 0 || byte == separator || byte == documents.LINE_FEED || byte == documents.RETURN
}

fn _fail(str problem, str text, int offset) never {
   panic("invalid CSV: " + documents.complaint(problem, text, offset))
}

;; Adds a field to the row, and gives the offset of what ends it.
fn _read_field(str text, int start, int separator, list row) int {
   if documents.byte_at(text, start) == _QUOTE { return _read_quoted(text, start, separator, row) }
   mut int at = start
   while !_ends_field(documents.byte_at(text, at), separator) { at += 1 }
   row.append(rt.str_span(text, start, at))
   at
}

fn _read_quoted(str text, int start, int separator, list row) int {
   def rt.Text field = rt.text_new()
   mut int at = start
   while documents.byte_at(text, at) == _QUOTE {
      def int closing = rt.str_find(text, '"', at + 1)
      if closing < 0 { _fail("a quote that is never closed", text, start) }
      ;; After the first piece, the quote at `at` is the second of a pair, and is kept.
      rt.text_span(field, text, at == start ? at + 1 : at, closing)
      at = closing + 1
   }
   if !_ends_field(documents.byte_at(text, at), separator) {
      _fail("text after the closing quote", text, at)
   }
   row.append(rt.text_finish(field))
   at
}

fn encode(seq rows, str sep = ",") str {
   "The text of each cell, quoted only where it must be, with a line feed after every row."
   _separator(sep)
   def rt.Text text = rt.text_new()
   for row in rows {
      for cell, column in row {
         if column > 0 { rt.text_str(text, sep) }
         rt.text_str(text, _protected(to_str(cell), sep))
      }
      rt.text_str(text, "\n")
   }
   rt.text_finish(text)
}

fn _protected(str cell, str sep) str {
   if cell.contains(sep) || cell.contains('"') || cell.contains("\n") || cell.contains("\r") {
      return '"' + cell.replace('"', '""') + '"'
   }
   cell
}
