;; A panic inside a defer, or one caught there, and what it does to the exit in progress.
fn replaced() {
   defer { print("still runs") }
   defer { panic("second") }
   panic("first")
}
try { replaced() } catch e { print(e) }

fn kept() {
   defer { try { panic("inner") } catch e { print(e) } }
   panic([1, 2])
}
try { kept() } catch e { print(e) }

fn replaces_return() {
   try {
      defer { panic("late") }
      return 1
   } catch { return 2 }
}
print(replaces_return())

fn replaces_break() {
   for i in 0..1 {
      try {
         defer { panic("pass") }
         break
      } catch e { print(e, i) }
   }
}
replaces_break()
