;; This program tags no value as it runs, so the optimizer may not make it start to.
struct Cell { any item }

@noinline
fn is_alone(int count) any {
   mut any answer = true
   if count > 1 { answer = false }
   answer
}

@noinline
fn weight(int count) any {
   def cell = Cell(1.5)
   if count > 1 { cell.item = 2.5 }
   cell.item
}

if is_alone(argc()) { print("alone") }
if weight(argc()) != nil { print("weighed") }
