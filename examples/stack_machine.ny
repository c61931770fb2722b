;; An assembler and a stack machine in raw memory, with a layout, a table and a template.
use std.core

enum Op { Push, Load, Store, Jump, JumpIfZero, Add, Sub, Mul, Div, Rem, Less, Dup, Print, Halt }

comptime table Mnemonic {
   "push" -> Op.Push
   "load" -> Op.Load
   "store" -> Op.Store
   "jump" -> Op.Jump
   "jz" -> Op.JumpIfZero
   "add" -> Op.Add
   "sub" -> Op.Sub
   "mul" -> Op.Mul
   "div" -> Op.Div
   "rem" -> Op.Rem
   "less" -> Op.Less
   "dup" -> Op.Dup
   "print" -> Op.Print
   "halt" -> Op.Halt
}

def int CODE_SIZE = 1024
def int STACK_SLOTS = 16
def int VARIABLES = 8
def int STEP_LIMIT = 100_000

layout Instruction { u8 op, i32 operand }
layout Machine { ptr stack, ptr variables, i32 depth, i32 next }

static_assert(CODE_SIZE % sizeof(Instruction) == 0, "the code block holds whole instructions")

impl Machine {
   fn push(*self m, int value) {
      if m.depth == STACK_SLOTS { panic("the stack is full") }
      store64_i(m.stack, value, m.depth * 8)
      m.depth += 1
   }

   fn pop(*self m) int {
      if m.depth == 0 { panic("the stack is empty") }
      m.depth -= 1
      load64_i(m.stack, m.depth * 8)
   }
}

comptime template binary(operation) {
   fn run_${operation}(*Machine m) {
      def int right = m.pop()
      m.push(operation(m.pop(), right))
   }
}
comptime emit binary(add)
comptime emit binary(sub)
comptime emit binary(mul)
comptime emit binary(div)
comptime emit binary(mod)

fn assemble(str source, ptr code) int {
   "Writes the instructions into `code`, and gives their number."
   def labels = {}
   def statements = []
   def words = queue(source.split_words())
   while !queue_empty(words) {
      def str word = queue_pop(words)
      if word.endswith(":") {
         labels[word[:-1]] = statements.len
         continue
      }
      def int op = comptime match Mnemonic(word, -1)
      if op < 0 { panic(f"unknown instruction {word}") }
      statements.append((op, op <= Op.JumpIfZero ? queue_pop(words, "0") : "0"))
   }
   assert(statements.len * sizeof(Instruction) <= CODE_SIZE, "the program is too long")
   for statement, index in statements {
      def [op, operand] = statement
      def ptr slot = code + index * sizeof(Instruction)
      store_layout(slot, "Instruction", op, labels[operand] ?? int(operand))
   }
   statements.len
}

fn variable_offset(int index) int {
   if index < 0 || index >= VARIABLES { panic(f"there is no variable {index}") }
   index * 8
}

fn execute(ptr code, int length) int {
   "Runs to `halt`, and gives the number of steps."
   def *Machine m = Machine(malloc(STACK_SLOTS * 8), zalloc(VARIABLES * 8), 0, 0)
   defer { free(m.stack, m.variables, m) }
   for step in 1..STEP_LIMIT {
      if m.next < 0 || m.next >= length { panic("ran off the end") }
      def *Instruction current = code + m.next * sizeof(Instruction)
      m.next += 1
      match current.op {
         Op.Push -> m.push(current.operand)
         Op.Load -> m.push(load64_i(m.variables, variable_offset(current.operand)))
         Op.Store -> store64_i(m.variables, m.pop(), variable_offset(current.operand))
         Op.Jump -> { m.next = current.operand }
         Op.JumpIfZero -> { if m.pop() == 0 { m.next = current.operand } }
         Op.Add -> run_add(m)
         Op.Sub -> run_sub(m)
         Op.Mul -> run_mul(m)
         Op.Div -> run_div(m)
         Op.Rem -> run_mod(m)
         Op.Less -> m.push(m.pop() > m.pop() ? 1 : 0)
         Op.Dup -> {
            def int top = m.pop()
            m.push(top)
            m.push(top)
         }
         Op.Print -> print("  ", m.pop())
         Op.Halt -> { return step }
      }
   }
   panic(f"still running after {STEP_LIMIT} steps")
}

fn run(str name, str source) {
   print(name)
   with ptr code = malloc(CODE_SIZE) {
      try {
         def int length = assemble(source, code)
         print(f"   halted after {execute(code, length)} steps")
      } catch fault {
         print(f"   fault: {fault}")
      }
   }
}

run("greatest common divisor of 1071 and 462", "
   push 1071 store 0  push 462 store 1
   again: load 1 jz done
      load 0 load 1 rem  load 1 store 0  store 1  jump again
   done: load 0 print halt")

run("Collatz steps from 27", "
   push 27 store 0
   again: push 1 load 0 less jz done
      load 1 push 1 add store 1
      load 0 push 2 rem jz even
      load 0 push 3 mul push 1 add store 0 jump again
   even: load 0 push 2 div store 0 jump again
   done: load 1 print halt")

run("squares counting down", "
   push 3  again: dup dup mul print  push 1 sub  dup jz done  jump again  done: halt")

run("a flood", "again: push 1 jump again")
run("a spin", "again: jump again")
run("a slip", "push 1 push 0 div halt")
run("a typo", "psuh 1 halt")
