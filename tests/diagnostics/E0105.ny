def sizes = [1,, 2]
print(sizes)

fn double(int n) int { n * }
