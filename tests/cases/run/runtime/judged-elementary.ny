;; Elementary functions, within one unit in the last place of Python's. judge.py writes the other
;; files. A line holds a name, the answer, the size of that unit, and the arguments.
use std.core
use std.math as math

fn evaluate(str name, f64 x, f64 y) f64 {
   match name {
      "sin" -> math.sin(x)
      "cos" -> math.cos(x)
      "tan" -> math.tan(x)
      "asin" -> math.asin(x)
      "acos" -> math.acos(x)
      "atan" -> math.atan(x)
      "atan2" -> math.atan2(x, y)
      "exp" -> math.exp(x)
      "log" -> math.log(x)
      "log2" -> math.log2(x)
      "log10" -> math.log10(x)
      "fmod" -> x % y
      "pow" -> x ^ y
      _ -> panic(name)
   }
}

for line in read_stdin().strip().split("\n") {
   def words = line.split(" ")
   def [want, unit, x] = words.drop(1).map(atof)
   def got = evaluate(words[0], x, atof(words.last()))
   print(abs(got - want) <= unit ? f"{words[0]} agrees" : f"{line}: got {got}")
}
