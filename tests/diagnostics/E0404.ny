comptime diagnostic rule fixed_queries {
   when call.name == "query" && !is_literal(call.arg(0))
   error "query text must be written out"
   fix "pass a string literal"
}
fn query(str text) { print(text) }
query("select " + argv(1))
