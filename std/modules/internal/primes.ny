;; Primality and factoring of exact integers.

use std.internal.integers as integers

;; As Miller-Rabin bases, these settle every number below 3.3e24.
def list<int> _WITNESSES = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41]
;; Factors below this are found by division.
def int _TRIAL_LIMIT = 1000
;; Pollard's method multiplies this many differences together for each gcd that it takes.
def int _BATCH = 64

fn is_prime(any n) bool {
   if n < _TRIAL_LIMIT * _TRIAL_LIMIT { return n >= 2 && _is_small_prime(n) }
   def list<int> witnesses = _WITNESSES
   for p in witnesses {
      if n % p == 0 { return false }
   }
   for base in witnesses {
      if !_is_strong_probable_prime(n, base) { return false }
   }
   ;; Beyond the proven range, a composite can be built to pass any bases that are fixed beforehand.
   if integers.bit_length(n) <= 81 { return true }
   for round in 1..8 {
      def any base = integers.power(round + 41, n >> 40, n - 3) + 2
      if !_is_strong_probable_prime(n, base) { return false }
   }
   true
}

fn _is_small_prime(int n) bool {
   if n % 2 == 0 { return n == 2 }
   for(mut d = 3 d * d <= n d += 2){
      if n % d == 0 { return false }
   }
   true
}

fn _is_strong_probable_prime(any n, any base) bool {
   def int twos = count_twos(n - 1)
   mut any x = integers.power(base, (n - 1) >> twos, n)
   if x == 1 { return true }
   for _ in range(twos) {
      if x == n - 1 { return true }
      x = x * x % n
   }
   false
}

;; How often 2 divides a positive number.
fn count_twos(any n) int { integers.bit_length(n & -n) - 1 }

fn after(any n) any {
   mut any candidate = max(n + 1, 2)
   while !is_prime(candidate) { candidate += 1 }
   candidate
}

;; `[prime, exponent]` lists for a number that is not negative, by ascending prime.
fn factor(any n) list {
   def list found = []
   for(mut d = 2 d < _TRIAL_LIMIT && d * d <= n ++d){
      while n % d == 0 {
         found.append(d)
         n /= d
      }
   }
   def list pending = n > 1 ? [n] : []
   while pending {
      def any part = pending.pop()
      if is_prime(part) {
         found.append(part)
         continue
      }
      def any divisor = _proper_divisor(part)
      pending.append(divisor).append(part / divisor)
   }
   counter(found.sort()).items()
}

fn _proper_divisor(any n) any {
   def any root = integers.root(n, 2)
   if root * root == n { return root }
   mut any divisor = n
   for(mut step = 1 divisor == n ++step){ divisor = _rho(n, step) }
   divisor
}

;; Pollard's rho method with Brent's cycle search. Gives a divisor above 1, which may be `n`.
fn _rho(any n, int step) any {
   mut any hare = 2
   mut any divisor = 1
   for(mut stretch = _BATCH divisor == 1 stretch *= 2){
      def any tortoise = hare
      for(mut done = 0 done < stretch && divisor == 1 done += _BATCH){
         def any batch_start = hare
         mut any product = 1
         for _ in range(_BATCH) {
            hare = (hare * hare + step) % n
            product = product * abs(tortoise - hare) % n
         }
         divisor = integers.gcd(product, n)
         if divisor == n { return _retrace(n, step, tortoise, batch_start) }
      }
   }
   divisor
}

;; Goes over a batch that caught every factor at once, a step at a time.
fn _retrace(any n, int step, any tortoise, any hare) any {
   mut any divisor = 1
   while divisor == 1 {
      hare = (hare * hare + step) % n
      divisor = integers.gcd(tortoise - hare, n)
   }
   divisor
}

;; The Jacobi symbol, for an odd positive `n`.
fn jacobi(any a, any n) int {
   a = integers.residue(a, n)
   mut int sign = 1
   while a != 0 {
      def int twos = count_twos(a)
      a = a >> twos
      if twos % 2 == 1 && (n % 8 == 3 || n % 8 == 5) { sign = -sign }
      if a % 4 == 3 && n % 4 == 3 { sign = -sign }
      a, n = n % a, a
   }
   n == 1 ? sign : 0
}

;; A square root modulo a prime, or -1, by the method of Tonelli and Shanks.
fn square_root(any a, any p) any {
   a = integers.residue(a, p)
   if a == 0 || p == 2 { return a }
   if jacobi(a, p) != 1 { return -1 }
   mut int order = count_twos(p - 1)
   def any odd = (p - 1) >> order
   mut any non_square = 2
   while jacobi(non_square, p) != -1 { non_square += 1 }
   mut any generator = integers.power(non_square, odd, p)
   mut any error = integers.power(a, odd, p)
   mut any root = integers.power(a, (odd + 1) / 2, p)
   while error != 1 {
      mut int error_order = 0
      for(mut any x = error x != 1 x = x * x % p){ error_order += 1 }
      for _ in range(order - error_order - 1) { generator = generator * generator % p }
      root = root * generator % p
      generator = generator * generator % p
      error = error * generator % p
      order = error_order
   }
   root
}
