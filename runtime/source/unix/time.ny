;; Clocks and entropy.

extern "libc" {
   fn c_clock_gettime(i32 clock, ptr time) i32 as "clock_gettime"
   fn c_getentropy(ptr data, int size) i32 as "getentropy"
   fn c_nanosleep(ptr time, ptr left) i32 as "nanosleep"
}

def int CLOCK_REALTIME = 0
def int SECOND = 1000000000

fn system_clock_wall() int { read_clock(CLOCK_REALTIME) }

fn system_clock_monotonic() int { read_clock(CLOCK_MONOTONIC) }

@noinline
fn read_clock(int clock) int {
   def ptr time = frame_bytes(16)
   c_clock_gettime(clock, time)
   peek64(time) * SECOND + peek64(time + 8)
}

fn pass_time(int nanoseconds) {
   def ptr left = frame_bytes(16)
   poke64(left, quotient(nanoseconds, SECOND))
   poke64(left + 8, remainder(nanoseconds, SECOND))
   while c_nanosleep(left, left) != 0 && errno() == EINTR {}
}

fn system_entropy() int {
   def ptr bits = frame_bytes(8)
   if c_getentropy(bits, 8) != 0 { fail("error: cannot get entropy\n") }
   peek64(bits)
}
