;; needs: native
use std.core
use std.os.thread

def gate = mutex_new()
mut int passed = 0

@thread
fn pass_gate() {
   mutex_lock(gate)
   passed += 1
   mutex_unlock(gate)
}

@thread
fn forever() { while true { } }

@thread
fn describe(f64 size, str unit = "m", ...rest) str { f"{size}{unit} {rest}" }

@thread
fn wrap(u8 n) u8 { n + u8(200) }

@thread
fn refuse() int { panic("no") }

;; Neither would return if its caller waited.
mutex_lock(gate)
pass_gate()
if passed == 0 { forever() }
mutex_unlock(gate)
while passed == 0 { }

def nothing = pass_gate()
print(nothing, passed)
print(describe(2), describe(unit = "g", size = 1.5), describe(1, "s", 2, [3]), wrap(100))
try { print(refuse()) } catch e { print("caught", e) }

fn scaled(int factor) int {
   @thread
   fn times(int n) int { n * factor }
   times(7)
}
print(scaled(6))
