;; Texts as C has them: each ends with a zero byte.

fn terminated_size(ptr text) int {
   mut int size = 0
   while peek8(text + size) != 0 { size += 1 }
   size
}

;; Copies what fits of one text of an array of `count`. Gives its whole size, or -1.
fn read_text_at(ptr texts, int count, int index, ptr data, int capacity) int {
   if !less_unsigned(index, count) { return -1 }
   def ptr text = peek_ptr(texts + index * WORD)
   def int size = terminated_size(text)
   copy_memory(data, text, int_min(size, capacity))
   size
}
