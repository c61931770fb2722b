;; Keys that are == are one key, also when they are containers, Results or huge floats.
def table = {{1, 2}: "set", {"a": 1, "b": 2}: "dict", ok(1): "result", (1, 2): "sequence"}
print(table[{2, 1}], table[{"b": 2, "a": 1.0}], table[ok(1.0)], table[1..2])

def numbers = {2 ^ 64: "big", 0.0: "zero", 1: "one", true: "true", nil: "nil"}
print(numbers[18446744073709551616.0], numbers[-0.0], numbers[1.0], numbers[true], numbers[false])
print({1, 1.0, true}, {[1], (1,)})
