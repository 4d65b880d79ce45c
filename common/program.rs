//! An example's way in and out: flags, standard output and the exit code.

use std::fmt;
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::failure::Failure;

/// Parses the flags and runs `example`. A bad flag exits with 2 and any other failure with 1, each
/// after one line on stderr.
pub fn run<Flags: clap::Parser>(
    example: impl FnOnce(Flags, &mut Output) -> Result<(), Failure>,
) -> ExitCode {
    let (failure, code) = match Flags::try_parse() {
        Ok(flags) => match example(flags, &mut Output { closed: false }) {
            Ok(()) => return ExitCode::SUCCESS,
            Err(failure) => (failure, 1),
        },
        Err(error) if error.use_stderr() => (bad_flag(&error), 2),
        Err(help) => help.exit(),
    };
    // If stderr is closed too, the exit code is all that is left.
    let _ = writeln!(io::stderr(), "error: {failure}");
    ExitCode::from(code)
}

/// clap's cause and tips on one line, without the usage that follows them.
pub fn bad_flag(error: &clap::Error) -> Failure {
    let text = error.to_string();
    let paragraphs: Vec<String> = text
        .trim_start_matches("error: ")
        .split("\n\n")
        .take_while(|part| !part.starts_with("Usage:") && !part.starts_with("For more"))
        .map(|part| part.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    Failure::new(format!("{} (see --help)", paragraphs.join("; ")))
}

/// For a flag that names a picture. A slip such as `--png rooms.map` must not destroy the map.
pub fn png_path(text: &str) -> Result<PathBuf, &'static str> {
    if text.ends_with(".png") { Ok(text.into()) } else { Err("the name must end in .png") }
}

/// Standard output, for `writeln!(out, ...)?`. `println!` would panic under `| head`.
#[derive(Debug)]
pub struct Output {
    closed: bool,
}

impl Output {
    pub fn write_fmt(&mut self, text: fmt::Arguments) -> Result<(), Failure> {
        if self.closed {
            return Ok(());
        }
        match io::stdout().write_fmt(text) {
            // The reader has seen enough, but may still want the picture finished.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => self.closed = true,
            Err(error) => return Err(Failure::in_file("standard output", error)),
            Ok(()) => {}
        }
        Ok(())
    }
}
