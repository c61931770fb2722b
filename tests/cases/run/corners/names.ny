use "./lib/parts.ny" (Part, Named)
fn geo.area(int side) int { side * side }
comptime template choice(Name, Variant) {
   enum Name { Variant(int n), Other }
   fn unwrap_${Name}(e) { match e { Name.Variant(n) -> n  Other -> 0 } }
}
comptime emit choice(Pick, One)
print([1, 2].map(Bolt).map(label), [3].map(ok), geo.area(3), unwrap_Pick(One(4)))
