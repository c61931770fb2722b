;; A program runs from top to bottom. Press Run, change something, and run it again.
use std.core

;; `def` names a value for good. `mut` makes a variable.
def city = "Lisbon"
mut visits = 1
visits += 2

;; An f-string formats what is between its braces.
print(f"{city}: {visits} visits, {visits * 1.5:.1f} days")

;; Try it: assign to `city`, and see what the editor says.
