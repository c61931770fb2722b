modulus = 3**1292
exponent = modulus - 5**800
value = 7**729
for _ in range(10):
    value = pow(value, exponent, modulus)
print(modulus.bit_length(), exponent.bit_length(), value % 10**40)
