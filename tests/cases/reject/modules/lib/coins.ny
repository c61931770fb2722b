module coins(Coin)
struct Coin { int cents }
