fn repeat(int times) { print(times) }
repeat(3) { print("again") }
