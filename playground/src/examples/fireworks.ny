;; An animation in the terminal. Space sends up another rocket, and Escape ends the show.
use std.core
use std.core.term
use std.math as math
use std.math.random
use std.os.time

def GRAVITY = 0.012
def SPARK_FRAMES = 48
;; From a spark that has just been lit to one that is going out.
def GLYPHS = "@*+:."
;; Numbers in the palette of 256 colours.
def COLOURS = [196, 208, 226, 46, 51, 75, 201]

struct Spark { f64 x, f64 y, f64 dx, f64 dy, int colour, int age, bool is_rocket }

fn rocket(int width, int height) Spark {
   def climb = float(height) * uniform(0.5, 0.85)
   def speed = sqrt(2.0 * GRAVITY * climb)
   def x = float(width) * uniform(0.15, 0.85)
   Spark(x, float(height), uniform(-0.1, 0.1), -speed, choice(COLOURS), 0, true)
}

fn burst(Spark shell, list<Spark> sparks) {
   for _ in 1..70 {
      def angle = uniform(0.0, 2.0 * math.PI)
      def speed = uniform(0.1, 0.45)
      ;; A cell is about twice as tall as it is wide.
      def dx = 2.0 * speed * math.cos(angle)
      def dy = speed * math.sin(angle)
      sparks.append(Spark(shell.x, shell.y, dx, dy, shell.colour, randint(0, 12), false))
   }
}

fn advance(list<Spark> sparks) list<Spark> {
   def list<Spark> next = []
   for spark in sparks {
      spark.x += spark.dx
      spark.y += spark.dy
      spark.dy += GRAVITY
      if spark.is_rocket {
         if spark.dy < 0.0 { next.append(spark) } else { burst(spark, next) }
      } else {
         spark.dx *= 0.95
         spark.dy *= 0.95
         spark.age += 1
         if spark.age < SPARK_FRAMES { next.append(spark) }
      }
   }
   next
}

fn draw(list<Spark> sparks, int width, int height, str caption) {
   def sky = canvas(width, height)
   for spark in sparks {
      def glyph = spark.is_rocket ? "|" : GLYPHS[spark.age * GLYPHS.len / SPARK_FRAMES]
      canvas_set(sky, int(spark.x), int(spark.y), glyph, spark.colour, spark.age < 20)
   }
   for at in range(caption.len) { canvas_set(sky, at, height - 1, caption[at], 8) }
   canvas_refresh(sky)
}

fn show() int {
   tui_begin()
   defer { tui_end() }
   mut list<Spark> sparks = []
   mut rockets = 0
   mut frame = 0
   while true {
      def size = get_terminal_size()
      def key = poll_key()
      if is_quit_key(key) { break }
      if key == ord(" ") || frame % 14 == 0 {
         sparks.append(rocket(size[0], size[1]))
         rockets += 1
      }
      sparks = advance(sparks)
      draw(sparks, size[0], size[1], f"Rockets: {rockets}  Space: more  Esc: end")
      frame += 1
      msleep(10)
   }
   rockets
}

print(f"Rockets sent up: {show()}")
