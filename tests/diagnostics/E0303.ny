fn area(int width, int height) int { width * height }
print(area(3))
print(area(3, 4, 5))
