;; Matrices. A matrix is the list `[rows, columns, list of rows]`. Integer entries are computed
;; exactly, and dimensions that do not fit panic.

use std.math.matrix (matrix_add as mat_add, matrix_mul as mat_mul, matrix_scale as mat_scale)
use std.math.matrix (matrix_transpose as mat_transpose)
use std.internal.integers as integers

fn _build(int height, int width, fnptr entry) list {
   if height < 0 || width < 0 { panic(f"a matrix cannot be {height} by {width}") }
   def list rows = []
   for r in range(height) { rows.append(range(width).map(fn(int c) any { entry(r, c) })) }
   [height, width, rows]
}

fn _mapped(list m, fnptr f) list { _build(m[0], m[1], fn(int r, int c) any { f(m[2][r][c]) }) }

fn _require(bool fits, str operation, list a, list b) {
   if !fits { panic(f"{operation}: a {a[0]}x{a[1]} and a {b[0]}x{b[1]} matrix do not fit") }
}

fn _require_square(str operation, list m) {
   if m[0] != m[1] { panic(f"{operation} expects a square matrix, got {m[0]}x{m[1]}") }
}

fn _row(list m, int r, int c) list {
   if r < 0 || r >= m[0] || c < 0 || c >= m[1] {
      panic(f"matrix index out of range: ({r}, {c}) in {m[0]}x{m[1]}")
   }
   m[2][r]
}

;; Making

fn Matrix(seq rows) list {
   "A matrix with copies of these rows, which must be equally long."
   def list copies = values(rows).map(values)
   def int width = len(copies.first([]))
   for row in copies {
      if len(row) != width { panic(f"Matrix expects rows of {width} entries, got {len(row)}") }
   }
   [copies.len, width, copies]
}

fn is_matrix(any x) bool {
   "Whether `x` has the form of a matrix."
   is_list(x) && len(x) == 3 && is_int(x[0]) && is_int(x[1]) && is_list(x[2]) && len(x[2]) == x[0]
}

fn mat_new(int r, int c, any fill = 0) list {
   "An `r` by `c` matrix in which every entry is `fill`."
   _build(r, c, fn(int _r, int _c) any { fill })
}

fn matrix_zero(int r, int c) list {
   "An `r` by `c` matrix of zeros."
   mat_new(r, c, 0)
}

fn matrix_one(int r, int c) list {
   "An `r` by `c` matrix of ones."
   mat_new(r, c, 1)
}

fn matrix_identity(int n) list {
   "The `n` by `n` identity."
   _build(n, n, fn(int r, int c) int { r == c ? 1 : 0 })
}

fn matrix_diagonal(seq xs) list {
   "A square matrix with these entries on its diagonal."
   _build(count(xs), count(xs), fn(int r, int c) any { r == c ? xs[r] : 0 })
}

;; Entries

fn mat_get(list m, int r, int c) any {
   "The entry in row `r` and column `c`, both from 0."
   _row(m, r, c)[c]
}

fn mat_set(list m, int r, int c, any v) list {
   "Writes an entry and returns the matrix."
   _row(m, r, c).put(c, v)
   m
}

fn mat_print(list m) list {
   "Prints the list of rows and returns the matrix."
   print(m[2])
   m
}

;; Arithmetic

fn matrix_add(list a, list b) list {
   "The sum."
   _require(a[:2] == b[:2], "matrix_add", a, b)
   _build(a[0], a[1], fn(int r, int c) any { a[2][r][c] + b[2][r][c] })
}

fn matrix_sub(list a, list b) list {
   "The difference."
   _require(a[:2] == b[:2], "matrix_sub", a, b)
   _build(a[0], a[1], fn(int r, int c) any { a[2][r][c] - b[2][r][c] })
}

fn matrix_mul(list a, list b) list {
   "The matrix product."
   _require(a[1] == b[0], "matrix_mul", a, b)
   def list<list> rows = a[2]
   def list<list> columns = matrix_transpose(b)[2]
   _build(a[0], b[1], fn(int r, int c) any { _dot(rows[r], columns[c]) })
}

fn _dot(list row, list column) any {
   mut any total = 0
   for entry, at in row { total += entry * column[at] }
   total
}

