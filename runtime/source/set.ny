;; Sets: the keys of a dict whose values are all nil.

struct Set { dict members }

fn set_new(int hint) set { Set(dict_new(hint)) }

@inline
fn set_len(set s) int { dict_len(s.members) }

@inline
fn set_has(set s, any item) bool { dict_has(s.members, item) }

@inline
fn set_add(set s, any item) { dict_set(s.members, item, nil) }

@inline
fn set_remove(set s, any item) { dict_remove(s.members, item, nil) }

fn set_clear(set s) { dict_clear(s.members) }

fn set_copy(set s) set { Set(dict_copy(s.members)) }

fn set_members(set s) list { dict_keys(s.members) }

;; The dict that a value is, or that a set keeps its members in.
fn table_of(any value) dict { is_set(value) ? as_set(value).members : as_dict(value) }
