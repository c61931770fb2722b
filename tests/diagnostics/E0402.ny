fn ratio(int a, int b) int { a / b }
print(comptime { ratio(1, 0) })
