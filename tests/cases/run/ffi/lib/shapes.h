#ifndef SIDES
#define SIDES 3
#endif
#define CORNERS (SIDES * SCALE)
#define ALL_BITS 0xffffffffffffffffu
#define BELOW (-40)
#define len 99
#define width 640
#define height 480
#define ok 5

enum colour { RED, GREEN = 4, BLUE };
typedef struct { short x, y; } point;
struct shape {
    signed char name[12];
    enum colour colour;
    unsigned visible : 1, selected : 1;
    point origin;
    union { float radius; int bits; };
    struct shape *next;
};
typedef struct str { int size; } u8;
struct tally { char mark; u8 count; unsigned char small; };
