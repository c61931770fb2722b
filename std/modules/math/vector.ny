;; Vectors of two to four numbers, which stay ints or floats as given. The functions also take
;; lists, and then give lists. Two lengths meet at the shorter, and division is float division.
;;
;; `+`, `-` and `/` between vectors work on each component, and `*` is the dot product. `v * s`,
;; `s * v` and `v / s` scale a vector.

;; A vector of two numbers.
struct vec2 { number x = 0, number y = 0 }
;; A vector of three numbers.
struct vec3 { number x = 0, number y = 0, number z = 0 }
;; A vector of four numbers.
struct vec4 { number x = 0, number y = 0, number z = 0, number w = 0 }

impl vec2, vec3, vec4 {
   fn add(self a, any b) any {
      "The sum."
      v_add(a, b)
   }

   fn sub(self a, any b) any {
      "The difference."
      v_sub(a, b)
   }

   fn dot(self a, any b) number {
      "The dot product."
      _dot(a, b)
   }

   fn divs(self v, number s) self {
      "Each component over `s`."
      _divide(v, s)
   }

   fn _over(self a, self b) self { hadamard_div(a, b) }

   operator + self: self = _plus
   operator - self: self = _minus
   operator * self: number = _times
   operator / self: self = _over
   operator * number: self = scale
   operator / number: self = divs
}

;; The operations of inner loops are spelled out, so that they make no lists.
impl vec2 {
   fn _plus(self a, self b) self { vec2(a.x + b.x, a.y + b.y) }
   fn _minus(self a, self b) self { vec2(a.x - b.x, a.y - b.y) }
   fn _times(self a, self b) number { a.x * b.x + a.y * b.y }
   fn scale(self v, number s) self {
      "Each component times `s`."
      vec2(v.x * s, v.y * s)
   }
}

impl vec3 {
   fn _plus(self a, self b) self { vec3(a.x + b.x, a.y + b.y, a.z + b.z) }
   fn _minus(self a, self b) self { vec3(a.x - b.x, a.y - b.y, a.z - b.z) }
   fn _times(self a, self b) number { a.x * b.x + a.y * b.y + a.z * b.z }
   fn scale(self v, number s) self {
      "Each component times `s`."
      vec3(v.x * s, v.y * s, v.z * s)
   }
}

impl vec4 {
   fn _plus(self a, self b) self { vec4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w) }
   fn _minus(self a, self b) self { vec4(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w) }
   fn _times(self a, self b) number { a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w }
   fn scale(self v, number s) self {
      "Each component times `s`."
      vec4(v.x * s, v.y * s, v.z * s, v.w * s)
   }
}

fn _number_times(number s, any v) any { v.scale(s) }

operator number * vec2: vec2 = _number_times
operator number * vec3: vec3 = _number_times
operator number * vec4: vec4 = _number_times

fn _components(any v) list {
   if is_list(v) { return v }
   match type(v) {
      "vec2" -> [v.x, v.y]
      "vec3" -> [v.x, v.y, v.z]
      "vec4" -> [v.x, v.y, v.z, v.w]
      _ -> rt.wrong_kind("a vector function", "a vector or a list", v)
   }
}

;; A list if `model` is one or there are too few components, and otherwise a vector.
fn _shaped_like(any model, list parts) any {
   if is_list(model) { return parts }
   match parts.len {
      2 -> vec2(parts[0], parts[1])
      3 -> vec3(parts[0], parts[1], parts[2])
      4 -> vec4(parts[0], parts[1], parts[2], parts[3])
      _ -> parts
   }
}

fn _pairwise(any a, any b, fnptr combine) list {
   def list left = _components(a)
   def list right = _components(b)
   def list parts = []
   for index in range(min(left.len, right.len)) { parts.append(combine(left[index], right[index])) }
   parts
}

fn _dot(any a, any b) number { sum(_pairwise(a, b, mul)) }

fn _scale(any v, number s) any {
   _shaped_like(v, _components(v).map(fn(number part) number { part * s }))
}

fn _divide(any v, f64 s) any {
   _shaped_like(v, _components(v).map(fn(f64 part) f64 { part / s }))
}

fn Vector2(any x = 0, number y = 0) vec2 {
   "A `vec2` of two numbers, or of one list or vector, cut or padded with 0."
   is_vector(x) ? vec2(at(x, 0), at(x, 1)) : vec2(x, y)
}

