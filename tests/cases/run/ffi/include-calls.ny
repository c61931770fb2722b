;; needs: native
#define _GNU_SOURCE
#include <stdio.h> as c
#include <stdlib.h> as "c"
#include <string.h> as "str"
extern #include <math.h> as "libm." link "m"
#include <errno.h> as ""
#include <signal.h>
#include <sys/stat.h>
#include <time.h> as "clock."
#include <arpa/inet.h>

with ptr text = zalloc(64) {
   c.snprintf(text, 64, "%s %ld %.2f", "pi", 3, 3.14159)
   print(strchr(text, 32), strlen("seven!!"), strstr("a", "b"), c.atoi("-42"))
   c.sscanf("17", "%ld", text)
   print(load64_i(text))
}
print(libm.hypot(3.0, 4.0), libm.ldexpf(1.5, 2))

with *c.ldiv_t parts = c.ldiv(-17, 5) { print(parts.quot, parts.rem) }
with *in_addr address = in_addr(htonl(INADDR_LOOPBACK)) { print(inet_ntoa(address)) }

fn ascending(*i32 a, *i32 b) i32 { *a - *b }
with ptr items = malloc(12) {
   for item, index in [5, 1, 3] { store32(items, item, index * 4) }
   c.qsort(items, 3, 4, ascending)
   print(load32(items), load32(items, 4), load32(items, 8))
}

with *stat info = struct_stat() {
   print(stat("lib/lamp.h", info), (info.st_mode & S_IFMT) == S_IFREG, info.st_size > 100)
   def status = stat("no such file", info)
   print(status, *__errno_location() == ENOENT)
}

with ptr seconds = malloc(8) {
   store64_i(seconds, 86400 * 365)
   def date = clock.gmtime(seconds)
   print(date.tm_year, date.tm_yday, date.tm_zone)
}

mut int caught = 0
fn note(i32 number) { caught = number }
with *sigaction action = struct_sigaction() {
   action.__sigaction_handler.sa_handler = note
   sigemptyset(action.sa_mask)
   sigaction(SIGUSR1, action, nil)
   raise(SIGUSR1)
   print(caught == SIGUSR1)
}
