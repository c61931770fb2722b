comptime template getter(name, value) {
   fn name() int { value }
}
comptime emit getter(answer)
