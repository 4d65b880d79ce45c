//! Text files as people save them: UTF-8, UTF-16 or Latin-1, with any line ends.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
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

/// A line that is not blank, without the spaces at its end.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// As an editor shows it: from 1, blank lines included.
    pub number: usize,
    pub text: &'a str,
}

impl Text {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let name = path.display().to_string();
        match read_within_limit(path) {
            Ok(Some(bytes)) => Self::decode(&name, &bytes),
            Ok(None) => {
                let cause = format!("the file is over the limit of {} MiB", MAX_BYTES >> 20);
                Err(Failure::in_file(name, cause))
            }
            Err(error) => Err(Failure::in_file(name, format!("cannot read it: {error}"))),
        }
    }

    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, Failure> {
        let content = match bytes {
            [0xff, 0xfe, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
            [0xfe, 0xff, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
            _ => from_utf8_or_latin1(bytes),
        };
        let text = Self {
            name: name.to_owned(),
            // Old DOS programs end a file with Ctrl-Z.
            content: content.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n"),
        };
        if let Some(line) = text.lines().find(|line| line.text.contains('\0')) {
            return Err(text.failure_at(line.number, "this is not text: save the file as UTF-8"));
        }
        if text.lines().next().is_none() {
            return Err(text.failure("the file is empty"));
        }
        Ok(text)
    }

    pub fn content(&self) -> &str {
        self.content.trim_start_matches('\u{feff}')
    }

    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        (1..)
            .zip(self.content.split('\n'))
            .map(|(number, text)| Line {
                number,
                // Joined files have a byte-order mark at the start of each part.
                text: text.trim_start_matches('\u{feff}').trim_end(),
            })
            .filter(|line| !line.text.is_empty())
    }

    /// Without a final line end, the last line may be whole or cut.
    pub fn ends_mid_line(&self) -> bool {
        !self.content.ends_with(char::is_whitespace)
    }

    pub fn failure(&self, cause: impl Display) -> Failure {
        Failure::in_file(&self.name, cause)
    }

    pub fn failure_at(&self, line: usize, cause: impl Display) -> Failure {
        Failure::at_line(&self.name, line, cause)
    }
}

fn read_within_limit(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let file = File::open(path)?;
    if file.metadata()?.len() > MAX_BYTES {
        return Ok(None);
    }
    // Pipes and devices report no length, and may never end.
    let mut bytes = Vec::new();
    let length = file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    Ok((length as u64 <= MAX_BYTES).then_some(bytes))
}

/// Damage becomes U+FFFD, which no reader accepts outside a comment.
fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let (pairs, odd_byte) = bytes.as_chunks();
    char::decode_utf16(pairs.iter().map(|&pair| unit(pair)))
        .map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER))
        .chain(odd_byte.iter().map(|_| char::REPLACEMENT_CHARACTER))
        .collect()
}

fn from_utf8_or_latin1(bytes: &[u8]) -> String {
    let mut content = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        content.push_str(chunk.valid());
        content.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
    }
    content
}
