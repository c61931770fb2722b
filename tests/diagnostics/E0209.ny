enum Shape { Circle(int radius), Dot }
def shape = Shape
print(shape)
