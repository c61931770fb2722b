struct Box { int width, int height }
print(Box(1, 2).widht)
