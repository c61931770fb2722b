;; A game in a window. The arrow keys move the paddle, Space serves, and Escape quits.
use std.core
use std.math as math
use std.os.ui.render
use std.os.ui.window

def WIDTH = 480.0
def HEIGHT = 480.0
def PADDLE_WIDTH = 80.0
def PADDLE_TOP = 440.0
def PADDLE_SPEED = 460.0
def RADIUS = 6.0
def BRICK_WIDTH = 46.0
def BRICK_HEIGHT = 20.0
;; The ball moves in steps this short, in seconds, so that it never skips over a brick.
def STEP = 0.004

def NIGHT = [0.09, 0.09, 0.15, 1.0]
def ROW_COLOURS = [
   [1.0, 0.42, 0.48, 1.0], [1.0, 0.64, 0.36, 1.0], [0.95, 0.82, 0.38, 1.0],
   [0.44, 0.86, 0.55, 1.0], [0.45, 0.65, 1.0, 1.0], [0.81, 0.57, 1.0, 1.0],
]

struct Brick { f64 x, f64 y, list colour }
struct Ball { f64 x, f64 y, f64 dx, f64 dy }

mut list<Brick> bricks = []
mut paddle = WIDTH / 2.0
def ball = Ball(0.0, 0.0, 0.0, 0.0)
mut is_served = false
mut lives = 0
mut score = 0

fn new_game() {
   bricks = []
   for row in range(ROW_COLOURS.len) {
      for column in range(10) {
         def x = 10.0 + float(column) * BRICK_WIDTH
         bricks.append(Brick(x, 70.0 + float(row) * BRICK_HEIGHT, ROW_COLOURS[row]))
      }
   }
   lives = 3
   score = 0
}

fn is_over() bool { lives == 0 || bricks.len == 0 }

;; Sends the ball up, at an angle from the vertical. It gets faster as the score grows.
fn launch(f64 angle) {
   def speed = 320.0 + float(score) * 0.3
   ball.dx = speed * math.sin(angle)
   ball.dy = -speed * math.cos(angle)
}

fn touches(Brick brick) bool {
   def across = ball.x + RADIUS > brick.x && ball.x - RADIUS < brick.x + BRICK_WIDTH
   across && ball.y + RADIUS > brick.y && ball.y - RADIUS < brick.y + BRICK_HEIGHT
}

fn break_bricks() bool {
   def before = bricks.len
   bricks = bricks.filter(fn(brick) { !touches(brick) })
   score += 10 * (before - bricks.len)
   bricks.len < before
}

fn move_ball(f64 seconds) {
   ball.x += ball.dx * seconds
   if break_bricks() { ball.dx = -ball.dx }
   ball.y += ball.dy * seconds
   if break_bricks() { ball.dy = -ball.dy }

   if ball.x < RADIUS { ball.dx = abs(ball.dx) }
   if ball.x > WIDTH - RADIUS { ball.dx = -abs(ball.dx) }
   if ball.y < RADIUS { ball.dy = abs(ball.dy) }

   def offset = (ball.x - paddle) / (PADDLE_WIDTH / 2.0 + RADIUS)
   if abs(ball.y - PADDLE_TOP) < RADIUS && abs(offset) < 1.0 { launch(offset) }
   if ball.y > HEIGHT + RADIUS { lives -= 1 }
   is_served = ball.y <= HEIGHT + RADIUS && !is_over()
}

fn update(f64 seconds) {
   if key_down(KEY_LEFT) || key_down(KEY_A) { paddle -= PADDLE_SPEED * seconds }
   if key_down(KEY_RIGHT) || key_down(KEY_D) { paddle += PADDLE_SPEED * seconds }
   paddle = max(PADDLE_WIDTH / 2.0, min(paddle, WIDTH - PADDLE_WIDTH / 2.0))

   mut left = seconds
   while is_served && left > 0.0 {
      move_ball(min(left, STEP))
      left -= STEP
   }
   if is_served { return }

   ball.x = paddle
   ball.y = PADDLE_TOP - RADIUS - 1.0
   if key_pressed(KEY_SPACE) {
      if is_over() { new_game() }
      launch(0.3)
      is_served = true
   }
}

fn draw() {
   begin_frame_clear(NIGHT)
   for brick in bricks {
      draw_rect(brick.x + 1.5, brick.y + 1.5, BRICK_WIDTH - 3.0, BRICK_HEIGHT - 3.0, brick.colour)
   }
   draw_rect(paddle - PADDLE_WIDTH / 2.0, PADDLE_TOP, PADDLE_WIDTH, 10.0, WHITE)
   draw_circle(ball.x, ball.y, RADIUS, ORANGE)
   draw_text(0, f"Score {score}", 12.0, 14.0)
   for life in range(lives) { draw_circle(WIDTH - 18.0 - float(life) * 18.0, 21.0, RADIUS, ORANGE) }
   if !is_served {
      def verdict = bricks.len == 0 ? "You win!" : (lives == 0 ? "Game over." : "← → to move.")
      draw_text(0, f"{verdict} Space to serve.", 110.0, 300.0)
   }
   end_frame()
}

init_window(WIDTH, HEIGHT, "Bricks")
new_game()
while !window_should_close() && !key_pressed(KEY_ESCAPE) {
   ;; After a pause, the ball goes on from where it was.
   update(min(get_frame_time(), 0.05))
   draw()
}
close_window()
print(f"Score: {score}")
