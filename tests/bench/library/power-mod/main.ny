;; Ten powers in which the base, the exponent and the odd modulus have 2048 bits.
use std.math.nt

def modulus = Z(3) ^ 1292
def exponent = modulus - Z(5) ^ 800
mut value = Z(7) ^ 729
for _ in range(10) { value = power_mod(value, exponent, modulus) }
print(bit_length(modulus), bit_length(exponent), value % (Z(10) ^ 40))
