use std.maths
use "./lib/unit.ny"
