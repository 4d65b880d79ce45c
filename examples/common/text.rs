//! Text files as people save them: UTF-8, or UTF-16 with a byte-order mark, and any line ends.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::failure::Failure;

/// The largest file that is read.
pub const MAX_BYTES: u64 = 128 << 20;

/// A decoded file, and the name by which messages call it.
#[derive(Debug)]
pub struct Text {
    name: String,
    /// Every line end is `\n`.
    content: String,
}

/// A line that is not blank, without the spaces around it.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// As an editor shows it: from 1, blank lines included.
    pub number: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    /// The first word in lower case, and the rest.
    pub fn key_and_value(self) -> (String, &'a str) {
        let (key, value) = self.text.split_once(char::is_whitespace).unwrap_or((self.text, ""));
        (key.to_ascii_lowercase(), value.trim_start())
    }
}

impl Text {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let (name, mut bytes) = (path.display().to_string(), Vec::new());
        // Pipes and devices report no length, and may never end.
        let read = File::open(path).and_then(|f| f.take(MAX_BYTES + 1).read_to_end(&mut bytes));
        let cause = match read {
            Ok(length) if length as u64 <= MAX_BYTES => return Self::decode(&name, &bytes),
            Ok(_) => format!("the file is over the limit of {} MiB", MAX_BYTES >> 20),
            Err(error) => format!("cannot read it: {error}"),
        };
        Err(Failure::in_file(name, cause))
    }

    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, Failure> {
        // A byte that is not valid becomes U+FFFD, which does no harm in a comment or a name.
        let (content, ..) = encoding_rs::UTF_8.decode(bytes);
        let content = content.replace("\r\n", "\n").replace('\r', "\n");
        let text = Self { name: name.to_owned(), content };
        if text.lines().next().is_none() {
            return Err(text.failure("the file is empty"));
        }
        Ok(text)
    }

    pub fn content(&self) -> &str {
        &self.content
    }

    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> + Clone {
        (1..)
            .zip(self.content.split('\n'))
            .map(|(number, text)| Line { number, text: text.trim() })
            .filter(|line| !line.text.is_empty())
    }

    /// The lines that do not start with `#`.
    pub fn uncommented(&self) -> impl Iterator<Item = Line<'_>> + Clone {
        self.lines().filter(|line| !line.text.starts_with('#'))
    }

    pub fn failure(&self, cause: impl Display) -> Failure {
        Failure::in_file(&self.name, cause)
    }

    pub fn failure_at(&self, line: usize, cause: impl Display) -> Failure {
        self.failure(format!("line {line}: {cause}"))
    }
}
