;; A nested layout is copied by assignment and by `*`, and a managed field outlives its other uses.
layout Cell { i16 value }
layout Pair { Cell left, Cell right, str label }
def pair = Pair(Cell(1), Cell(2), "no. " + str(12))
pair.left = pair.right
pair.right.value = -5
print(pair.left.value, load_layout(pair, "Pair", "right").value)

def *Cell first = zalloc(2 * sizeof(Cell))
def *Cell second = first + sizeof(Cell)
first.value = 7
*second = *first
first.value = 0
print(second.value, second - first, pair.label)
