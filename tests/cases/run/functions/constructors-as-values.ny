;; A variant or a trait's function is a value wherever it stands, and whatever it is called.
enum Shape { Disc(int radius), a0(int side) }
trait Sized { fn size(any it) int }
struct Box { int side }
impl Sized for Box { fn size(self it) int { it.side } }

def makers = [Shape.Disc, a0]
print(makers[0](1), makers[1](2), [Box(3)].map(size))
