fn noisy() { print("io")  1 }
def A = noisy()
print(comptime { A }) ;; error: running program
