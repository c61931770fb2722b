//! Sorting that is compiled once. Each use of `slice::sort` adds some 2 kB, gzipped, to the
//! compiler that a page downloads.

use std::cmp::Ordering;

/// A stable sort, for lists that are short or off the hot path.
pub fn sort_by_key<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    if items.len() < 2 {
        return;
    }
    let order = sorted_indices(items.len(), &|a, b| key(&items[a]).cmp(&key(&items[b])));
    let mut unsorted: Vec<_> = items.drain(..).map(Some).collect();
    for index in order {
        items.extend(unsorted[index].take());
    }
}

#[inline(never)]
fn sorted_indices(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices: Vec<_> = (0..count).collect();
    indices.sort_by(|&a, &b| compare(a, b));
    indices
}

#[cfg(test)]
mod tests {
    #[test]
    fn equal_keys_keep_their_order() {
        let mut words = vec!["three", "two", "a", "seven", "one"];
        super::sort_by_key(&mut words, |word| word.len());
        assert_eq!(words, ["a", "two", "one", "three", "seven"]);
    }
}
