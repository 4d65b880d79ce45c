//! The units of length that a recording may name.

use super::super::failure::quote;

/// Lengths that are not converted, and must not be taken for metres.
const OTHER_LENGTHS: [&str; 8] = ["px", "pixel", "pixels", "ft", "feet", "inches", "dm", "km"];

/// Its value is how many make a metre.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Unit {
    M = 1,
    Cm = 100,
    Mm = 1000,
}

/// Of x and of y.
pub type Units = [Unit; 2];

impl Unit {
    fn named(word: &str) -> Result<Self, String> {
        let stem = word.trim_end_matches('s');
        match (word, stem.strip_suffix("metre").or(stem.strip_suffix("meter"))) {
            ("m", _) | (_, Some("")) => Ok(Self::M),
            ("cm", _) | (_, Some("centi" | "zenti")) => Ok(Self::Cm),
            ("mm", _) | (_, Some("milli")) => Ok(Self::Mm),
            _ => Err(format!("the unit {} is not m, cm or mm", quote(word))),
        }
    }
}

pub fn is_length(word: &str) -> bool {
    Unit::named(word).is_ok() || OTHER_LENGTHS.contains(&word)
}

/// Whether a remark says that something is in a unit that is not converted, as `in feet` does.
pub fn mentions_another(remark: &str) -> bool {
    let remark = remark.to_lowercase();
    let words: Vec<_> = remark.split(|c: char| !c.is_alphanumeric()).collect();
    words.array_windows().any(|[first, next]| *first == "in" && OTHER_LENGTHS.contains(next))
}

/// One name serves both, as in `x y (cm)`.
pub fn of_axes([x, y]: [Option<String>; 2]) -> Result<Option<Units>, String> {
    let both = x.as_ref().or(y.as_ref()).zip(y.as_ref().or(x.as_ref()));
    both.map(|(x, y)| Ok([Unit::named(x)?, Unit::named(y)?])).transpose()
}
