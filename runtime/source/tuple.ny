;; Tuples. The values are in the tail.

struct Tuple { int size }

fn tuple_new(int size) tuple {
   if size > MAX_ITEMS { out_of_memory() }
   def tuple t = with_tail(Tuple(size), size * 8)
   for(mut at = 0 at < size ++at){ put_value(t, at, nil) }
   t
}

@inline
fn tuple_len(tuple t) int { t.size }

fn tuple_from_list(list xs) tuple {
   def tuple t = tuple_new(list_len(xs))
   for(mut at = 0 at < t.size ++at){ put_value(t, at, list_item(xs, at)) }
   t
}

fn tuple_to_list(tuple t) list {
   def list xs = list_new(t.size)
   for(mut at = 0 at < t.size ++at){ list_append(xs, value_at(t, at)) }
   xs
}
