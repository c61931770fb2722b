;; Format specs on bigints, signed zero, infinity and values that are not numbers.
print(f"{2 ^ 70:,} {2 ^ 70:x} {2 ^ 70:.1f}")
print(f"{-0.0:+.1f} {1e308 * 10:>5.2f} {2.5:.0f} {0.125:.2f} {1.5:010,.1f}")
print(f"{-255:#X} {255:#010_b} {5:=+4} {12:e}")
print(f"{'é':*^5} {nil:<4}| {[1]:>4} {1::>3}")
