layout shape Key { char letter }
print(Key_from({"letter": "x"}).letter)
