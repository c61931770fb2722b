/* The Nytrix compiler and its sessions, for C99 and C++. docs/c-api.md is the guide.
 *
 * A function copies what it is given. What it gives belongs to the object that it came from.
 * Text is UTF-8. An object may be used by one thread at a time, and objects share nothing.
 * Any object may be NULL: that is an error where there can be one, and otherwise does nothing.
 */
#ifndef NYTRIX_H
#define NYTRIX_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

const char *nytrix_version(void);

/* Values */

enum {
    NYTRIX_NIL,
    NYTRIX_BOOL,   /* integer: 0 or 1 */
    NYTRIX_INT,    /* integer */
    NYTRIX_FLOAT,  /* real */
    NYTRIX_STR,    /* text and size */
    NYTRIX_BYTES,  /* text and size */
    NYTRIX_BIGINT, /* text and size: decimal digits */
    NYTRIX_LIST,   /* items and count, as for all below */
    NYTRIX_TUPLE,
    NYTRIX_SET,
    NYTRIX_DICT,   /* keys and values alternate, and count has both */
    NYTRIX_RANGE,  /* start, stop and step */
    NYTRIX_OK,     /* the payload */
    NYTRIX_ERR,    /* the payload */
    NYTRIX_RECORD  /* the fields; text and size name a struct, or a variant as Shape.Circle */
};

/* Text that the library gives is followed by a zero byte. */
typedef struct nytrix_value {
    int32_t kind;
    int64_t integer;
    double real;
    const char *text;
    size_t size;
    const struct nytrix_value *items;
    size_t count;
} nytrix_value;

typedef struct nytrix_binding {
    const char *name;
    nytrix_value value;
} nytrix_binding;

nytrix_value nytrix_bool(int truth);
nytrix_value nytrix_int(int64_t integer);
nytrix_value nytrix_float(double real);
/* Refers to the text, which ends in a zero byte. */
nytrix_value nytrix_str(const char *text);

/* Compiling. A mistake in a request is a diagnostic of the build that is made from it. */

typedef struct nytrix_request nytrix_request;
typedef struct nytrix_build nytrix_build;

nytrix_request *nytrix_request_new(void);
void nytrix_request_free(nytrix_request *request);
/* The first file is the entry. */
void nytrix_request_add_file(nytrix_request *request, const char *path, const void *data, size_t size);
/* A frozen module, in place of files. */
void nytrix_request_set_module(nytrix_request *request, const void *data, size_t size);
/* The options and their values are in the guide. */
void nytrix_request_set_option(nytrix_request *request, const char *name, const char *value);
/* Declares a binding, which makes a formula of the entry file. */
void nytrix_request_bind(nytrix_request *request, const char *name, const char *type);
/* These two are for nytrix_specialize. */
void nytrix_request_assume_type(nytrix_request *request, const char *name, const char *type);
void nytrix_request_assume_value(nytrix_request *request, const char *name, nytrix_value value);

/* None of these gives NULL. The bytes of the first are code, and of the others a frozen module. */
nytrix_build *nytrix_compile(const nytrix_request *request);
nytrix_build *nytrix_frontend(const nytrix_request *request);
nytrix_build *nytrix_specialize(const nytrix_request *request);
void nytrix_build_free(nytrix_build *build);

/* NULL, and a size of 0, after an error. */
const uint8_t *nytrix_build_bytes(const nytrix_build *build, size_t *size);

/* Later versions may add fields at the end. */
typedef struct nytrix_diagnostic {
    const char *code;
    const char *severity; /* "error", "warning" or "note" */
    const char *message;
    const char *rendered;
    const char *file;      /* NULL if no source is at fault; the rest are then 0 */
    uint32_t line, column; /* from 1 */
    size_t start, end;     /* in bytes */
} nytrix_diagnostic;

/* NULL after the last. */
const nytrix_diagnostic *nytrix_build_diagnostic(const nytrix_build *build, size_t index);

/* Sessions */

typedef enum nytrix_status {
    NYTRIX_SUCCESS,
    NYTRIX_REFUSED,   /* the options, the module or the call cannot be used */
    NYTRIX_REJECTED,  /* the source of nytrix_evaluate has errors */
    NYTRIX_BAD_VALUE, /* a value is missing or does not fit */
    NYTRIX_PANIC,     /* the program panicked; after this and the above, the session goes on */
    NYTRIX_TIMEOUT,
    NYTRIX_OUT_OF_MEMORY,
    NYTRIX_STOPPED,   /* an exit, a trap or a stack overflow */
    NYTRIX_BUG        /* a fault of this library */
} nytrix_status;

typedef struct nytrix_session nytrix_session;

/* The stream is 1 for standard output and 2 for standard error. */
typedef void nytrix_listener(void *context, int stream, const char *data, size_t size);
/* Gives 0, or else makes the program panic, with the result if that is a str. The result is copied
 * after the function has returned, so it cannot refer to the function's local variables. */
typedef int nytrix_host_function(void *context, const nytrix_value *arguments, size_t count,
                                 nytrix_value *result);

nytrix_session *nytrix_session_new(void);
/* Not from one of its own callbacks. */
void nytrix_session_free(nytrix_session *session);

/* These hold from the next start. A mistake in one makes that fail. */
void nytrix_session_grant(nytrix_session *session, const char *capability);
void nytrix_session_grant_folder(nytrix_session *session, const char *path);
/* 0 is no limit. */
void nytrix_session_limit(nytrix_session *session, uint32_t timeout_ms, size_t max_memory_bytes);
void nytrix_session_on_output(nytrix_session *session, nytrix_listener *listener, void *context);
void nytrix_session_host(nytrix_session *session, const char *name, nytrix_host_function *function,
                         void *context);

/* Starts a module, in place of any that was running. */
nytrix_status nytrix_session_start(nytrix_session *session, const void *wasm, size_t size);

/* A result may be NULL. It is nil after a failure, and lasts until the next of these three. */
nytrix_status nytrix_session_run(nytrix_session *session, const nytrix_binding *values, size_t count,
                                 nytrix_value *result);
nytrix_status nytrix_session_call(nytrix_session *session, const char *name,
                                  const nytrix_value *arguments, size_t count, nytrix_value *result);
/* Compiles a formula and runs it once, with the session's grants and limits. */
nytrix_status nytrix_evaluate(nytrix_session *session, const char *source,
                              const nytrix_binding *values, size_t count, nytrix_value *result);

/* The message of the latest status, which is empty for a success. It lasts until the next one. */
const char *nytrix_session_error(const nytrix_session *session);

#ifdef __cplusplus
}
#endif

#endif
