use std.core
use std.core.term

def c = canvas(3, 2)
print(c[0], c[1], c[2].len, c[3].len, c[4].len, c[5].to_list)
canvas_set(c, 0, 0, "a", 1)
canvas_set(c, 1, 0, 0x2588, 8, true)
canvas_set(c, 2, 0, "", 200)
canvas_set(c, 0, 1, "b", 200)
for outside in [[-1, 0], [3, 0], [0, -1], [0, 2]] { canvas_set(c, outside[0], outside[1], "!") }
print(c[2], c[3].to_list, c[4].to_list, c[5].to_list)
canvas_refresh(c)
write_str("\n")

;; A program may write to the planes itself.
canvas_clear(c)
c[2][5] = "xyz"
store8(c[5], 2, 5)
store8(c[4], 7, 5)
store8(c[3], 1, 5)
canvas_refresh(c)
write_str("\n")

canvas_refresh(canvas(0, -4))
print(color(12, "green"), color("x", "gray"), color("x", "mauve"))
