;; Arc tangent, sine and cosine, each as the angle of a point.

fn float_atan(f64 x) f64 { float_atan2(x, 1.0) }

fn float_atan2(f64 y, f64 x) f64 {
   if float_is_nan(x) || float_is_nan(y) { return NAN }
   with_sign_of(angle_of(x, 0.0, float_abs(y), 0.0), y)
}

fn float_asin(f64 x) f64 {
   if !(float_abs(x) <= 1.0) { return NAN }
   def f64 cosine = other_leg(x)
   with_sign_of(angle_of(cosine, result_rest, float_abs(x), 0.0), x)
}

fn float_acos(f64 x) f64 {
   if !(float_abs(x) <= 1.0) { return NAN }
   def f64 sine = other_leg(x)
   angle_of(x, 0.0, sine, result_rest)
}

;; The root of 1 - x^2, and its rest.
fn other_leg(f64 x) f64 {
   def f64 square = extended_product(1.0 - x, sum_error(1.0, -x), 1.0 + x, sum_error(1.0, x))
   if square == 0.0 { return 0.0 }
   def f64 root = float_sqrt(square)
   def f64 left = square - root * root - product_error(root, root) + result_rest
   extended_sum(root, float_quotient(left, 2.0 * root))
}

;; From 0 to pi. `y` is not negative, and a negative `x` has no rest.
fn angle_of(f64 x, f64 x_rest, f64 y, f64 y_rest) f64 {
   def f64 run = float_abs(x)
   def bool steep = y > run
   def f64 slope = steep ? slope_of(run, x_rest, y, y_rest) : slope_of(y, y_rest, run, x_rest)
   def f64 angle = extended_atan(slope, result_rest)
   def f64 turns = steep ? 1.0 : (float_is_negative(x) ? 2.0 : 0.0)
   def f64 sign = steep == float_is_negative(x) ? 1.0 : -1.0
   def f64 rest = sign * result_rest + turns * HALF_PI_REST
   turns * HALF_PI + sign * angle + (sum_error(turns * HALF_PI, sign * angle) + rest)
}

;; `rise` is at most `run`, and neither is negative.
fn slope_of(f64 rise, f64 rise_rest, f64 run, f64 run_rest) f64 {
   ;; Near the ends of the range the rest cannot be computed.
   if rise > 1e-290 && run < 1e300 { return extended_quotient(rise, rise_rest, run, run_rest) }
   result_rest = 0.0
   if rise == run { return rise == 0.0 ? 0.0 : 1.0 }
   float_quotient(rise, run)
}

;; For `t` from 0 to 1, whose nearest quarter is c: atan t = atan c + atan((t - c) / (1 + t * c)).
fn extended_atan(f64 t, f64 t_rest) f64 {
   def int quarters = i64(float_round(t * 4.0))
   def f64 c = f64(quarters) * 0.25
   def f64 product = extended_product(t, t_rest, c, 0.0)
   def f64 divisor_rest = result_rest + sum_error(1.0, product)
   def f64 u = extended_quotient(t - c, t_rest, 1.0 + product, divisor_rest)
   def f64 higher_terms = result_rest + u * u * u * atan_series(u * u)
   def f64 known = atan_of_quarters(quarters)
   extended_sum(known + u, sum_error(known, u) + (result_rest + higher_terms))
}

fn atan_of_quarters(int quarters) f64 {
   if quarters == 1 { return extended_sum(0.24497866312686414, 1.0698755618734451e-17) }
   if quarters == 2 { return extended_sum(0.4636476090008061, 2.2698777452961687e-17) }
   if quarters == 3 { return extended_sum(0.6435011087932844, 1.5834785051444286e-17) }
   quarters == 4 ? extended_sum(0.5 * HALF_PI, 0.5 * HALF_PI_REST) : extended_sum(0.0, 0.0)
}

;; (atan u - u) / u^3, where `z` is u^2 and at most 1/64.
@inline
fn atan_series(f64 z) f64 {
   mut f64 sum = -1.0 / 19.0
   sum = sum * z + 1.0 / 17.0
   sum = sum * z - 1.0 / 15.0
   sum = sum * z + 1.0 / 13.0
   sum = sum * z - 1.0 / 11.0
   sum = sum * z + 1.0 / 9.0
   sum = sum * z - 1.0 / 7.0
   sum = sum * z + 1.0 / 5.0
   sum * z - 1.0 / 3.0
}
