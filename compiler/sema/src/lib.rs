//! Names, types and the typed tree of Nytrix.
