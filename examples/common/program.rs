//! An example's way in and out: flags, standard output and the exit code.

use std::fmt;
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::failure::Failure;

/// Parses the flags and runs `example`. A bad flag exits with 2, and any other failure with 1.
pub fn run<Flags: clap::Parser>(
    example: impl FnOnce(Flags, &mut Output) -> Result<(), Failure>,
) -> ExitCode {
    let Err(failure) = example(Flags::parse(), &mut Output) else {
        return ExitCode::SUCCESS;
    };
    tell("error", failure);
    ExitCode::FAILURE
}

/// Writes one line on stderr. `eprintln!` would panic if that is closed.
pub fn tell(kind: &str, message: Failure) {
    let _ = writeln!(io::stderr(), "{kind}: {message}");
}

/// For a flag that names a picture. A slip such as `--png rooms.map` must not destroy the map.
pub fn png_path(text: &str) -> Result<PathBuf, &'static str> {
    if text.ends_with(".png") { Ok(text.into()) } else { Err("the name must end in .png") }
}

/// Standard output, for `writeln!(out, ...)?`. `println!` would panic under `| head`.
#[derive(Debug)]
pub struct Output;

impl Output {
    pub fn write_fmt(&mut self, text: fmt::Arguments) -> Result<(), Failure> {
        match io::stdout().write_fmt(text) {
            // The reader has seen enough, but may still want the picture finished.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            other => other.map_err(|error| Failure::in_file("standard output", error)),
        }
    }
}
