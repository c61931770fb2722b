;; Ray-traces spheres over a chequered floor into text. Typed floats, and operators on a struct.
use std.core
use std.math as math

def int COLUMNS = 72
def int ROWS = 26
def int BOUNCES = 2
def f64 EPSILON = 0.0001
def str SHADES = " .:-=+*#%@"

struct Vec { f64 x, f64 y, f64 z }

impl Vec {
   fn plus(self a, self b) self { Vec(a.x + b.x, a.y + b.y, a.z + b.z) }
   fn minus(self a, self b) self { Vec(a.x - b.x, a.y - b.y, a.z - b.z) }
   fn scaled(self v, f64 k) self { Vec(v.x * k, v.y * k, v.z * k) }
   fn dot(self a, self b) f64 { a.x * b.x + a.y * b.y + a.z * b.z }
   fn unit(self v) self { v * (1.0 / sqrt(v.dot(v))) }
   fn mirrored(self v, self normal) self { v - normal * (2.0 * v.dot(normal)) }

   operator + self: self = plus
   operator - self: self = minus
   operator * f64: self = scaled
}

struct Ray {
   Vec origin
   Vec direction
   fn at(self ray, f64 distance) Vec { ray.origin + ray.direction * distance }
}

enum Shape {
   Sphere(Vec centre, f64 radius, f64 mirror),
   Floor(f64 height),
}

struct Hit { Shape shape, f64 distance }

def Vec TO_LIGHT = Vec(-0.6, 1.0, -0.5).unit()
def list<Shape> SCENE = [
   Sphere(Vec(-1.1, 0.0, 4.0), 1.0, 0.1),
   Sphere(Vec(1.3, 0.2, 4.8), 1.2, 0.6),
   Sphere(Vec(0.2, -0.7, 2.9), 0.3, 0.0),
   Floor(-1.0),
]

impl Shape {
   ;; How far along the ray the shape is; not positive if the ray misses it.
   fn distance(self shape, Ray ray) f64 {
      match shape {
         Sphere(centre, radius, _) -> {
            def Vec offset = centre - ray.origin
            def f64 along = offset.dot(ray.direction)
            def f64 depth = radius * radius - offset.dot(offset) + along * along
            depth < 0.0 ? -1.0 : along - sqrt(depth)
         }
         Floor(height) -> ray.direction.y < 0.0 ? (height - ray.origin.y) / ray.direction.y : -1.0
      }
   }

   fn normal(self shape, Vec point) Vec {
      match shape {
         Sphere(centre, _, _) -> (point - centre).unit()
         Floor(_) -> Vec(0, 1, 0)
      }
   }

   fn paint(self shape, Vec point) f64 {
      match shape {
         Sphere(_, _, _) -> 1.0
         Floor(_) -> int(math.floor(point.x) + math.floor(point.z)) % 2 == 0 ? 0.7 : 0.25
      }
   }

   fn mirror(self shape) f64 {
      match shape {
         Sphere(_, _, share) -> share
         Floor(_) -> 0.0
      }
   }
}

fn nearest(Ray ray) ?Hit {
   mut ?Hit best = nil
   for shape in SCENE {
      def f64 distance = shape.distance(ray)
      if distance > EPSILON && (best == nil || distance < best.distance) {
         best = Hit(shape, distance)
      }
   }
   best
}

fn brightness(Ray ray, int bounces) f64 {
   def ?Hit hit = nearest(ray)
   if hit == nil { return 0.0 }
   def Vec point = ray.at(hit.distance)
   def Vec normal = hit.shape.normal(point)
   def bool in_shadow = nearest(Ray(point, TO_LIGHT)) != nil
   def f64 light = in_shadow ? 0.0 : max(normal.dot(TO_LIGHT), 0.0)
   def f64 haze = math.exp(-hit.distance / 30.0)
   def f64 matte = hit.shape.paint(point) * (0.2 + 0.9 * light) * haze
   if bounces == 0 || hit.shape.mirror() == 0.0 { return matte }
   def f64 reflected = brightness(Ray(point, ray.direction.mirrored(normal)), bounces - 1)
   math.lerp(matte, reflected, hit.shape.mirror())
}

fn main() {
   for row in range(ROWS) {
      mut str line = ""
      for column in range(COLUMNS) {
         ;; A character is about twice as tall as it is wide.
         def f64 x = (column + 0.5 - COLUMNS / 2) / 56.0
         def f64 y = (ROWS / 2 - row - 3.5) / 28.0
         def f64 level = brightness(Ray(Vec(0, 0, 0), Vec(x, y, 1).unit()), BOUNCES)
         line += SHADES[math.clamp(int(level * SHADES.len), 0, SHADES.len - 1)]
      }
      print(f"|{line}|")
   }
}
