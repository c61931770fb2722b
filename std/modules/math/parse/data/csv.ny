;; Separated values. Double quotes protect separators and line ends, and `""` inside them is a
;; quote.

def int _QUOTE = 0x22
def int _LINE_FEED = 0x0a
def int _RETURN = 0x0d

fn _separator(str sep) int {
   if sep.len != 1 { panic(f"a CSV separator is one ASCII character, got {repr(sep)}") }
   sep.byte_at(0)
}

fn decode(str text, str sep = ",") list {
   "The rows, as lists of strings that are neither trimmed nor converted."
   def int separator = _separator(sep)
   def list rows = []
   mut int at = 0
   while at < text.len {
      def list row = []
      at = _read_field(text, at, separator, row)
      while text.byte_at(at, -1) == separator { at = _read_field(text, at + 1, separator, row) }
      rows.append(row)
      at += rt.str_matches_at(text, at, "\r\n") ? 2 : 1
   }
   rows
}

;; Adds a field to the row, and gives the offset of what ends it.
fn _read_field(str text, int start, int separator, list row) int {
   def rt.Text field = rt.text_new()
   mut bool quoted = text.byte_at(start) == _QUOTE
   mut int at = quoted ? start + 1 : start
   while at < text.len ++at {
      def int byte = text.byte_at(at)
      if !quoted && (byte == separator || byte == _LINE_FEED || byte == _RETURN) { break }
      if quoted && byte == _QUOTE {
         quoted = text.byte_at(at + 1) == _QUOTE
         if !quoted { continue }
         at += 1
      }
      rt.text_byte(field, byte)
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
