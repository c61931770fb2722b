;; A small Lisp, with no type annotations. Symbols are strings, and scopes are chained dicts.
use std.core

fn tokenize(source) {
   source.replace("(", " ( ").replace(")", " ) ").replace("'", " ' ").split_words()
}

fn is_numeral(token) {
   def digits = token.startswith("-") ? token[1:] : token
   digits.ascii_digit()
}

;; Takes one expression off the front of the queue of tokens.
fn read(tokens) {
   def token = queue_pop(tokens)
   match token {
      nil -> panic("unexpected end of input")
      ")" -> panic("unexpected )")
      "'" -> ["quote", read(tokens)]
      "(" -> {
         def form = []
         while queue_peek(tokens) != ")" { form.append(read(tokens)) }
         queue_pop(tokens)
         form
      }
      "#t", "#f" -> token == "#t"
      _ -> is_numeral(token) ? int(token) : token
   }
}

fn new_scope(names, arguments, parent) {
   if names.len != arguments.len {
      panic(f"expected {names.len} arguments, got {arguments.len}")
   }
   def variables = {}
   for name, i in names { variables[name] = arguments[i] }
   return {"variables": variables, "parent": parent}
}

fn variables_with(name, scope) {
   while scope != nil {
      if scope.variables.contains(name) { return scope.variables }
      scope = scope.parent
   }
   panic(f"unbound symbol {name}")
}

;; The loop makes tail calls free: it goes round again instead of recursing.
fn evaluate(form, scope) {
   while true {
      if is_str(form) { return variables_with(form, scope)[form] }
      if !is_list(form) || form.len == 0 { return form }
      match form[0] {
         "quote" -> { return form[1] }
         "lambda" -> { return {"names": form[1], "body": ["begin"] + form[2:], "scope": scope} }
         "define" -> {
            scope.variables[form[1]] = evaluate(form[2], scope)
            return nil
         }
         "set!" -> {
            variables_with(form[1], scope)[form[1]] = evaluate(form[2], scope)
            return nil
         }
         "if" -> { form = evaluate(form[1], scope) != false ? form[2] : form[3] }
         "let" -> {
            def names = form[1].map(first)
            def initial = form[1].map(last)
            form = [["lambda", names] + form[2:]] + initial
         }
         "begin" -> {
            for step in form[1:-1] { evaluate(step, scope) }
            form = form[-1]
         }
         _ -> {
            def callee = evaluate(form[0], scope)
            def arguments = form.drop(1).map(fn(part) { evaluate(part, scope) })
            if !is_dict(callee) { return callee(arguments) }
            scope = new_scope(callee.names, arguments, callee.scope)
            form = callee.body
         }
      }
   }
}

fn show(value) {
   if is_list(value) { return "(" + value.map(show).join(" ") + ")" }
   if is_dict(value) { return "<procedure>" }
   if value == true || value == false { return value ? "#t" : "#f" }
   str(value)
}

fn folding(operation) {
   fn(arguments) { arguments.drop(1).reduce(arguments[0], operation) }
}

fn global_scope() {
   def builtins = {
      "+": folding(add),
      "-": folding(sub),
      "*": folding(mul),
      "/": folding(div),
      "=": fn(args) { args[0] == args[1] },
      "<": fn(args) { args[0] < args[1] },
      "list": fn(args) { args },
      "cons": fn(args) { [args[0]] + args[1] },
      "car": fn(args) { args[0][0] },
      "cdr": fn(args) { args[0][1:] },
      "null?": fn(args) { args[0] == [] },
   }
   new_scope(builtins.keys(), builtins.values(), nil)
}

def SESSION = """
(define fact (lambda (n) (if (= n 0) 1 (* n (fact (- n 1))))))
(fact 25)
(define map (lambda (f xs) (if (null? xs) '() (cons (f (car xs)) (map f (cdr xs))))))
(map fact '(1 2 3 4 5))
(define make-counter (lambda () (let ((n 0)) (lambda () (set! n (+ n 1)) n))))
(define tick (make-counter))
(list (tick) (tick) (tick))
(define sum-to (lambda (n total) (if (< n 1) total (sum-to (- n 1) (+ total n)))))
(sum-to 20000 0)
(list map (null? '()) '(a (b c)))
(fact 1 2)
(/ 1 0)
(frobnicate 3)
"""

fn main() {
   def scope = global_scope()
   def tokens = queue(tokenize(SESSION))
   while !queue_empty(tokens) {
      def form = read(tokens)
      try {
         def value = evaluate(form, scope)
         if value != nil { print(show(form), "=>", show(value)) }
      } catch problem {
         print(show(form), "fails:", problem)
      }
   }
}
