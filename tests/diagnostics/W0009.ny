fn area(int side) int { side * side }
fn area(int width, int height) int { width * height }
print(area(2, 3))
