;; What the readers of data formats share.

def str _BYTE_ORDER_MARK = "\u{feff}"
def int LINE_FEED = 0x0a
def int RETURN = 0x0d

;; The offset of the content, which a byte order mark is no part of.
fn start_of(str text) int {
   rt.str_matches_at(text, 0, _BYTE_ORDER_MARK) ? _BYTE_ORDER_MARK.len : 0
}

;; With a byte order mark, or with the zero bytes that UTF-16 puts beside ASCII.
fn _is_utf16(str text) bool {
   def bool little = byte_at(text, 1) == 0 && byte_at(text, 3) == 0
   def bool big = byte_at(text, 0) == 0 && byte_at(text, 2) == 0
   little != big || has_utf16_mark(text)
}

fn has_utf16_mark(str text) bool {
   rt.str_matches_at(text, 0, "\xff\xfe") || rt.str_matches_at(text, 0, "\xfe\xff")
}

;; The offset at which the text stops being UTF-8, or -1.
fn foreign_offset(str text) int {
   if _is_utf16(text) { return 0 }
   if rt.str_is_ascii(text) { return -1 }
   for(mut int at = 0 at < text.len at += rt.str_width_at(text, at)){
      if rt.str_byte(text, at) >= 0x80 && rt.str_width_at(text, at) == 1 { return at }
   }
   return -1
}

;; The problem with a text that has a `foreign_offset`.
@cold
fn foreign_encoding(str text) str {
   _is_utf16(text) ? "UTF-16 in place of UTF-8" : "Latin-1 or another encoding in place of UTF-8"
}

;; The byte at `offset`, or -1 at the end.
@inline
fn byte_at(str text, int offset) int { offset < text.len ? rt.str_byte(text, offset) : -1 }

;; The problem with its line and column, as an editor counts them: from 1, and in code points.
@cold
fn complaint(str problem, str text, int offset) str {
   mut int line = 1
   mut int line_start = start_of(text)
   for at in range(offset) {
      def int byte = rt.str_byte(text, at)
      if byte == LINE_FEED || (byte == RETURN && byte_at(text, at + 1) != LINE_FEED) {
         line, line_start = line + 1, at + 1
      }
   }
   f"{problem} at line {line}, column {rt.count_between(text, line_start, offset) + 1}"
}
