#include <nytrix.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : fail(#condition, __LINE__))
#define FAILS(call, status, text) CHECK((call) == (status) && strstr(nytrix_session_error(session), text))

static nytrix_session *session;
static nytrix_value result;
static char printed[64];

static void fail(const char *condition, int line) {
    fprintf(stderr, "line %d: %s\n%s\n", line, condition, nytrix_session_error(session));
    exit(1);
}

static nytrix_request *request_for(const char *source) {
    nytrix_request *request = nytrix_request_new();
    nytrix_request_add_file(request, "main.ny", source, strlen(source));
    return request;
}

/* Frees the build. */
static nytrix_request *request_from(nytrix_build *frozen) {
    size_t size;
    const uint8_t *bytes = nytrix_build_bytes(frozen, &size);
    nytrix_request *request = nytrix_request_new();
    CHECK(bytes);
    nytrix_request_set_module(request, bytes, size);
    nytrix_build_free(frozen);
    return request;
}

/* Frees the request. */
static nytrix_build *build(nytrix_build *step(const nytrix_request *), nytrix_request *request) {
    nytrix_build *made = step(request);
    nytrix_request_free(request);
    return made;
}

static void check_refused(nytrix_build *made, const char *text) {
    size_t size = 1;
    CHECK(!nytrix_build_bytes(made, &size) && size == 0);
    CHECK(strstr(nytrix_build_diagnostic(made, 0)->message, text));
    nytrix_build_free(made);
}

static nytrix_status start(const nytrix_build *made) {
    size_t size;
    const uint8_t *wasm = nytrix_build_bytes(made, &size);
    CHECK(wasm);
    return nytrix_session_start(session, wasm, size);
}

static void diagnostics_have_their_place(void) {
    nytrix_build *made = build(nytrix_compile, request_for("def total = 1\nprint(totl)"));
    const nytrix_diagnostic *error = nytrix_build_diagnostic(made, 0);
    CHECK(!strcmp(error->code, "E0201") && !strcmp(error->severity, "error"));
    CHECK(!strcmp(error->file, "main.ny") && error->line == 2 && error->column == 7);
    CHECK(error->start == 20 && error->end == 24 && strstr(error->rendered, "did you mean"));
    CHECK(!nytrix_build_diagnostic(made, 1));
    nytrix_build_free(made);
}

static void mistakes_are_errors(void) {
    nytrix_request *request = request_for("1");
    nytrix_request_set_module(request, "x", 1);
    check_refused(nytrix_compile(request), "both a module and source");
    nytrix_request_set_option(request, "optLevel", "4");
    check_refused(nytrix_frontend(request), "no option `optLevel` with the value `4`");
    nytrix_request_free(request);

    request = nytrix_request_new();
    check_refused(nytrix_compile(request), "neither");
    nytrix_request_set_module(request, "\x89NYM", 4);
    check_refused(nytrix_specialize(request), "cut short");
    nytrix_request_add_file(request, "a.ny", NULL, 3);
    check_refused(build(nytrix_compile, request), "NULL");

    check_refused(nytrix_compile(NULL), "NULL");
    nytrix_request_bind(NULL, NULL, NULL);
    nytrix_request_free(NULL);
    nytrix_build_free(NULL);
    nytrix_session_free(NULL);
    CHECK(!nytrix_build_diagnostic(NULL, 0) && !nytrix_build_bytes(NULL, NULL));
    CHECK(nytrix_session_run(NULL, NULL, 0, &result) == NYTRIX_REFUSED);
    FAILS(nytrix_session_run(session, NULL, 0, NULL), NYTRIX_REFUSED, "not been started");
    FAILS(nytrix_session_start(session, "junk", 4), NYTRIX_REFUSED, "not a Nytrix module");
    FAILS(nytrix_evaluate(session, "a +", NULL, 0, &result), NYTRIX_REJECTED, "main.ny:1:");
}

