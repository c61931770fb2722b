// Aligns pairs of sequences: fills a table of edit distances, a list of lists, and walks back.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 400, PAIRS = 300 };

typedef struct { int64_t *letters, len; } Sequence;

static int64_t seed = 20240229;

static int64_t random_below(int64_t bound) {
    seed = seed * 48271 % 2147483647;
    return seed % bound;
}

static int64_t min(int64_t a, int64_t b) { return a < b ? a : b; }

static Sequence random_sequence(void) {
    int64_t len = LENGTH - random_below(50);
    int64_t *letters = malloc(len * sizeof *letters);
    for (int64_t i = 0; i < len; i++) letters[i] = random_below(4);
    return (Sequence){letters, len};
}

static int64_t **distances(Sequence a, Sequence b) {
    int64_t **table = malloc((a.len + 1) * sizeof *table);
    for (int64_t i = 0; i <= a.len; i++) {
        table[i] = calloc(b.len + 1, sizeof **table);
        table[i][0] = i;
    }
    for (int64_t j = 0; j <= b.len; j++) table[0][j] = j;
    for (int64_t i = 1; i <= a.len; i++) {
        for (int64_t j = 1; j <= b.len; j++) {
            int64_t replaced = table[i - 1][j - 1] + (a.letters[i - 1] == b.letters[j - 1] ? 0 : 1);
            table[i][j] = min(replaced, min(table[i - 1][j], table[i][j - 1]) + 1);
        }
    }
    return table;
}

static int64_t gaps(int64_t **table, int64_t i, int64_t j) {
    int64_t count = 0;
    while (i > 0 && j > 0) {
        if (table[i][j] == table[i - 1][j] + 1) {
            i--;
            count++;
        } else if (table[i][j] == table[i][j - 1] + 1) {
            j--;
            count++;
        } else {
            i--;
            j--;
        }
    }
    return count + i + j;
}

int main(void) {
    int64_t edits = 0, all_gaps = 0;
    for (int64_t pair = 0; pair < PAIRS; pair++) {
        Sequence a = random_sequence();
        Sequence b = random_sequence();
        int64_t **table = distances(a, b);
        edits += table[a.len][b.len];
        all_gaps += gaps(table, a.len, b.len);
        for (int64_t i = 0; i <= a.len; i++) free(table[i]);
        free(table);
        free(a.letters);
        free(b.letters);
    }
    printf("%" PRId64 "\n%" PRId64 "\n", edits, all_gaps);
    return 0;
}
