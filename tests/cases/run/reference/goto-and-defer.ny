;; A defer runs only if control reached it, and a backward jump runs those since the label.
fn skipped(skip) {
   if skip { goto end }
   defer { print("deferred") }
   end: print("end")
}
skipped(true)
skipped(false)

fn entered_in_the_middle() {
   mut n = 0
   goto middle
   top: defer { print("leaving", n) }
   middle: n += 1
   if n < 3 { goto top }
}
entered_in_the_middle()

fn out_of_try_and_catch() {
   mut n = 0
   again: try {
      n += 1
      if n < 3 { goto again }
      panic("retry")
   } catch {
      if n < 5 { goto again }
   }
   n
}
print(out_of_try_and_catch())