fn matrix_scale(list m, any k) list {
   "Each entry times `k`."
   _mapped(m, fn(any entry) any { entry * k })
}

fn matrix_neg(list m) list {
   "Each entry negated."
   _mapped(m, fn(any entry) any { -entry })
}

@method(list, name = transpose)
fn matrix_transpose(list m) list {
   "The matrix whose rows are the columns of `m`."
   _build(m[1], m[0], fn(int r, int c) any { m[2][c][r] })
}

fn _power(list m, any exponent, fnptr multiply) list {
   _require_square("a matrix power", m)
   if exponent < 0 { panic("a matrix power cannot have a negative exponent") }
   mut list result = matrix_identity(m[0])
   for bit in range(integers.bit_length(exponent) - 1, -1, -1) {
      result = multiply(result, result)
      if ((exponent >> bit) & 1) == 1 { result = multiply(result, m) }
   }
   result
}

fn matrix_pow(list m, integer n) list {
   "A square matrix to a power that is not negative."
   _power(m, n, matrix_mul)
}

fn matrix_mod(list m, integer p) list {
   "Each entry modulo `p`, never negative."
   _mapped(m, fn(any entry) any { integers.residue(entry, p) })
}

fn matrix_mul_mod(list a, list b, integer p) list {
   "The matrix product modulo `p`."
   matrix_mod(matrix_mul(a, b), p)
}

fn matrix_pow_mod(list m, integer e, integer p) list {
   "A square matrix to the power `e`, modulo `p`."
   matrix_mod(_power(m, e, fn(list a, list b) list { matrix_mul_mod(a, b, p) }), p)
}

@method(list, name = trace)
fn matrix_trace(list m) number {
   "The sum of the diagonal of a square matrix."
   _require_square("matrix_trace", m)
   sum(range(m[0]).map(fn(int i) any { m[2][i][i] }))
}

@method(list, name = det)
fn matrix_det(list m) number {
   "The determinant of a square matrix."
   _require_square("matrix_det", m)
   def [rank, minor] = _eliminate(m)
   rank == m[0] ? minor : 0
}

@method(list, name = rank)
fn matrix_rank(list m) int {
   "The number of independent rows. With float entries, rounding can raise it."
   _eliminate(m)[0]
}

;; The rank and the last pivot, signed, by the elimination of Bareiss, whose divisions are exact.
fn _eliminate(list m) list {
   def bool has_floats = flatten(m[2]).count_if(is_float) > 0
   def list<list> rows = _mapped(m, fn(any entry) any { has_floats ? f64(entry) : entry })[2]
   mut int rank = 0
   mut int sign = 1
   mut any divisor = 1
   for column in range(m[1]) {
      if rank == rows.len { break }
      mut int best = rank
      for r in range(rank + 1, rows.len) {
         if abs(rows[r][column]) > abs(rows[best][column]) { best = r }
      }
      def list pivot = rows[best]
      if pivot[column] == 0 { continue }
      if best != rank { sign = -sign }
      swap(rows, rank, best)
      rank += 1
      for row in rows[rank:] {
         for c in range(column + 1, row.len) {
            row[c] = (row[c] * pivot[column] - row[column] * pivot[c]) / divisor
         }
      }
      divisor = pivot[column]
   }
   [rank, divisor * sign]
}

;; 4 by 4 transforms: flat lists of 16 floats, row by row.

fn mat4_zero() list {
   "Sixteen zeros."
   [0.0] * 16
}

fn mat4_identity() list {
   "The identity transform."
   range(16).map(fn(int at) f64 { at % 5 == 0 ? 1.0 : 0.0 })
}

fn _is_in_mat4(int r, int c) bool { rt.less_unsigned(r, 4) && rt.less_unsigned(c, 4) }

fn mat4_get(list m, int r, int c, f64 default = 0.0) f64 {
   "The entry in row `r` and column `c`, or `default` if there is none."
   _is_in_mat4(r, c) ? m[r * 4 + c] : default
}

fn mat4_set(list m, int r, int c, f64 v) list {
   "Writes an entry, if there is such a place, and returns the list."
   _is_in_mat4(r, c) ? m.put(r * 4 + c, v) : m
}
