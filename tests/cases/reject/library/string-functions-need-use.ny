print(upper("a")) ;; error: upper
