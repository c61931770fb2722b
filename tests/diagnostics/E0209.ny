enum Shape { Circle(int radius), Dot }
def shape = Shape.Circle
print(shape)
