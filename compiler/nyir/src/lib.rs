//! NYIR, the intermediate representation of the Nytrix compiler.