fn Vector3(any x = 0, number y = 0, number z = 0) vec3 {
   "A `vec3` of three numbers, or of one list or vector, cut or padded with 0."
   is_vector(x) ? vec3(at(x, 0), at(x, 1), at(x, 2)) : vec3(x, y, z)
}

fn Vector4(any x = 0, number y = 0, number z = 0, number w = 0) vec4 {
   "A `vec4` of four numbers, or of one list or vector, cut or padded with 0."
   is_vector(x) ? vec4(at(x, 0), at(x, 1), at(x, 2), at(x, 3)) : vec4(x, y, z, w)
}

fn dim(any v) int {
   "The number of components."
   _components(v).len
}

fn at(any v, int i, any default = 0) any {
   "Component `i`, or `default` if there is none."
   _components(v).get(i, default)
}

fn is_vector(any x) bool {
   "Whether `x` is a vector or a list."
   is_list(x) || ["vec2", "vec3", "vec4"].contains(type(x))
}

fn is_vec2(any x) bool {
   "Whether `x` is a vector or a list of two components."
   is_vector(x) && dim(x) == 2
}

fn is_vec3(any x) bool {
   "Whether `x` is a vector or a list of three components."
   is_vector(x) && dim(x) == 3
}

fn is_vec4(any x) bool {
   "Whether `x` is a vector or a list of four components."
   is_vector(x) && dim(x) == 4
}

fn type_name(any v) str {
   "`vec2`, `vec3` or `vec4` for a vector or a list of that length, and otherwise `type(v)`."
   is_vector(v) && dim(v) >= 2 && dim(v) <= 4 ? f"vec{dim(v)}" : type(v)
}

fn runtime_type(any v) str {
   "The same as `type_name`."
   type_name(v)
}

fn v_add(any a, any b) any {
   "The sum."
   _shaped_like(a, _pairwise(a, b, fn(number x, number y) number { x + y }))
}

fn v_sub(any a, any b) any {
   "The difference."
   _shaped_like(a, _pairwise(a, b, fn(number x, number y) number { x - y }))
}

fn hadamard(any a, any b) any {
   "The product of each pair of components."
   _shaped_like(a, _pairwise(a, b, mul))
}

fn hadamard_div(any a, any b) any {
   "The quotient of each pair of components."
   _shaped_like(a, _pairwise(a, b, fn(f64 x, f64 y) f64 { x / y }))
}

@method(list)
@like(v)
fn scale(any v, number s) any {
   "Each component times `s`."
   _scale(v, s)
}

@method(list)
@like(v)
fn divs(any v, f64 s) any {
   "Each component over `s`."
   _divide(v, s)
}

@method(list)
fn dot(any a, any b) number {
   "The dot product."
   _dot(a, b)
}

fn len2(any v) number {
   "The square of the magnitude."
   _dot(v, v)
}

fn magnitude(any v) f64 {
   "The length."
   sqrt(len2(v))
}

fn cross3(any a, any b) any {
   "The cross product; zero if either has fewer than three components."
   if dim(a) < 3 || dim(b) < 3 { return _shaped_like(a, [0, 0, 0]) }
   def [ax, ay, az] = _components(a)
   def [bx, by, bz] = _components(b)
   _shaped_like(a, [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])
}

@like(v)
fn normalize(any v) any {
   "The vector of length 1 in the same direction. A zero vector stays zero."
   def f64 length = magnitude(v)
   _divide(v, length == 0.0 ? 1.0 : length)
}

fn lerp(any a, any b, number t) any {
   "`a + (b - a) * t`."
   _shaped_like(a, _pairwise(a, b, fn(number x, number y) number { x + (y - x) * t }))
}

fn op(str name, any a, any b) any {
   "Applies the operator `+`, `-`, `*` or `/`, to lists as to vectors."
   match name {
      "+" -> v_add(a, b)
      "-" -> v_sub(a, b)
      "*" if !is_vector(a) -> _scale(b, a)
      "*" -> is_vector(b) ? _dot(a, b) : _scale(a, b)
      "/" -> is_vector(b) ? hadamard_div(a, b) : _divide(a, b)
      _ -> panic(f"op expects +, -, * or /, got {repr(name)}")
   }
}
