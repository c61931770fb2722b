enum Step { Go(int n), Stay = 3 } ;; error: without fields
