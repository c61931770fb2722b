print(2 ** 3) ;; error: **
