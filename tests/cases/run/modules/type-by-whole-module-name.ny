use "./lib/mint.ny"
module shapes.flat(Square) { struct Square { int side } }
def shapes.flat.Square square = flat.Square(2)
def money.mint.Coin coin = mint.Coin(5)
print(square.side, coin.cents)
