use "./lib/units.ny" as units
use std.math (floor, ceil)
print(floor(2.5))
