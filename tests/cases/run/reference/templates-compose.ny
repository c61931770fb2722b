;; A template may emit another with a spliced name, and may declare locals where it is emitted.
comptime template constant(name, value) { fn get_${name}() { value } }
comptime template pair(name) {
   comptime emit constant(name, 1)
   comptime emit constant(${name}_next, 2)
}
comptime emit pair(first)
print(get_first(), get_first_next())

comptime template bump(variable) {
   variable += 1
   def ${variable}_after = variable
}
fn count() {
   mut n = 1
   comptime emit bump(n)
   n_after
}
print(count())
