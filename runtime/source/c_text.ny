;; Strings as C has them, for externs and for the `cstr` fields of layouts.

fn str_from_c(ptr text) ?str {
   if !text { return nil }
   mut int size = 0
   while peek8(text + size) != 0 { size += 1 }
   str_from_memory(text, size)
}

;; A raw block, for whoever gets it to free.
fn str_for_c(?str text) ptr {
   if text == nil { return nil }
   def ptr block = raw_allocate_zeroed(str_size(text) + 1)
   copy_memory(block, str_data(text), str_size(text))
   block
}
