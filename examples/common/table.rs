//! Rows of numbers as scripts and spreadsheets write them, split into fields.

use std::io::Cursor;

use super::failure::Failure;
use super::text::{Line, Text};

/// In the order in which they are tried. A tab stands for any run of tabs and spaces.
pub const SEPARATORS: [char; 4] = [';', '|', ',', '\t'];

/// The one that sets four numbers apart, since another may be a decimal comma or part of a note.
pub fn separator(row: &str) -> char {
    // A quoted field counts as one number, whatever it holds.
    let row = row.split('"').step_by(2).collect::<Vec<_>>().join("0");
    let between_numbers = SEPARATORS.into_iter().find(|&mark| has_four_numbers(&row, mark));
    between_numbers.or(SEPARATORS.into_iter().find(|&mark| row.contains(mark))).unwrap_or('\t')
}

/// Each row's first line and its fields. A quoted field may run over several lines.
pub fn rows<'a>(
    text: &Text,
    mut lines: impl Iterator<Item = Line<'a>> + Clone,
    separator: char,
) -> impl Iterator<Item = Result<(Line<'a>, Vec<String>), Failure>> {
    records(lines.clone().map(|line| line.text), separator).map_while(move |record| {
        let line = lines.next()?;
        // A stray quote must not swallow the rows after it.
        let is_note = |next: Line| !has_four_numbers(next.text, separator);
        let is_closed = record.as_slice().matches('\n').all(|_| lines.next().is_some_and(is_note));
        let unclosed = || text.failure_at(line.number, "a quote is not closed");
        Some(is_closed.then(|| (line, trimmed(&record))).ok_or_else(unclosed))
    })
}

/// The fields of one line.
pub fn fields(line: &str, separator: char) -> Vec<String> {
    trimmed(&records([line].into_iter(), separator).next().unwrap_or_default())
}

/// Also with a decimal comma, or a typeset minus sign.
pub fn number(field: &str) -> Option<f64> {
    field.parse().or_else(|_| field.replace(',', ".").replace('\u{2212}', "-").parse()).ok()
}

/// Splits at every separator, quoted or not, and drops the padding.
pub fn split(row: &str, separator: char) -> Vec<&str> {
    let is_field = |part: &&str| separator != '\t' || !part.is_empty();
    let parts: Vec<_> = row.split(separator).map(str::trim).filter(is_field).collect();
    // Where tabs alone make a whole row, a space belongs to its field, as in `x (m)`.
    if separator == '\t' && parts.len() < 4 { row.split_whitespace().collect() } else { parts }
}

fn records<'a>(
    lines: impl Iterator<Item = &'a str>,
    separator: char,
) -> impl Iterator<Item = csv::StringRecord> {
    // The crate wants a single delimiter between fields, and a quote right after it.
    let tidy = lines.map(|line| split(line, separator).join(&separator.to_string()) + "\n");
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator as u8);
    let records = builder.from_reader(Cursor::new(String::from_iter(tidy))).into_records();
    records.map(|record| record.expect("a flexible reader of a string cannot fail"))
}

fn trimmed(record: &csv::StringRecord) -> Vec<String> {
    record.iter().map(|field| field.trim_matches('\'').trim().into()).collect()
}

fn has_four_numbers(row: &str, separator: char) -> bool {
    split(row, separator).into_iter().filter_map(number).count() >= 4
}
