// Scans a text for its numbers and words, packs it into bytes by runs, and takes two checksums.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { TOKENS = 60000, ROUNDS = 80, LONGEST_TOKEN = 12 };

typedef struct { uint8_t *bytes; int64_t len; } Text;

static int64_t seed = 20240229;

static int64_t random_below(int64_t bound) {
    seed = seed * 48271 % 2147483647;
    return seed % bound;
}

static Text make_text(void) {
    const char *words[] = {"let ", "buffer", " = ", "(", ");\n", "      ", "mississippi ", "# "};
    char *start = malloc(TOKENS * LONGEST_TOKEN + 1), *end = start;
    for (int64_t i = 0; i < TOKENS; i++) {
        if (random_below(4) == 0) end += sprintf(end, "%" PRId64 " ", random_below(100000));
        else end += sprintf(end, "%s", words[random_below(8)]);
    }
    return (Text){(uint8_t *)start, end - start};
}

static int64_t scan(Text text) {
    int64_t total = 0, at = 0;
    while (at < text.len) {
        int64_t first = text.bytes[at];
        if (first >= 48 && first <= 57) {
            int64_t number = 0;
            while (at < text.len && text.bytes[at] >= 48 && text.bytes[at] <= 57) {
                number = number * 10 + text.bytes[at] - 48;
                at++;
            }
            total += number;
        } else if (first >= 97 && first <= 122) {
            while (at < text.len && text.bytes[at] >= 97 && text.bytes[at] <= 122) at++;
            total++;
        } else {
            at++;
        }
    }
    return total;
}

// Writes a length and a byte for each run, and gives the size of that.
static int64_t pack(Text text, int64_t salt, uint8_t *packed) {
    int64_t size = 0, at = 0;
    while (at < text.len) {
        int64_t byte = text.bytes[at], run = 1;
        while (run < 255 && at + run < text.len && text.bytes[at + run] == byte) run++;
        packed[size] = run;
        packed[size + 1] = (byte + salt) & 255;
        size += 2;
        at += run;
    }
    return size;
}

static int64_t *crc_table(void) {
    int64_t *table = malloc(256 * sizeof *table);
    for (int64_t byte = 0; byte < 256; byte++) {
        int64_t entry = byte;
        for (int64_t bit = 0; bit < 8; bit++) entry = (entry & 1) == 1 ? (entry >> 1) ^ 0xedb88320 : entry >> 1;
        table[byte] = entry;
    }
    return table;
}

static int64_t crc(const int64_t *table, const uint8_t *data, int64_t size) {
    int64_t state = 0xffffffff;
    for (int64_t at = 0; at < size; at++) state = table[(state ^ data[at]) & 255] ^ (state >> 8);
    return state ^ 0xffffffff;
}

static int64_t adler(const uint8_t *data, int64_t size) {
    int64_t low = 1, high = 0;
    for (int64_t at = 0; at < size; at++) {
        low = (low + data[at]) % 65521;
        high = (high + low) % 65521;
    }
    return (high << 16) | low;
}

int main(void) {
    Text text = make_text();
    int64_t *table = crc_table();
    uint8_t *packed = calloc(text.len * 2, 1);
    int64_t scanned = 0, digest = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        scanned += scan(text);
        int64_t size = pack(text, round, packed);
        digest = (digest * 31 + crc(table, packed, size) + adler(packed, size)) & 0xffffffff;
    }
    printf("%" PRId64 "\n%" PRId64 "\n", scanned, digest);
    free(packed);
    free(table);
    free(text.bytes);
    return 0;
}
