// Queries over a list of records, written with closures: filter, sort by a key, map and reduce.
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { OFFERS = 4000, QUERIES = 700 };

typedef struct { int64_t id, price, distance, stars; } Offer;
typedef struct { Offer **items; int64_t len; } Offers;
typedef struct { int64_t key; Offer *offer; } Keyed;

// A closure is a function and the one value that it captured.
typedef int64_t Function(const Offer *offer, int64_t captured);

static int64_t seed = 20240229;

static int64_t random_below(int64_t bound) {
    seed = seed * 48271 % 2147483647;
    return seed % bound;
}

static Offers filter(Offers offers, Function *keeps, int64_t captured) {
    Offers kept = {malloc(offers.len * sizeof(Offer *)), 0};
    for (int64_t i = 0; i < offers.len; i++)
        if (keeps(offers.items[i], captured)) kept.items[kept.len++] = offers.items[i];
    return kept;
}

static int64_t min(int64_t a, int64_t b) { return a < b ? a : b; }

static void merge(const Keyed *from, Keyed *to, int64_t start, int64_t middle, int64_t stop) {
    int64_t left = start, right = middle;
    for (int64_t at = start; at < stop; at++) {
        bool takes_right = left == middle || (right < stop && from[right].key < from[left].key);
        to[at] = takes_right ? from[right++] : from[left++];
    }
}

// A stable merge sort, which computes each key once.
static Offers sorted(Offers offers, Function *key, int64_t captured) {
    int64_t len = offers.len;
    Keyed *from = malloc(len * sizeof *from), *to = malloc(len * sizeof *to);
    for (int64_t i = 0; i < len; i++) from[i] = (Keyed){key(offers.items[i], captured), offers.items[i]};
    for (int64_t width = 1; width < len; width *= 2) {
        for (int64_t start = 0; start < len; start += 2 * width)
            merge(from, to, start, min(start + width, len), min(start + 2 * width, len));
        Keyed *merged = to;
        to = from;
        from = merged;
    }
    Offers ordered = {malloc(len * sizeof(Offer *)), len};
    for (int64_t i = 0; i < len; i++) ordered.items[i] = from[i].offer;
    free(from);
    free(to);
    return ordered;
}

static int64_t *map(Offers offers, Function *function, int64_t captured) {
    int64_t *results = malloc(offers.len * sizeof *results);
    for (int64_t i = 0; i < offers.len; i++) results[i] = function(offers.items[i], captured);
    return results;
}

static int64_t reduce(const int64_t *items, int64_t len, int64_t total, int64_t (*step)(int64_t, int64_t)) {
    for (int64_t i = 0; i < len; i++) total = step(total, items[i]);
    return total;
}

static int64_t is_affordable(const Offer *offer, int64_t budget) { return offer->price <= budget; }

static int64_t cost(const Offer *offer, int64_t fussiness) {
    return offer->price + offer->distance * 3 - offer->stars * fussiness;
}

static int64_t id_of(const Offer *offer, int64_t unused) { return offer->id; }

static int64_t mix(int64_t digest, int64_t id) { return (digest * 31 + id) & 0xffffffff; }

static int64_t query(Offers offers, int64_t budget, int64_t fussiness) {
    Offers affordable = filter(offers, is_affordable, budget);
    Offers ranked = sorted(affordable, cost, fussiness);
    int64_t *ids = map(ranked, id_of, 0);
    int64_t digest = reduce(ids, ranked.len, 0, mix);
    free(ids);
    free(ranked.items);
    free(affordable.items);
    return digest;
}

int main(void) {
    Offers offers = {malloc(OFFERS * sizeof(Offer *)), OFFERS};
    for (int64_t id = 0; id < OFFERS; id++) {
        int64_t price = random_below(1000);
        int64_t distance = random_below(200);
        offers.items[id] = malloc(sizeof(Offer));
        *offers.items[id] = (Offer){id, price, distance, random_below(6)};
    }
    int64_t total = 0;
    for (int64_t i = 0; i < QUERIES; i++) {
        int64_t budget = random_below(1000);
        total += query(offers, budget, random_below(100));
    }
    printf("%" PRId64 "\n", total);
    return 0;
}
