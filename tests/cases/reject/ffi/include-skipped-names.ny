;; needs: native
#include <stdio.h>
#include <stdlib.h> as c
#include <netinet/ip.h>
print(stdout) ;; error: it is a variable
vprintf("", nil) ;; error: it takes `va_list`
print(P_tmpdir) ;; error: does not reduce to an integer
c.strtold("1", nil) ;; error: it returns `long double`
print(c.WEXITSTATUS) ;; error: a macro with parameters
fn room(size_t n) { n } ;; error: another name for `u64`
print(__layout_size("_IO_marker")) ;; error: does not give its members
print(ip().ip_hl) ;; error: it is a bit-field
print(__layout_offset("ip", "ip_v")) ;; error: the member `ip_v`
