/* What the generated C starts with. */
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

/* A foreign side has a convention that is not the machine's, and names of its own. */
#ifdef FOREIGN
#define NAME(name) foreign_##name
#else
#define NAME(name) name
#endif

#if defined(FOREIGN) && defined(__x86_64__)
#define ABI __attribute__((ms_abi))
#define START(list, last) __builtin_ms_va_list list; __builtin_ms_va_start(list, last)
#else
#define ABI
#define START(list, last) va_list list; va_start(list, last)
#endif

void check(int holds, int function, const char *place);
void check_text(const char *given, const char *wanted, int function, const char *place);

#define NUMBER(function, place, wanted) check((place) == (wanted), function, #place)
#define TEXT(function, place, wanted) check_text(place, wanted, function, #place)

#ifdef HAS_MAIN
#include <stdio.h>
#include <string.h>

static long passed;

void check(int holds, int function, const char *place) {
    passed += holds;
    if (!holds) printf("C got a wrong %s in function %d\n", place, function);
    fflush(stdout);
}

void check_text(const char *given, const char *wanted, int function, const char *place) {
    check(strcmp(given, wanted) == 0, function, place);
}

static int report(long passed_elsewhere, const char *error) {
    printf("%ld passed%s\n", passed + passed_elsewhere, error ? error : "");
    return 0;
}
#endif
