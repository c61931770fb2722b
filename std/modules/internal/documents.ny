;; What the readers of data formats share.

def str _BYTE_ORDER_MARK = "\u{feff}"
def int LINE_FEED = 0x0a
def int RETURN = 0x0d

;; The offset of the content, which a byte order mark is no part of.
fn start_of(str text) int {
   rt.str_matches_at(text, 0, _BYTE_ORDER_MARK) ? _BYTE_ORDER_MARK.len : 0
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
