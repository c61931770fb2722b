;; Matrices, averages and raw arrays.
use std.core.tbuf
use std.math.matrix
use std.math.stat
use "./lib/checks.ny"

shows([Matrix([]), Matrix([]).det, matrix_zero(0, 2).transpose, matrix_pow(Matrix([[5]]), 0)],
   "[[0, 0, []], 1, [2, 0, [[], []]], [1, 1, [[1]]]]")
shows([Matrix([[0, 1], [1, 0]]).det, Matrix([[1, 0.5], [3, 2]]).det, Matrix([[1, 2], [2, 4]]).det],
   "[-1, 0.5, 0]")
shows(matrix_diagonal([10 ^ 10] * 3).det, "1000000000000000000000000000000")
shows([Matrix([[0, 1, 2], [0, 2, 4], [0, 0, 1]]).rank, matrix_pow_mod(matrix_identity(1), 0, 1)],
   "[2, [1, 1, [[0]]]]")
fails("do not fit", fn() { matrix_add(matrix_one(1, 2), matrix_one(2, 1)) })
fails("out of range", fn() { mat_set(matrix_one(1, 1), -1, 0, 0) })
fails("negative", fn() { matrix_pow(matrix_one(1, 1), -1) })
fails("cannot be", fn() { mat_new(-1, 1, 0) })
shows(mat4_set(mat4_zero(), 0, 4, 1) == mat4_zero(), "true")

shows([mean(1..2), median((3, 1, 2)), median(range(0))], "[1.5, 2, 0]")

def cells = i32buf_new(2)
i32buf_store(cells, 1, -2.9)
shows([i32buf_load(cells, 0), i32buf_load(cells, 1), tbuf_len(u8buf_new(-1))], "[0, -2, 0]")
fails("out of memory", fn() { f64buf_new(1 << 61) })
finish()
