;; Tests of what a value is, and the parts of Results and keyword arguments.

fn is_int(any x) bool {
   "Whether `x` is an int. A bool or a bigint is not."
   rt.is_int(x)
}

fn is_float(any x) bool {
   "Whether `x` is a float."
   rt.is_float(x)
}

fn is_str(any x) bool {
   "Whether `x` is a string."
   rt.is_str(x)
}

fn is_list(any x) bool {
   "Whether `x` is a list."
   rt.is_list(x)
}

fn is_tuple(any x) bool {
   "Whether `x` is a tuple."
   rt.is_tuple(x)
}

fn is_dict(any x) bool {
   "Whether `x` is a dict."
   rt.is_dict(x)
}

fn is_set(any x) bool {
   "Whether `x` is a set."
   rt.is_set(x)
}

fn is_range(any x) bool {
   "Whether `x` is a range."
   rt.is_range(x)
}

fn is_bytes(any x) bool {
   "Whether `x` is bytes."
   rt.is_bytes(x)
}

fn is_none(any x) bool {
   "Whether `x` is nil."
   rt.is_nil(x)
}

fn is_ok(any x) bool {
   "Whether `x` is an `ok` Result."
   rt.is_ok(x)
}

fn is_err(any x) bool {
   "Whether `x` is an `err` Result."
   rt.is_err(x)
}

fn is_kwargs(any x) bool {
   "Whether `x` is a keyword argument that a variadic function received."
   rt.is_kwarg(x)
}

fn is_truthy(any x) bool {
   "Whether `x` counts as true in a condition."
   rt.truthy(x)
}

fn is_falsy(any x) bool {
   "Whether `x` counts as false in a condition."
   !rt.truthy(x)
}

fn not_none(any x, any fallback) any {
   "`x`, or `fallback` if `x` is nil."
   rt.is_nil(x) ? fallback : x
}

@payload_of(r)
fn unwrap(any r) any {
   "The payload of an `ok`. Panics on an `err`. A value that is no Result comes back as it is."
   match r {
      ok(payload) -> payload
      err(error) -> panic(f"unwrapped an Err: {error}")
      _ -> r
   }
}

fn unwrap_or(any r, any default) any {
   "The payload of an `ok`, or else `default`."
   match r {
      ok(payload) -> payload
      _ -> default
   }
}

fn kwarg(str name, any value) any {
   "What a variadic function receives for the argument `name = value`."
   rt.kwarg_new(name, value)
}

fn get_kwarg_key(any k) str {
   "The name of a keyword argument."
   if !rt.is_kwarg(k) { rt.wrong_kind("get_kwarg_key", "a keyword argument", k) }
   rt.kwarg_name(k)
}

fn get_kwarg_val(any k) any {
   "The value of a keyword argument."
   if !rt.is_kwarg(k) { rt.wrong_kind("get_kwarg_val", "a keyword argument", k) }
   rt.kwarg_value(k)
}