static void a_formula_is_frozen_and_specialized(void) {
    nytrix_binding values[2] = {{"x", {0}}, {"n", {0}}};
    nytrix_build *made;
    nytrix_request *request = request_for("while n == 0 && x < 0.0 {}\nx * 2.0");
    nytrix_request_bind(request, "x", "f64");
    nytrix_request_bind(request, "n", "int");
    request = request_from(build(nytrix_frontend, request));
    nytrix_request_assume_type(request, "x", "f64");
    nytrix_request_assume_value(request, "n", nytrix_int(0));
    made = build(nytrix_compile, request_from(build(nytrix_specialize, request)));
    nytrix_session_limit(session, 2000, 0);
    CHECK(start(made) == NYTRIX_SUCCESS);
    nytrix_build_free(made);

    FAILS(nytrix_session_run(session, values, 0, &result), NYTRIX_BAD_VALUE, "`x` has no value");
    values[0].value = nytrix_bool(1);
    FAILS(nytrix_session_run(session, values, 1, &result), NYTRIX_BAD_VALUE, "`x` must be");
    values[0].value = nytrix_float(1.25);
    CHECK(nytrix_session_run(session, values, 1, &result) == NYTRIX_SUCCESS);
    CHECK(result.kind == NYTRIX_FLOAT && result.real == 2.5 && !*nytrix_session_error(session));
    values[1].value = nytrix_int(1);
    FAILS(nytrix_session_run(session, values, 2, &result), NYTRIX_BAD_VALUE, "specialized");
    values[0].value = nytrix_float(-1);
    FAILS(nytrix_session_run(session, values, 1, &result), NYTRIX_TIMEOUT, "time");
    nytrix_session_limit(session, 0, 0);
}

static void listen(void *context, int stream, const char *data, size_t size) {
    CHECK(stream == 1 && strlen(context) + size < sizeof printed);
    strncat(context, data, size);
}

static int rate(void *context, const nytrix_value *arguments, size_t count, nytrix_value *out) {
    int is_known = count == 1 && !strcmp(arguments[0].text, "EUR");
    FAILS(nytrix_session_call(context, "echo", NULL, 0, NULL), NYTRIX_REFUSED, "callbacks");
    *out = is_known ? nytrix_int(3) : nytrix_str("no such currency");
    return !is_known;
}

static void a_plug_in_calls_and_is_called(void) {
    nytrix_value items[2], list = {NYTRIX_LIST, 0, 0, NULL, 0, NULL, 2};
    nytrix_request *request = request_for(
        "module plug(echo, twice) use std.os.time\n"
        "extern \"host\" { fn rate(str currency) int }\n"
        "fn echo(x) { x }\n"
        "fn twice(str currency) int { print(\"at\", now() > 0)  rate(currency) * 2 }");
    nytrix_build *made;
    nytrix_request_set_option(request, "optLevel", "1");
    made = build(nytrix_compile, request);
    nytrix_session_host(session, "rate", rate, session);
    nytrix_session_on_output(session, listen, printed);
    nytrix_session_grant(session, "clock");
    nytrix_session_grant_folder(session, ".");
    CHECK(start(made) == NYTRIX_SUCCESS);
    nytrix_build_free(made);

    items[0] = nytrix_str("EUR");
    items[1] = nytrix_str("XXX");
    CHECK(nytrix_session_call(session, "twice", items, 1, &result) == NYTRIX_SUCCESS);
    CHECK(result.integer == 6 && !strcmp(printed, "at true\n"));
    FAILS(nytrix_session_call(session, "twice", items + 1, 1, &result), NYTRIX_PANIC, "no such currency");

    list.items = items;
    CHECK(nytrix_session_call(session, "echo", &list, 1, &result) == NYTRIX_SUCCESS);
    CHECK(nytrix_session_call(session, "echo", &result, 1, &result) == NYTRIX_SUCCESS);
    CHECK(result.kind == NYTRIX_LIST && result.count == 2 && !strcmp(result.items[1].text, "XXX"));
    items[0] = list;
    FAILS(nytrix_session_call(session, "echo", &list, 1, &result), NYTRIX_BAD_VALUE, "nested");
}

int main(void) {
    CHECK(strchr(nytrix_version(), '.'));
    session = nytrix_session_new();
    diagnostics_have_their_place();
    mistakes_are_errors();
    a_formula_is_frozen_and_specialized();
    a_plug_in_calls_and_is_called();
    nytrix_session_free(session);
    puts("all hold");
    return 0;
}
