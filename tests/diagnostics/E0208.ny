use "./lib/units.ny"
use "./lib/money.ny"
print(convert(2))
