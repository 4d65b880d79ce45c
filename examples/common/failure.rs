//! Why an example stops, as one line that names the file, the line and the cause.

use std::fmt::{self, Display};

/// A message for the user, which always prints as one line.
///
/// It is not an `Error` itself, so that `?` can turn any `Error` into one.
#[derive(Debug)]
pub struct Failure(String);

impl Failure {
    pub fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }

    pub fn in_file(file: impl Display, cause: impl Display) -> Self {
        Self(format!("{file}: {cause}"))
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Even a file's name may hold a line break or a terminal's escape code.
        const PLAIN: [char; 3] = ['"', '\'', '\\'];
        self.0.split_inclusive(PLAIN).try_for_each(|part| {
            let text = part.trim_end_matches(PLAIN);
            write!(f, "{}{}", text.escape_debug(), &part[text.len()..])
        })
    }
}

/// The user's text, cut to a length that fits in a message. Printing the `Failure` escapes it.
pub fn quote(text: &str) -> String {
    const LONGEST: usize = 40;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("\"{}...\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}
