;; Complex numbers and vectors, typed and held as `any`.
use std.math.complex as cx
use std.math.vector as vec
use "./lib/checks.ny"

def cx.complex z = cx.complex(3, 4)
def cx.c64 i = cx.c64(im = 1)
shows([cx.Complex(), cx.c128(1, -0.0), z.conj, type(z), cx.is_complex(z), cx.is_complex(1)],
   '[0+0i, 1+0i, 3-4i, "complex", true, false]')
shows([cx.real, cx.re, cx.imag, cx.im, cx.abs2, cx.conj].map(fn(f) { f(z) }),
   "[3, 3, 4, 4, 25, 3-4i]")
shows([z.re, z.im(), z.real(), opaque(z).imag], "[3, 4, 3, 4]")
shows([cx.add, cx.sub, cx.mul, cx.div, cx.same, cx.different].map(fn(f) { f(z, i) }),
   "[3+5i, 3+3i, -4+3i, 4-3i, false, true]")
shows([opaque(i) * opaque(i), cx.complex(1e300, 1e300) / cx.complex(1e300, 1e300)], "[-1+0i, 1+0i]")
fails("division by zero", fn() { z / cx.complex() })

def vec3 a = vec3(1, 2, 2)
shows([vec2(y = 1), vec4(), Vector2(a), Vector3([1]), Vector4(1, 2.5)],
   "[vec2(0, 1), vec4(0, 0, 0, 0), vec2(1, 2), vec3(1, 0, 0), vec4(1, 2.5, 0, 0)]")
shows([a + a, a - a, a * a, a / a], "[vec3(2, 4, 4), vec3(0, 0, 0), 9, vec3(1, 1, 1)]")
shows([a * 2, 2 * a, a / 2], "[vec3(2, 4, 4), vec3(2, 4, 4), vec3(0.5, 1, 1)]")
shows([0.5 * vec2(2, 4), 2 * vec4(1), opaque(a) * 0.5, opaque(a) + opaque(a) == a.scale(2)],
   "[vec2(1, 2), vec4(2, 0, 0, 0), vec3(0.5, 1, 1), true]")
shows([vec.v_add, vec.v_sub, vec.hadamard, vec.hadamard_div, vec.dot,
   vec.cross3].map(fn(f) { f(a, [2, 4]) }),
   "[vec2(3, 6), vec2(-1, -2), vec2(2, 8), vec2(0.5, 0.5), 10, vec3(0, 0, 0)]")
shows([vec.dim, vec.len2, vec.magnitude, vec.normalize, vec.type_name,
   vec.runtime_type].map(fn(f) { f([3, 4]) }),
   '[2, 25, 5, [0.6, 0.8], "vec2", "vec2"]')
shows([vec.is_vector, vec.is_vec2, vec.is_vec3, vec.is_vec4].map(fn(f) { f(a) }),
   "[true, false, true, false]")
shows([vec.at(a, 9), vec.scale([1], 3), vec.divs([1], 2), vec.lerp([0], [4], 0.25)],
   "[0, [3], [0.5], [1]]")
shows([vec.op("*", 2, [1]), vec.op("/", [1], 4), vec.op("-", [1], [1])], "[[2], [0.25], [0]]")
fails("op expects", fn() { vec.op("%", a, a) })
fails("a vector or a list", fn() { vec.dim(5) })
shows([[1, 2].dot([3, 4]), [1, 2].scale(2), [1, 2].divs(2)], "[11, [2, 4], [0.5, 1]]")
finish()
