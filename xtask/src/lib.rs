//! Builds, tests and measures the project.
