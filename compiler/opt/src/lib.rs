//! The linker, optimizer and finishing passes for NYIR.
