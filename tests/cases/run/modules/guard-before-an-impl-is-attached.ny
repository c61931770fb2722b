use "./lib/guarded.ny"

impl Twice for Spot { fn twice(self s) int { s.x * 2 } }
operator Spot + Spot: Spot = joined

#if true { struct Late { int y } }
impl Late { fn half(self l) int { l.y / 2 } }

print(Spot(21), twice(Spot(20) + Spot(1)), Late(8), Late(8).half())
