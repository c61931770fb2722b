;; What crosses out of a module: the result of `comptime`, and the calls of exports and of host
;; functions. A value crosses in a raw block, which its writer allocates and its reader frees.

def int CONSTANT_STREAM = 3

fn write_comptime_result(any value) int {
   ;; A refusal is about the whole expression, not about its last call.
   set_current_site(0)
   write_str(CONSTANT_STREAM, encode(value))
   0
}

fn block_of(any value) ptr { block_holding(encode(value)) }

fn block_holding(str encoded) ptr {
   def ptr block = raw_allocate(str_size(encoded))
   if !block { out_of_memory() }
   copy_memory(block, str_data(encoded), str_size(encoded))
   block
}

fn value_in(ptr block) any {
   if !block { malformed_encoding() }
   defer { raw_free(block) }
   decode_value(Encoded(block, raw_size(block)), 0)
}

fn refuse_argument(any value, str name, str wanted) never {
   panic_with_text(f"`{name}` must be of the type {wanted}, and is a {type_name(value)}")
}

;; The panic that ended the latest call of an export, and what the running host function threw.
mut ptr export_error = nil
mut ptr host_error = nil

fn note_export_error() {
   def int site = pending_site()
   def str message = to_str(take_panic())
   def str file = site == 0 ? "" : source_name(site >> 44)
   raw_free(export_error)
   export_error = block_of((message, file, (site >> 16) & 0xfffffff, site & 0xffff))
}

fn take_export_error() ptr {
   def ptr block = export_error
   export_error = nil
   block
}

fn note_host_error(ptr block) {
   raw_free(host_error)
   host_error = block
}

fn raise_host_error() {
   def ptr block = host_error
   host_error = nil
   if block { panic(value_in(block)) }
}
