;; The process. Windows has its texts in UTF-16, and programs get them in UTF-8.

extern "libc" {
   fn c_errno_location() ptr as "_errno"
   fn RtlGenRandom(ptr data, i32 size) u8 as "SystemFunction036"
   fn GetLastError() i32
   fn FormatMessageA(i32 flags, ptr from, i32 error, i32 language, ptr text, i32 size, ptr more) i32
   fn GetCurrentProcessId() u32
   fn GetCommandLineW() ptr
   fn CommandLineToArgvW(ptr line, ptr count) ptr
   fn GetEnvironmentStringsW() ptr
   fn WideCharToMultiByte(
      i32 page, i32 flags, ptr wide, i32 count, ptr text, i32 size, ptr fallback, ptr fell_back,
   ) i32
   fn GetSystemTimePreciseAsFileTime(ptr time)
   fn QueryPerformanceCounter(ptr count) i32
   fn QueryPerformanceFrequency(ptr frequency) i32
   fn Sleep(i32 milliseconds)
}

def int UTF_8 = 65001
;; From the system's table, with no inserts and no line breaks.
def int PLAIN_SYSTEM_MESSAGE = 0x12ff
def int SECOND = 1000000000
def int MILLISECOND = 1000000
;; The start of 1970, in tenths of a microsecond since 1601.
def int UNIX_EPOCH = 116444736000000000

mut ptr converted_arguments = nil
mut ptr converted_environment = nil

fn errno() int { peek32(c_errno_location()) }

fn describe_error(int error) ptr {
   def ptr text = reserve(256)
   FormatMessageA(PLAIN_SYSTEM_MESSAGE, nil, error, 0, text, 255, nil)
   text
}

fn system_process_id() int { GetCurrentProcessId() }

fn new_block(int size) ptr {
   def ptr block = c_malloc(size)
   if !block { out_of_memory() }
   block
}

;; Gives a block to free.
fn narrowed(ptr wide) ptr {
   def int size = WideCharToMultiByte(UTF_8, 0, wide, -1, nil, 0, nil, nil)
   def ptr text = new_block(size)
   WideCharToMultiByte(UTF_8, 0, wide, -1, text, size, nil, nil)
   text
}

fn wide_end(ptr wide) ptr {
   mut int size = 0
   while peek16(wide + size) != 0 { size += 2 }
   wide + size
}

fn count_arguments() int {
   argument_texts()
   argument_count
}

;; Those of `main` are in the system's code page, which lacks most characters.
fn argument_texts() ptr {
   if converted_arguments || !argument_list { return converted_arguments }
   def ptr count = frame_bytes(4)
   def ptr texts = CommandLineToArgvW(GetCommandLineW(), count)
   if !texts { out_of_memory() }
   argument_count = peek32(count)
   for(mut int at = 0 at < argument_count * WORD at += WORD){
      poke_ptr(texts + at, narrowed(peek_ptr(texts + at)))
   }
   converted_arguments = texts
   texts
}

fn environment_texts() ptr {
   if converted_environment { return converted_environment }
   def ptr variables = GetEnvironmentStringsW()
   if !variables { out_of_memory() }
   mut int count = 0
   for(mut ptr wide = variables peek16(wide) != 0 wide = wide_end(wide) + 2){ count += 1 }
   converted_environment = new_block((count + 1) * WORD)
   mut ptr place = converted_environment
   for(mut ptr wide = variables peek16(wide) != 0 wide = wide_end(wide) + 2){
      poke_ptr(place, narrowed(wide))
      place = place + WORD
   }
   poke_ptr(place, nil)
   converted_environment
}

fn system_clock_wall() int {
   def ptr time = frame_bytes(8)
   GetSystemTimePreciseAsFileTime(time)
   (peek64(time) - UNIX_EPOCH) * 100
}

@noinline
fn system_clock_monotonic() int {
   def ptr answers = frame_bytes(16)
   QueryPerformanceCounter(answers)
   QueryPerformanceFrequency(answers + 8)
   def int count = peek64(answers)
   def int frequency = peek64(answers + 8)
   quotient(count, frequency) * SECOND + quotient(remainder(count, frequency) * SECOND, frequency)
}

;; A sleep may end early, so the clock has the last word.
fn pass_time(int nanoseconds) {
   def int start = system_clock_monotonic()
   mut int left = nanoseconds
   while left > 0 {
      Sleep(quotient(int_min(left, 1000 * SECOND), MILLISECOND) + 1)
      left = nanoseconds - (system_clock_monotonic() - start)
   }
}

fn system_entropy() int {
   def ptr bits = frame_bytes(8)
   if RtlGenRandom(bits, 8) == 0 { fail("error: cannot get entropy\n") }
   peek64(bits)
}
