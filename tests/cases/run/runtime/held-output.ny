;; exit: 1
;; stderr: the end
;; Enough lines that a host or the runtime holds some back, then a panic in the middle of one.
for line in range(300) { print(line % 10) }
print("unfinished", end="")
panic("the end")
