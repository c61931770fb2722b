use std.math as PI
use "./lib/figures.ny" as E
print(PI.sqrt(4.0), PI.floor(PI))
match E.Figure.Dot(1) { E.Figure.Dot(size) -> print(size)  E.Figure.Blank -> print("blank") }
