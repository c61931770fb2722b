//! The functions that a host gives to Nytrix modules.
