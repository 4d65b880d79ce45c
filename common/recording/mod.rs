//! Recordings of real crowds: `#` comments, then rows of `id frame x y z`, in metres.
//!
//! Fields are separated by tabs, spaces, commas or semicolons, and may be quoted or have decimal
//! commas. The order of the columns comes from a header row or `--columns`, which must agree; else
//! from a comment such as `# frame id x/cm y/cm`; else it is the usual one.

mod checks;
mod columns;
mod fields;
mod format;

use std::path::Path;

pub use columns::Columns;

use super::failure::{Failure, quote};
use super::text::Text;
use fields::{Numbers, Separator};
use format::Format;

/// In metres. Farther out, an f32 cannot place a person to the centimetre.
pub const FARTHEST: f32 = 1e5;

/// Where one person was in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    pub id: i64,
    pub frame: i64,
    pub position: [f32; 2],
    line: usize,
}

#[derive(Debug)]
pub struct Recording {
    /// Sorted by frame, then id. Never empty.
    sightings: Vec<Sighting>,
    frames_a_second: Option<f32>,
}

impl Recording {
    pub fn read(path: &Path, columns: Option<&Columns>) -> Result<Self, Failure> {
        Self::from_text(&Text::read(path)?, columns)
    }

    pub fn from_text(text: &Text, columns: Option<&Columns>) -> Result<Self, Failure> {
        let format = Format::of(text, columns)?;
        let mut sightings = read_rows(text, &format)?;
        sightings.sort_unstable_by_key(|sighting| (sighting.frame, sighting.id, sighting.line));
        checks::nobody_is_in_two_places(text, &sightings)?;
        checks::span_is_sane(text, &sightings)?;
        if !format.order_is_certain {
            checks::ids_are_not_frames(text, format.first_line, &sightings)?;
        }
        Ok(Self { sightings, frames_a_second: format.frames_a_second })
    }

    /// Every frame from the first to the last, empty ones too, with the people in it.
    pub fn frames(&self) -> impl Iterator<Item = (i64, &[Sighting])> {
        let mut rest = &self.sightings[..];
        (rest[0].frame..=rest[rest.len() - 1].frame).map(move |frame| {
            let people;
            (people, rest) = rest.split_at(rest.partition_point(|s| s.frame == frame));
            (frame, people)
        })
    }

    pub fn sightings(&self) -> &[Sighting] {
        &self.sightings
    }

    /// If a comment gives it.
    pub fn frames_a_second(&self) -> Option<f32> {
        self.frames_a_second
    }
}

fn read_rows(text: &Text, format: &Format) -> Result<Vec<Sighting>, Failure> {
    let mut sightings = Vec::new();
    let mut numbers = Numbers::default();
    let mut last_field = checks::LastField::default();
    let mut last_line = format.first_line;
    for line in text.lines().filter(|line| line.number >= format.first_line) {
        last_line = line.number;
        let fail = |cause: String| text.failure_at(line.number, cause);
        if line.text.len() > format::LONGEST_LINE {
            return Err(fail("the line is too long to be a row".into()));
        }
        // Joined files repeat their header.
        let Some(row) = format::content(line.text).filter(|&row| Some(row) != format.header) else {
            continue;
        };
        let fields = format.separator.split(row).map_err(fail)?;
        if fields.len() != format.fields {
            return Err(fail(format!(
                "the row is cut or ragged: line {} has {} fields, but {} has {}",
                format.first_line,
                format.fields,
                quote(row),
                fields.len()
            )));
        }
        let sighting = read_row(line.number, &fields, format, &mut numbers).map_err(fail)?;
        last_field.see(sighting.id, fields[fields.len() - 1]);
        sightings.push(sighting);
    }

    let ends_in_a_row =
        text.ends_mid_line() && sightings.last().is_some_and(|s| s.line == last_line);
    if ends_in_a_row && last_field.looks_cut() {
        let cause = "the last number looks cut: if it is whole, end the line with a line break";
        return Err(text.failure_at(last_line, cause));
    }
    let has_spare_fields = format.fields > format.columns.named + 1;
    if format.separator == Separator::Mark(',') && has_spare_fields && !numbers.saw_decimals() {
        let cause = "commas seem to mark both fields and decimals: \
                     separate fields with semicolons, or name them all with --columns";
        return Err(text.failure_at(format.first_line, cause));
    }
    Ok(sightings)
}

fn read_row(
    line: usize,
    fields: &[&str],
    format: &Format,
    numbers: &mut Numbers,
) -> Result<Sighting, String> {
    let [id, frame, x, y] = format.columns.places.map(|place| fields[place]);
    let (id, frame) = (numbers.whole("the id", id)?, numbers.whole("the frame", frame)?);
    let mut position = [0.0; 2];
    for (axis, (name, field)) in [("x", x), ("y", y)].into_iter().enumerate() {
        position[axis] = (numbers.finite(name, field)? / format.units_a_metre[axis]) as f32;
        if position[axis].abs() > FARTHEST {
            return Err(format!(
                "{name} is {}, over {FARTHEST} m from the origin: move the origin near the crowd",
                quote(field)
            ));
        }
    }
    Ok(Sighting { id, frame, position, line })
}
