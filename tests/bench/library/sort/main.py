ints = [n * n * 48271 % 2147483647 for n in range(50000)]
floats = [n / 1024.0 for n in ints]
paths = [f"/var/log/{n}" for n in ints]
pairs = [(f"group {n % 100}", n) for n in ints]

for turn in range(4):
    at = turn * 10000
    print(sorted(ints)[at], int(sorted(floats)[at]), sorted(paths)[at], sorted(pairs)[at][1])
