def tuple<int, str> pair = (1, "a", 3) ;; error: tuple of 3
