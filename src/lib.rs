//! Exact, fast and deterministic spatial layers for games with many entities.

#![forbid(unsafe_code)]
