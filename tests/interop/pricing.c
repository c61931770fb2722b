/* Uses the library `pricing.ny` from several threads. An argument makes it overflow a stack. */
#include "library.h"
#include "library.h"

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4, CALLS = 200 };

double rate(const char *currency) {
    if (strcmp(currency, "EUR") != 0) pricing_throw("no such currency");
    return 1.5;
}

void while_starting(void) { printf("started %d\n", (int)starts()); }

static void show(char *text) {
    puts(text ? text : "(null)");
    free(text);
}

/* Half of the threads fail in every call. No thread may see another's error. */
static void *work(void *fails) {
    int call, mixed = 0;
    for (call = 0; call < CALLS; call++) {
        char *error;
        tally(call);
        divide(1, fails ? 0 : 1);
        error = pricing_take_error();
        mixed += (error != NULL) != (fails != NULL);
        free(error);
    }
    if (mixed || deep(1000) == 0) puts("a thread went wrong");
    return NULL;
}

static void *overflow(void *unused) {
    deep(-1);
    return unused;
}

int main(int count, char **arguments) {
    double prices[] = {1.0, 3.0};
    struct pricing_Point a = {1, 2}, b = {3, 8}, middle;
    struct pricing_Odd last = {0, 300, NULL, NULL}, first = {20, 0, NULL, "four"};
    pthread_t threads[THREADS];
    int index;
    size_t used;

    /* The first calls race, and come from threads that then end. */
    for (index = 0; index < THREADS; index++) {
        pthread_create(&threads[index], NULL, work, index % 2 ? arguments : NULL);
    }
    for (index = 0; index < THREADS; index++) pthread_join(threads[index], NULL);
    printf("%d start, %d calls\n", (int)starts(), (int)tallied());
    if (count > 1) {
        pthread_attr_t small;
        pthread_attr_init(&small);
        pthread_attr_setstacksize(&small, 256 << 10);
        pthread_create(&threads[0], &small, overflow, NULL);
        pthread_join(threads[0], NULL);
    }

    printf("%g\n", total(prices, 2, "EUR"));
    show(pricing_take_error());
    printf("%g\n", total(prices, 2, "XYZ"));
    show(pricing_take_error());
    show(pricing_take_error());
    total(prices, 2, NULL);
    show(pricing_take_error());
    divide(1, 0);
    printf("%d\n", (int)divide(6, 3));
    show(pricing_take_error());

    show(label("you"));
    show(label(NULL));
    middle = nudge(midpoint(a, b));
    first.next = &last;
    printf("%g %g %d %d\n", middle.x, middle.y, halve(-8), odd_names(&first, 1000));

    used = mallinfo2().uordblks;
    for (index = 0; index < 1000; index++) midpoint(a, b);
    puts(mallinfo2().uordblks < used + 1000 ? "freed" : "leaked");
    return 0;
}
