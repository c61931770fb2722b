;; stderr: a+b!
;; The first line is longer than the input buffer, and its CR LF lies across two reads.
print(input("> ").len, repr(input()), repr(input()), sep = "|")
print(repr(input()), repr(read_stdin()), input(), end = ".\n")
def show = [print][0]
print(show(1, kwarg("sep", 0), 2))
eprint("a", "b", sep = "+", end = "!\n")
