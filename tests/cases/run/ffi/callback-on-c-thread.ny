;; needs: native
extern {
   fn pthread_create(*handle thread, ptr attributes, fnptr start, int argument) i32
   fn pthread_join(handle thread, ptr result) i32
}

mut list<str> words = []

fn depth(int n) int { n == 0 ? 0 : depth(n - 1) % 1000 + 1 }

fn work(int number) ptr {
   for index in range(100) { words.append(f"{number}:{index + depth(50)}") }
   nil
}

with ptr threads = malloc(24) {
   for number in range(3) { pthread_create(threads + number * 8, nil, work, number) }
   work(3)
   for number in range(3) { pthread_join(load64_i(threads, number * 8), nil) }
}
print(words.len, set(words).len)
