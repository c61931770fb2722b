use "./lib/purse.ny"
def coins.Coin coin = penny() ;; error: coins.Coin
print(coin)
