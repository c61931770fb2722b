;; A float travels as the int that has its bits.
use std.math as math
use "./lib/quiz.ny"

def cell = malloc(8)

fn float_of(str bits) f64 {
   store64_i(cell, bits.atoi())
   load64_f64(cell)
}

fn bits_of(f64 x) int {
   store64_f64(cell, x)
   load64_i(cell)
}

def unary = {
   "sqrt": math.sqrt, "exp": math.exp, "log": math.log, "log2": math.log2, "log10": math.log10,
   "sin": math.sin, "cos": math.cos, "tan": math.tan,
   "asin": math.asin, "acos": math.acos, "atan": math.atan,
}
def binary = {"pow": math.pow, "atan2": math.atan2, "fmod": math.fmod}

answer_each(fn(words) {
   def [name, operand] = words
   match name {
      "parse" -> bits_of(operand.atof())
      "print" -> float_of(operand)
      "fixed" -> f"{float_of(operand):.0f} {float_of(operand):.3f} {float_of(operand):.20f}"
      _ if words.len == 2 -> bits_of(unary[name](float_of(operand)))
      _ -> bits_of(binary[name](float_of(operand), float_of(words[2])))
   }
})
