;; The program's arguments. Argument 0 is the program. The name of an option includes its dashes,
;; and options are not looked for after `--`.

fn argc() int {
   "The number of arguments, with argument 0."
   rt.host_arg_count()
}

fn argv(int i) any {
   "Argument `i`; nil if there is none."
   if i < 0 || i >= argc() { return nil }
   def int size = rt.host_arg_read(i, nil, 0)
   def str argument = rt.str_allocate(size)
   rt.host_arg_read(i, rt.str_data(argument), size)
   argument
}

fn args() list {
   "Every argument, with argument 0."
   def list all = []
   for i in range(argc()) { all.append(argv(i)) }
   all
}

fn program() any {
   "Argument 0."
   argv(0)
}

fn positionals() list {
   "The arguments after argument 0, options too, without the first `--`."
   def list<str> before = _options()
   before + args()[before.len + 2:]
}

fn _options() list<str> {
   def list<str> options = []
   for argument in args()[1:] {
      if argument == "--" { break }
      options.append(argument)
   }
   options
}

fn flag(str name) bool {
   "Whether `name` or `name=...` occurs."
   for option in _options() {
      if option == name || option.startswith(name + "=") { return true }
   }
   false
}

fn value(str name, any fallback = "") any {
   "The value of the first `name=value` or `name value`, or `fallback`."
   def list<str> options = _options()
   for option, index in options {
      if option == name { return options.get(index + 1, fallback) }
      if option.startswith(name + "=") { return rt.str_span(option, name.len + 1, option.len) }
   }
   fallback
}

fn int_value(str name, int fallback = 0) int {
   "`atoi` of the option's value; `fallback` if that is absent or empty."
   def str written = value(name)
   written == "" ? fallback : written.atoi()
}

fn float_value(str name, f64 fallback = 0.0) f64 {
   "`atof` of the option's value; `fallback` if that is absent or empty."
   def str written = value(name)
   written == "" ? fallback : written.atof()
}

fn first_positive_int(int fallback = 0) int {
   "The first `atoi` above 0 among the arguments after argument 0, or `fallback`."
   for argument in args()[1:] {
      if atoi(argument) > 0 { return atoi(argument) }
   }
   fallback
}
