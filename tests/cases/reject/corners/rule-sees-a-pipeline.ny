comptime diagnostic rule fixed {
   when call.name == "query" && !is_literal(call.arg(0))
   error "write it out"
}
fn query(text) { text }
def built = "x"
built |> query ;; error: write it out
