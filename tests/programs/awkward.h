// C that is easy to misread. Every name that starts with ok_ must be imported, on every target.

#define GLUE(a, b) a ## b
#define GLUE3(a, b, c) a ## b ## c
#define EXPANDED_GLUE(a, b) GLUE(a, b)
#define SECOND(a, b, ...) b
#define AFTER_FIRST(first, rest...) SECOND(rest, 0)
#define ALL(...) (__VA_ARGS__)
#define NONE() 4
#define TWICE(x) ((x) * 2)
#define LATE TWICE
#define ok_base 12
#define ok_pasted GLUE(1, 0ull)
#define ok_pasted_name GLUE(ok_base, )
#define ok_pasted_empty GLUE3(, , 7)
#define ok_pasted_expanded EXPANDED_GLUE(ok_base, 3)
#define ok_variadic SECOND((1, 2), 3, 4, 5) + AFTER_FIRST(1, 2, 3) + ALL(6) + NONE()
#define ok_late LATE(TWICE(TWICE(ok_base)))
#define ok_unbracketed 1 + 2
#define ok_precedence ok_unbracketed * 3
#define ok_dead_branch (0 ? 1 / 0 : 0 && 1 << 99)
#define ok_mixed_signs (-1 < 1u ? -1 : 1u)
#define ok_long_or_not (-1L < 1u)
#define ok_lowest (-9223372036854775807LL - 1)
#define ok_highest 18446744073709551615u
#define ok_binary 0b101
#define ok_characters ('\n' + '\x41' + '\'' + '"' + '\0' + '\\')
#define ok_four_characters 'RIFF'
#define ok_as_bool ((_Bool)256)
#define ok_sizes (sizeof(int[3][2]) + sizeof(int (*)[3]) + sizeof(long double) + _Alignof(short))
#define ok_sizes_of_values (sizeof 1L * 100 + sizeof((_Bool)2) * 10 + sizeof(-(char)1 / 0))
#define ok_offset __builtin_offsetof(struct ok_nested, inner.b)
#define ok_redefined 1
#undef ok_redefined
#define ok_redefined 2

enum { ok_self = 3, ok_next };
#define ok_self ok_self
enum wide { ok_wide = 0x100000000, ok_wider, ok_narrow = 1 };
enum high { ok_high = 0x80000000, ok_higher };
enum __attribute__((packed)) small { ok_small = 200, ok_old __attribute__((deprecated)) = 3, };
enum tiny { ok_tiny = -129 } __attribute__((packed));
#define ok_high_is_unsigned (-ok_high > 0)
struct ok_enums { enum small a; enum tiny b; enum wide c; enum high d; enum { ok_inner = -1 } e; };
#ifdef __clang__
enum fixed : unsigned short;
enum fixed : unsigned short { FIXED = 5 };
struct with_fixed { char a; enum fixed b; };
#endif

typedef struct ok_node node;
struct ok_node { node *next; int node; };
typedef struct { char a; long b; } ok_untagged, *untagged_pointer, ok_two[2];
struct ok_nested { char a; struct ok_declared_inside { short a, b; } inner; };
struct ok_anonymous { char a; union { int b; struct { char c, d; }; }; __extension__ long long e; };
struct only_declares { struct declared_only { int a; }; char b; };
struct ok_flexible { short count; double items[]; };
struct ok_empty {};
struct ok_declarators { int *a[2][3], (*b)[5], (*c[2])(void), d; char e[sizeof(ok_untagged) - 1]; };
struct ok_asserting { _Static_assert(sizeof(int) == 4, "an \"int\"; {"); int a;; };
struct ok_foreign { char a; __builtin_va_list b; long double c; unsigned __int128 d; char e; };
struct ok_atomic { char a; _Atomic int b; _Atomic(long) c; __typeof__(short) d; };
struct ok_keywords { int fn, def, in, match, type, use; };

typedef int word __attribute__((__mode__(__word__)));
typedef long long loose __attribute__((aligned(4)));
typedef short strict __attribute__((aligned(16)));
typedef struct { char a[3]; } ok_aligned_typedef __attribute__((aligned));
struct loosened { char a; loose b; loose c[2]; };
struct loosened_items { char a; loose c[2]; };
struct ok_typedefs { char a; strict c; word d; ok_aligned_typedef e; char f; };
struct ok_alignas { char a; _Alignas(32) char b; _Alignas(double) char c; _Alignas(0) char d; };
struct ok_packed { char a; strict b; int c __attribute__((aligned(2))); } __attribute__((packed));
typedef struct __attribute__((__packed__, aligned(4))) { char a; int b; } ok_packed_typedef;

#pragma pack(push, outer, 2)
struct ok_pack_2 { char a; long long b; };
#pragma pack(push)
#pragma pack(1)
struct ok_pack_1 { char a; long long b; };
#pragma pack(pop, outer)
struct ok_pack_restored { char a; long long b; };
_Pragma("pack(4)") struct ok_pack_4 { char a; long long b; }; _Pragma("pack()")
#define PACKING 2
#pragma pack(push, PACKING)
struct by_macro { char a; long long b; };
#pragma pack(pop)

static const struct ok_initialized { int a; } table[] = { { 1 }, { 2 } }, *first = table;
static inline struct ok_node *step(struct ok_node *n) { struct ok_node { char c; } local; return n; }
__asm__("");
#ifndef __APPLE__
extern __thread int per_thread;
#endif
unsigned short ok_function(const char *__restrict, ...) __attribute__((format(printf, 1, 2)));
