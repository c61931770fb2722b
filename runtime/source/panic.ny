;; Panics, and the ends of a program that nothing can catch.

;; Holds a thrown value that is not a string. A program that throws only strings never makes one,
;; and so needs no code to print other values.
struct Thrown { any value }

extern "intrinsic" {
   fn is_thrown(any value) bool
   fn as_thrown(any value) Thrown
}

mut any thrown = nil
;; The file's number from bit 44, the line from bit 16, then the column.
mut int thrown_site = 0

fn panic(any value) never { resume_panic(Thrown(value), current_site()) }

fn panic_with_text(str message) never { resume_panic(message, current_site()) }

fn pending_panic() any { thrown }

fn pending_site() int { thrown_site }

fn resume_panic(any pending, int site) never {
   thrown = pending
   thrown_site = site
   unwind()
}

;; What `catch` binds.
fn take_panic() any {
   def any pending = thrown
   thrown = nil
   is_thrown(pending) ? as_thrown(pending).value : pending
}

fn report_site(int site) {
   if site != 0 {
      write_str(2, source_name(site >> 44))
      write_str(2, ":")
      write_int(2, (site >> 16) & 0xfffffff)
      write_str(2, ":")
      write_int(2, site & 0xffff)
      write_str(2, ": ")
   }
}

@noinline
fn report_current_site() { report_site(current_site()) }

fn report_panic() never {
   def any pending = thrown
   report_site(thrown_site)
   write_str(2, "panic: ")
   if is_thrown(pending) {
      write_value(2, as_thrown(pending).value)
   } else {
      write_str(2, as_str(pending))
   }
   fail("\n")
}

fn exit(int status) never {
   host_exit(status)
   trap()
}

fn fail(str message) never {
   write_str(2, message)
   exit(1)
}

fn out_of_memory() never { fail("error: out of memory\n") }

fn stack_overflow() never { fail("error: stack overflow\n") }
