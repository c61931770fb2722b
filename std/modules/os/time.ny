;; Clocks, timers and sleeping.

use std.os.time (time as now, time as unix, format_time as format, Timer as timer)
use std.os.time (ticks as monotonic_ns, ticks as Instant, ticks as instant)
use std.internal.handles as handles

def int _MILLISECOND = 1_000_000
def int _SECOND = 1_000_000_000
def int _SECONDS_A_DAY = 86_400
;; The calendar repeats every 400 years, which have this many days.
def int _DAYS_A_CYCLE = 146_097

fn time() int {
   "The seconds since the start of 1970."
   rt.host_clock_wall() / _SECOND
}

fn now_ms() int {
   "The milliseconds since the start of 1970."
   rt.host_clock_wall() / _MILLISECOND
}

fn ticks() int {
   "Nanoseconds since an arbitrary moment, on a clock that never goes back."
   rt.host_clock_monotonic()
}

fn since_ns(int start) int {
   "The nanoseconds since `ticks()` was `start`."
   ticks() - start
}

fn since_ms(int start) int {
   "The whole milliseconds since `ticks()` was `start`."
   since_ns(start) / _MILLISECOND
}

fn sleep(f64 seconds) {
   "Blocks for that many seconds."
   rt.host_sleep(i64(seconds * _SECOND))
}

fn msleep(f64 ms) {
   "Blocks for that many milliseconds."
   rt.host_sleep(i64(ms * _MILLISECOND))
}

fn Timer() handles.timer {
   "A timer that starts now."
   handles.timer(ticks())
}

fn reset(handles.timer t) handles.timer {
   "Starts the timer again and returns it."
   t._start = ticks()
   t
}

fn timer_start(handles.timer t) int {
   "What `ticks()` was when the timer started."
   t._start
}

fn elapsed_ns(handles.timer t) int {
   "The nanoseconds since the timer started."
   since_ns(t._start)
}

fn elapsed_ms(handles.timer t) int {
   "The whole milliseconds since the timer started."
   since_ms(t._start)
}

fn elapsed_sec(handles.timer t) int {
   "The whole seconds since the timer started."
   since_ns(t._start) / _SECOND
}

fn format_time(int seconds) str {
   "Seconds since 1970 as `YYYY-MM-DD HH:MM:SS`, in UTC. A negative number counts as 0."
   def int moment = max(seconds, 0)
   def int clock = moment % _SECONDS_A_DAY
   def str time_of_day = f"{_two(clock / 3600)}:{_two(clock / 60 % 60)}:{_two(clock % 60)}"
   f"{_date(moment / _SECONDS_A_DAY)} {time_of_day}"
}

fn _two(int n) str { n < 10 ? f"0{n}" : f"{n}" }

fn _date(int days) str {
   mut int year = 1970 + days / _DAYS_A_CYCLE * 400
   mut int month = 1
   mut int day = days % _DAYS_A_CYCLE
   while day >= _days_in(year, month) {
      day -= _days_in(year, month)
      year += month / 12
      month = month % 12 + 1
   }
   f"{year}-{_two(month)}-{_two(day + 1)}"
}

fn _days_in(int year, int month) int {
   match month {
      2 -> year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28
      4, 6, 9, 11 -> 30
      _ -> 31
   }
}
