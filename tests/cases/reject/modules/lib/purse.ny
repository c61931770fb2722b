use "./coins.ny"
fn penny() coins.Coin { Coin(1) }
