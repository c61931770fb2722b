print(1)
// the sum so far
print(1 === 1)
