;; Dicts as free functions. Keys keep the order in which they were first added.

use std.prelude (dict)

fn dict_len(dict d) int {
   "The number of entries."
   d.len
}

fn dict_keys(dict d) list {
   "The keys, in order."
   d.keys()
}

fn dict_values(dict d) list {
   "The values, in order."
   d.values()
}

fn dict_items(dict d) list {
   "A `[key, value]` list for each entry, in order."
   d.items()
}

@like(d)
fn dict_clone(dict d) dict {
   "A shallow copy."
   rt.dict_copy(d)
}

@like(d)
fn dict_clear(dict d) dict {
   "Removes every entry and returns the dict."
   d.clear()
}

fn dict_read(dict d, any key, any default = nil) any {
   "The value of `key`, or `default`."
   d.get(key, default)
}

@like(d)
@stores(key, v)
fn dict_write(dict d, any key, any v) dict {
   "Does `d[key] = v` and returns the dict."
   d.put(key, v)
}

fn dict_has(dict d, any key) bool {
   "Whether `key` is there."
   rt.dict_has(d, key)
}

fn dict_exists(dict d, any key) bool {
   "The same as `dict_has`."
   rt.dict_has(d, key)
}

@like(d)
fn dict_del(dict d, any key) dict {
   "Drops `key` if it is there, and returns the dict."
   rt.dict_remove(d, key, nil)
   d
}

@like(d)
fn dict_remove(dict d, any key) dict {
   "The same as `dict_del`."
   dict_del(d, key)
}

fn dict_pop(dict d, any key, any default = nil) any {
   "Removes `key` and returns its value, or `default` if it is not there."
   rt.dict_remove(d, key, default)
}

fn dict_popitem(dict d) any {
   "Removes the newest entry and returns `[key, value]`; nil if the dict is empty."
   if d.len == 0 { return nil }
   def int newest = rt.dict_end(d) - 1
   def list pair = [rt.dict_key_at(d, newest), rt.dict_value_at(d, newest)]
   rt.dict_remove_at(d, newest)
   pair
}

fn dict_setdefault(dict d, any key, any default = nil) any {
   "The value of `key`, which is first set to `default` if it is not there."
   def int entry = rt.dict_find(d, key)
   if entry >= 0 { return rt.dict_value_at(d, entry) }
   d[key] = default
   default
}

@like(d)
fn dict_merge(dict d, dict other) dict {
   "Copies the entries of `other` into `d`, replacing values, and returns `d`."
   for entry in range(rt.dict_end(other)) {
      if rt.dict_is_live(other, entry) {
         d[rt.dict_key_at(other, entry)] = rt.dict_value_at(other, entry)
      }
   }
   d
}
