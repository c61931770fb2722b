use std.math as E
print(E.sqrt(4.0), E.floor(E))
