struct Link { int n, ?Link next }
fn skip_ahead(Link first) {
   for(mut ?Link at = first at != nil at = at.next){
      if at.n == 1 {
         at = nil
         continue
      }
      at = first
   }
}
fn inside_a_condition(Link first) int {
   mut ?Link at = first
   if at != nil && if first.n == 1 { at = nil  true } else { true } { return at.n }
   0
}
try { skip_ahead(Link(1, nil)) } catch e { print(e) }
try { inside_a_condition(Link(1, nil)) } catch e { print(e) }
print(inside_a_condition(Link(2, nil)))
