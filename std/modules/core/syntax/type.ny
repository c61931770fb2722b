;; Tests values against specs. A spec is what `type` says, the name of a group, or a list of specs.

mut ?dict _registered_aliases = nil
mut ?dict _registered_groups = nil

fn _aliases() dict {
   def dict aliases = _registered_aliases ?? {
      "num": "number",
      "numeric": "number",
      "sequence": "seq",
   }
   _registered_aliases = aliases
   aliases
}

fn _groups() dict {
   def dict groups = _registered_groups ?? {
      "integer": ["int", "bigint"],
      "number": ["integer", "float"],
      "scalar": ["number", "bool", "str"],
      "seq": ["list", "tuple", "str", "bytes", "range"],
      "collection": ["list", "tuple", "dict", "set"],
      "container": ["collection", "bytes", "range"],
      "indexable": ["seq", "dict"],
      "iterable": ["seq", "dict", "set"],
      "allocator": ["ptr", "int"],
   }
   _registered_groups = groups
   groups
}

fn _as_list(any spec) list { is_list(spec) || is_tuple(spec) ? values(spec) : [spec] }

fn normalize_type_name(str name) str {
   "The name that `name` stands for once every alias is followed."
   mut str resolved = name
   ;; No chain is longer than the table, unless it is a cycle.
   for _ in range(_aliases().len) { resolved = _aliases().get(resolved, resolved) }
   resolved
}

fn define_type_alias(str name, str target) {
   "Registers `name` as another name for `target`."
   _aliases().put(name, target)
}

fn define_type_group(str name, any specs) {
   "Registers a group with these members, in place of any that it had."
   _groups().put(normalize_type_name(name), _as_list(specs))
}

fn extend_type_group(str name, any specs) {
   "Adds members to a group, which is registered if it is new."
   def list members = dict_setdefault(_groups(), normalize_type_name(name), [])
   members.extend(_as_list(specs))
}

fn is_type(any v, any spec) bool {
   "Whether `v` matches the spec."
   def str actual = type(v)
   def list pending = _as_list(spec)
   def set visited = set()
   while pending {
      def any next = pending.pop()
      if visited.contains(next) { continue }
      visited.add(next)
      if is_list(next) || is_tuple(next) {
         pending.extend(next)
         continue
      }
      def str name = normalize_type_name(next)
      if name == actual || name == "any" { return true }
      pending.extend(_groups().get(name, []))
   }
   false
}

@like(v)
fn require_type(any v, any spec, any msg = "type check failed") any {
   "Returns `v` if it matches the spec, and otherwise panics with `msg`."
   if is_type(v, spec) { return v }
   def str wanted = join(_as_list(spec), "|")
   panic(f"{msg}: expected {wanted}, got {type(v)}")
}

@like(v)
fn assert_type(any v, any spec, any msg = "type check failed") any {
   "The same as `require_type`."
   require_type(v, spec, msg)
}
