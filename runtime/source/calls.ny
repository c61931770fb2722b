;; Calls of function values. Each goes to a thunk that takes the closure, a count and three values.
;; With more arguments, or with keywords, the count is negative and the first value lists them all.

;; A keyword argument.
struct Kwarg { str name, any value }

def int PACKED = -1
def int PACKED_WITH_KEYWORDS = -2
def int CHAR_SPACE = 0x20
def int CHAR_EQUALS = 0x3d

fn kwarg_new(str name, any value) any { Kwarg(name, value) }

fn kwarg_name(any keyword) str { as_kwarg(keyword).name }

fn kwarg_value(any keyword) any { as_kwarg(keyword).value }

@inline
fn expect_callable(any callee) fnptr {
   if !is_function(callee) { not_callable(callee) }
   as_function(callee)
}

fn not_callable(any callee) never { panic_with_text(f"{type_name(callee)} is not callable") }

fn apply(any callee, list arguments) any {
   def int count = list_len(arguments)
   def bool has_keywords = count > 0 && is_kwarg(list_item(arguments, count - 1))
   call_packed(expect_callable(callee), has_keywords ? PACKED_WITH_KEYWORDS : PACKED, arguments)
}

;; Gives a value for each parameter: `absent()` for one that takes its default, and a list for a
;; variadic one. In `names`, a space ends each name, after a `=` if the parameter has a default.
@cold
fn bind_arguments(int count, any a, any b, any c, str names, bool variadic) tuple {
   mut int fixed = 0
   for(mut at = 0 at < str_size(names) ++at){
      if str_byte(names, at) == CHAR_SPACE { fixed += 1 }
   }
   def tuple bound = tuple_new(fixed + 1)
   for(mut at = 0 at < fixed ++at){ put_value(bound, at, absent()) }
   if variadic { put_value(bound, fixed, list_new(0)) }

   def int given = count < 0 ? list_len(as_list(a)) : count
   for(mut at = 0 at < given ++at){
      def any argument = count < 0 ? list_item(as_list(a), at) : at == 0 ? a : at == 1 ? b : c
      if is_kwarg(argument) && count == PACKED_WITH_KEYWORDS {
         if bind_keyword(bound, names, as_kwarg(argument), variadic) { continue }
      } elif at < fixed {
         put_value(bound, at, argument)
         continue
      }
      if !variadic { wrong_count(fixed, given) }
      list_append(as_list(value_at(bound, fixed)), argument)
   }

   mut int parameter = 0
   for(mut at = 1 at < str_size(names) ++at){
      if str_byte(names, at) != CHAR_SPACE { continue }
      if is_absent(value_at(bound, parameter)) && str_byte(names, at - 1) != CHAR_EQUALS {
         wrong_count(fixed, given)
      }
      parameter += 1
   }
   bound
}

;; Tells whether a parameter has the keyword's name.
fn bind_keyword(tuple bound, str names, Kwarg keyword, bool variadic) bool {
   def list parameters = str_split(names, " ")
   for(mut at = 0 at < list_len(parameters) - 1 ++at){
      def str parameter = parameters[at]
      if parameter != keyword.name && parameter != keyword.name + "=" { continue }
      if !is_absent(value_at(bound, at)) {
         panic_with_text(f"the argument `{keyword.name}` is given twice")
      }
      put_value(bound, at, keyword.value)
      return true
   }
   if !variadic { panic_with_text(f"unknown keyword argument `{keyword.name}`") }
   false
}

fn wrong_count(int parameters, int given) never {
   panic_with_text(f"wrong number of arguments: expected {parameters}, got {given}")
}
