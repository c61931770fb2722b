module money.mint(Coin)
struct Coin { int cents }
