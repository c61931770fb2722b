;; A declared type converts the values inside branches, payloads and nested literals.
enum Slot<T> { Full(T item), Vacant }
fn pick(c) f64 { c ? 1 : 2 }
fn parse() Result<list<f64>, str> { ok([1]) }
fn pair() tuple<int, f64> { (1, 2) }

def Slot<f64> slot = Full(1)
match slot { Full(x) -> print(x / 2)  Vacant -> print("vacant") }
def [_, second] = pair()
print(pick(true) / 2, unwrap(parse())[0] / 2, second / 4)

def dict<f64, u8> levels = {1: 2}
levels[1] -= 3
for key in levels { print(key / 2, levels[key]) }
