use "./lib/units.ny" (FACTOR)
print(FACTOR)
