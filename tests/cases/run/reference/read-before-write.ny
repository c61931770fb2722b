;; A subject, a container and a callee are read before later operands assign them.
mut subject = 1
fn change_subject() { subject = 2  false }
print(match subject { 1 if change_subject() -> "guard"  2 -> "reread"  1 -> "once" })

mut target = [1]
def original = target
fn change_target() { target = [7]  5 }
target[0] = change_target()
print(original, target)

mut callee = fn(_) { "old" }
fn change_callee() { callee = fn(_) { "new" }  0 }
print(callee(change_callee()))

def cell = [1]
fn change_cell() { cell[0] = 100  1 }
cell[0] += change_cell()
print(cell)

fn local() {
   mut x = 1
   return [x, if true { x = 5  x } else { 0 }, x]
}
print(local())
