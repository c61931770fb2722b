module greeting(greet)

fn greet(str name) str {
   "Says hello to `name`."
   f"Hello, {name}!"
}
