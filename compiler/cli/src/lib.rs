//! The ny command.
