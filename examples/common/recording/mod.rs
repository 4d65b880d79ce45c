//! Recordings of real crowds: `#` comments, then rows of `id frame x y z`.
//!
//! Fields are separated by tabs, spaces, commas or semicolons, and may be quoted or have decimal
//! commas. The order of the columns comes from a header row or `--columns`, which must agree; else
//! from a comment such as `# frame id x/cm y/cm`; else it is the usual one.

mod checks;
mod columns;
mod format;
mod numbers;
mod sighting;
mod units;

pub use columns::Columns;
pub use sighting::Sighting;
pub use units::Unit;

use super::failure::{Failure, quote};
use super::table;
use super::text::Text;
use format::Format;
use numbers::Numbers;
use units::Units;

/// In metres. Farther out, an f32 cannot place a person to the centimetre.
pub const FARTHEST: f32 = 1e5;

#[derive(Debug)]
pub struct Recording {
    /// Sorted by frame, then id. Never empty.
    sightings: Vec<Sighting>,
    /// If a comment gives it.
    pub frames_a_second: Option<f32>,
    /// Why the unit that a flag gave looks wrong. Without a flag, a doubt refuses the file.
    pub doubt: Option<Failure>,
}

impl Recording {
    pub fn from_text(
        text: &Text,
        given: Option<&Columns>,
        unit: Option<Unit>,
    ) -> Result<Self, Failure> {
        let format = Format::of(text)?;
        let mut rows = table::rows(text, format.rows(), format.separator);
        let (line, first) = rows.next().expect("the format has found a row")?;
        let (columns, order_is_certain) = format.order(&first, given)?;
        let by_flag = units_by_flag(given, unit)?;
        let stated = if by_flag.is_some() { by_flag } else { format.units(&columns)? };
        let (units, count) = (stated.unwrap_or([Unit::M; 2]), first.len());

        let (mut sightings, mut ends, mut numbers) = (Vec::new(), Vec::new(), Numbers::default());
        for row in std::iter::once(Ok((line, first))).chain(rows) {
            let (row, mut fields) = row?;
            let fail = |cause: String| text.failure_at(row.number, cause);
            if fields.len() != count {
                let (first, row, found) = (line.number, quote(row.text), fields.len());
                let counts = format!("line {first} has {count} fields, but {row} has {found}");
                return Err(fail(format!("the row is cut or ragged: {counts}")));
            }
            let needed = columns.places.map(|place| &*fields[place]);
            let sighting = read_row(row.number, needed, units, &mut numbers).map_err(fail)?;
            // Without a final line end, the last row may be whole or cut.
            if !text.content().ends_with(char::is_whitespace) {
                ends.push((sighting, fields.swap_remove(count - 1)));
            }
            sightings.push(sighting);
        }
        checks::last_number_is_whole(text, &ends)?;
        let has_spare_fields = count > columns.names.len().max(4) + 1;
        if format.separator == ',' && has_spare_fields && numbers.decimal_mark.is_none() {
            let cause = "commas seem to mark both fields and decimals: \
                         separate fields with semicolons, or name them all with --columns";
            return Err(text.failure_at(line.number, cause));
        }

        sightings.sort_unstable_by_key(|sighting| (sighting.frame, sighting.id, sighting.line));
        checks::nobody_is_in_two_places(text, &sightings)?;
        checks::span_is_sane(text, &sightings)?;
        if !order_is_certain {
            checks::ids_are_not_frames(text, line.number, &sightings)?;
        }
        let frames_a_second = format.frames_a_second();
        match checks::doubt_about_unit(&sightings, stated, frames_a_second) {
            Some(doubt) if by_flag.is_none() => {
                Err(text.failure(format!("{doubt}: settle it with --unit cm, mm or m")))
            }
            doubt => Ok(Self { sightings, frames_a_second, doubt: doubt.map(|d| text.failure(d)) }),
        }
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
}

fn units_by_flag(given: Option<&Columns>, unit: Option<Unit>) -> Result<Option<Units>, Failure> {
    let named = given.map_or(Ok(None), |given| units::of_axes(given.units()));
    let named = named.map_err(|cause| Failure::new(format!("--columns: {cause}")))?;
    match (unit.map(|unit| [unit; 2]), named) {
        (Some(a), Some(b)) if a != b => Err(Failure::new("--unit and --columns disagree")),
        (a, b) => Ok(a.or(b)),
    }
}

fn read_row(
    line: usize,
    [id, frame, x, y]: [&str; 4],
    units: Units,
    numbers: &mut Numbers,
) -> Result<Sighting, String> {
    let (id, frame) = (numbers.whole("the id", id)?, numbers.whole("the frame", frame)?);
    let mut position = [0.0; 2];
    for (axis, (name, field)) in [("x", x), ("y", y)].into_iter().enumerate() {
        position[axis] = (numbers.finite(name, field)? / f64::from(units[axis] as u16)) as f32;
        if position[axis].abs() > FARTHEST {
            return Err(format!(
                "{name} is {}, over {FARTHEST} m from the origin: \
                 move the origin near the crowd, or give the right --unit",
                quote(field)
            ));
        }
    }
    Ok(Sighting { id, frame, position, line })
}
