;; What a library has besides its exports: a start, and errors for each thread.

;; The start comes before there is a lock, so it has a mutex of its own, and uses no global.
fn start_mutex() ptr { reserve(MUTEX_SIZE) }
fn starting_thread() ptr { reserve(8) }
fn has_started() ptr { reserve(8) }

;; Tells whether the caller must run the top level. Other threads wait for that to end, but a call
;; that the top level itself leads to does not.
@noinline
fn claim_library_start() bool {
   if peek64(starting_thread()) == system_this_thread() { return false }
   lock_mutex(start_mutex())
   if peek64(has_started()) != 0 {
      unlock_mutex(start_mutex())
      return false
   }
   poke64(starting_thread(), system_this_thread())
   true
}

@noinline
fn finish_library_start() {
   poke64(has_started(), 1)
   poke64(starting_thread(), 0)
   unlock_mutex(start_mutex())
}

;; A panic of the top level ends every call, since some globals have no values.
mut any start_failure = nil
mut int start_failure_site = 0

@noinline
fn note_failed_start() {
   start_failure = pending_panic()
   start_failure_site = pending_site()
}

fn raise_failed_start() {
   if !is_nil(start_failure) { resume_panic(start_failure, start_failure_site) }
}

;; Each is a list of blocks: the next, a thread, and that thread's message.
fn library_errors() ptr { reserve(8) }
fn host_throws() ptr { reserve(8) }

fn take_message(ptr list) ptr {
   mut ptr link = list
   while peek_ptr(link) && peek64(peek_ptr(link) + 8) != system_this_thread() {
      link = peek_ptr(link)
   }
   def ptr entry = peek_ptr(link)
   if !entry { return nil }
   def ptr message = peek_ptr(entry + 16)
   poke_ptr(link, peek_ptr(entry))
   raw_free(entry)
   message
}

fn put_message(ptr list, str message) {
   raw_free(take_message(list))
   def ptr entry = raw_allocate_zeroed(24)
   poke_ptr(entry, peek_ptr(list))
   poke64(entry + 8, system_this_thread())
   poke_ptr(entry + 16, str_for_c(message))
   poke_ptr(list, entry)
}

@cold
fn note_library_error() {
   def int site = pending_site()
   def any value = take_panic()
   mut str message = "a panic whose value cannot be shown"
   try { message = to_str(value) } catch _ {}
   if site != 0 {
      message = f"{source_name(site >> 44)}:{(site >> 16) & 0xfffffff}:{site & 0xffff}: {message}"
   }
   put_message(library_errors(), message)
}

fn forget_library_error() {
   if peek_ptr(library_errors()) { raw_free(take_message(library_errors())) }
}

;; These two are exported.
fn take_library_error() ptr { take_message(library_errors()) }

fn throw_from_host(cstr message) { put_message(host_throws(), message ?? "the host failed") }

fn raise_what_host_threw() {
   def ptr block = take_message(host_throws())
   if !block { return }
   def str message = str_from_c(block) ?? ""
   raw_free(block)
   panic_with_text(message)
}
