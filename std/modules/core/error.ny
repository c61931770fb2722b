;; Errors as dicts with a kind and a message. Kinds are plain strings and form no hierarchy.

use std.prelude (panic, is_ok, is_err, unwrap, unwrap_or)

;; The kinds of error.
def str ERR = "err"
def str ERR_ASSERT = "err.assert"
def str ERR_ATTR = "err.attr"
def str ERR_TYPE = "err.type"
def str ERR_VALUE = "err.value"
def str ERR_NAME = "err.name"
def str ERR_RUNTIME = "err.runtime"
def str ERR_NOT_IMPL = "err.not_impl"
def str ERR_ARITH = "err.arith"
def str ERR_DIV_ZERO = "err.div_zero"
def str ERR_OVERFLOW = "err.overflow"
def str ERR_LOOKUP = "err.lookup"
def str ERR_INDEX = "err.index"
def str ERR_KEY = "err.key"
def str ERR_SYNTAX = "err.syntax"
def str ERR_IMPORT = "err.import"
def str ERR_MODULE = "err.module"
def str ERR_IO = "err.io"
def str ERR_NOT_FOUND = "err.not_found"
def str ERR_PERMISSION = "err.permission"
def str ERR_TIMEOUT = "err.timeout"
def str ERR_EOF = "err.eof"
def str ERR_INTERRUPT = "err.interrupt"

;; The kinds of warning.
def str WARN = "warn"
def str WARN_DEPRECATED = "warn.deprecated"
def str WARN_SYNTAX = "warn.syntax"
def str WARN_RUNTIME = "warn.runtime"
def str WARN_FUTURE = "warn.future"
def str WARN_IMPORT = "warn.import"
def str WARN_RESOURCE = "warn.resource"

fn exception(str kind = ERR, any message = "", any data = nil) dict {
   "A dict with the keys `kind`, `message` and, if given, `data`. It raises nothing."
   def dict error = {"kind": kind, "message": message}
   if !is_none(data) { error["data"] = data }
   error
}

fn warning(str kind = WARN, any message = "", any data = nil) dict {
   "As `exception`, with the kind `WARN` by default."
   exception(kind, message, data)
}

fn raise_error(str kind = ERR, any message = "", any data = nil) never {
   "Panics with `exception(kind, message, data)`."
   panic(exception(kind, message, data))
}

fn error_kind(any e) str {
   "The kind of an error dict, or `ERR` for any other value."
   is_dict(e) ? to_str(rt.as_dict(e).get("kind", ERR)) : ERR
}

fn error_message(any e) str {
   "The message of an error dict, or the text of any other value."
   to_str(is_dict(e) ? rt.as_dict(e).get("message", e) : e)
}

fn is_error(any e, str kind) bool {
   "Whether `e` is of exactly that kind."
   error_kind(e) == kind
}
