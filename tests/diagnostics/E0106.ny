fn size() int { 1 }
size() = 2
