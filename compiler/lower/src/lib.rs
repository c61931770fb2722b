//! Lowers the typed tree of Nytrix to NYIR.
