//! Checks on the finished typed tree. They report, and never change what a program does.

pub(crate) mod effects;
pub(crate) mod ownership;
