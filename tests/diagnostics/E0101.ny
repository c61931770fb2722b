print("hello")
def sizes = [1, 2
print("goodbye)
