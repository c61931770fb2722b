enum Level { Low, High }
impl Level { fn who(self _l) { "level" } }
impl int { fn who(self _x) { "int" } }
impl u8 { fn who(self _x) { "u8" } }
impl Meters { fn who(self _x) { "meters" } }
def Meters far = Meters(5)
print(await async far.who(), await async Level.High.who(), await async 200u8.who())

comptime template ask(N) { print(await async N.who()) }
fn both() {
   comptime emit ask(1u8)
   comptime emit ask(1)
}
both()

def any nothing = nil
def any word = "a,b"
print(await async nothing?.len(), await async word?.len())
print("," |> nothing?.split(), "," |> word?.split())

trait Priced { fn price(any item, int n) int }
impl Priced for Level { fn price(self _l, int n) int { n * 2 } }
def dict<str, str> empty = {}
print(await async price(Level.Low, n = 3), await async empty["k"]?.len())
