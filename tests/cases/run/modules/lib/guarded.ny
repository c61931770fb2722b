struct Spot { int x }
trait Twice { fn twice(self s) int }
fn joined(Spot a, Spot b) Spot { Spot(a.x + b.x) }
#if true { def SEPARATOR = "/" }
