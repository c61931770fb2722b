;; Particles that fall, bounce and orbit. Each step makes many small vectors, and keeps two.
use std.core

def int PARTICLES = 500
def int STEPS = 24000
def f64 TICK = 0.01

struct Vec { f64 x, f64 y, f64 z }

impl Vec {
   fn plus(self a, self b) self { Vec(a.x + b.x, a.y + b.y, a.z + b.z) }
   fn minus(self a, self b) self { Vec(a.x - b.x, a.y - b.y, a.z - b.z) }
   fn times(self a, f64 k) self { Vec(a.x * k, a.y * k, a.z * k) }
   fn dot(self a, self b) f64 { a.x * b.x + a.y * b.y + a.z * b.z }
   fn cross(self a, self b) self {
      Vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
   }
   operator + self: self = plus
   operator - self: self = minus
   operator * f64: self = times
}

struct Particle { Vec position, Vec velocity, int bounces }

mut int seed = 20240229

fn random_unit() f64 {
   seed = seed * 48271 % 2147483647
   f64(seed % 2001) / 1000.0 - 1.0
}

fn random_vec() Vec {
   def f64 x = random_unit()
   def f64 y = random_unit()
   Vec(x, y, random_unit())
}

fn advance(Particle particle, Vec centre) {
   def Vec offset = centre - particle.position
   def Vec pull = offset * (1.0 / (offset.dot(offset) + 0.5))
   def Vec swirl = particle.velocity.cross(Vec(0.0, 0.3, 0.1))
   def Vec velocity = particle.velocity + (pull + swirl + Vec(0.0, -1.0, 0.0)) * TICK
   def Vec position = particle.position + velocity * TICK
   def Vec floor = Vec(0.0, 0.8, 0.6)
   if position.dot(floor) < -1.0 && velocity.dot(floor) < 0.0 {
      particle.velocity = velocity - floor * (2.0 * velocity.dot(floor))
      particle.bounces += 1
   } else {
      particle.velocity = velocity
      particle.position = position
   }
}

fn main() {
   def list<Particle> particles = []
   for _ in range(PARTICLES) {
      def Vec position = random_vec()
      particles.append(Particle(position, random_vec(), 0))
   }
   for step in range(STEPS) {
      def Vec centre = Vec(f64(step % 100) * 0.01, 1.0, 0.0)
      for particle in particles { advance(particle, centre) }
   }
   mut int bounces = 0
   mut f64 energy = 0.0
   for particle in particles {
      bounces += particle.bounces
      energy += particle.velocity.dot(particle.velocity)
   }
   print(bounces)
   print(int(energy * 1000000.0))
}
