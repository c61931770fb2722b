struct Point { int x, int y }
print(Point(1, 2) + Point(3, 4))
