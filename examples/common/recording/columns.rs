//! Which column holds what, as a header or `--columns` names them.

use std::str::FromStr;

use super::units;

/// The columns that are read. Arrays of four in this module are in this order.
pub const NEEDED: [&str; 4] = ["id", "frame", "x", "y"];

/// What headers call each needed column, in lower case and without punctuation.
const SPELLINGS: [&str; 4] = [
    "id pid ped pedid pedestrian pedestrianid persid person personid agent agentid trackid",
    "frame fr frameid frameno framenr framenumber",
    "x posx xpos positionx",
    "y posy ypos positiony",
];

/// The order of a file's columns, such as `frame,id,x,y`. Any other name skips a column.
#[derive(Clone, Debug, PartialEq)]
pub struct Columns {
    /// Where the id, the frame, x and y are, from 0.
    pub(super) places: [usize; 4],
    /// As they were written, skipped ones included. Empty for the usual order.
    pub(super) names: Vec<String>,
}

impl Columns {
    pub(super) const USUAL: Self = Self { places: [0, 1, 2, 3], names: Vec::new() };

    pub(super) fn from_names(names: &[String]) -> Result<Self, String> {
        let mut places = [0; 4];
        for (needed, name) in NEEDED.iter().enumerate() {
            let mut found =
                (0..names.len()).filter(|&place| meaning(&names[place]) == Some(needed));
            places[needed] = match (found.next(), found.next()) {
                (Some(place), None) => place,
                (None, _) => return Err(format!("no column is named {name}")),
                _ => return Err(format!("more than one column could be {name}")),
            };
        }
        Ok(Self { places, names: names.to_vec() })
    }

    /// What the names of x and y give as their units, such as `cm` for `x/cm`.
    pub(super) fn units(&self) -> [Option<String>; 2] {
        [self.places[2], self.places[3]].map(|place| stem_and_unit(self.names.get(place)?).1)
    }
}

impl FromStr for Columns {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        Self::from_names(&list.split(',').map(|name| name.trim().into()).collect::<Vec<_>>())
            .map_err(|cause| format!("{cause}: name id, frame, x and y once each"))
    }
}

/// A name's place in `NEEDED`.
fn meaning(name: &str) -> Option<usize> {
    let (stem, _) = stem_and_unit(name);
    SPELLINGS.iter().position(|known| known.split(' ').any(|known| known == stem))
}

/// `Pos X [cm]` gives `posx` and `cm`, as do `pos_x/cm`, `pos_x_cm` and `pos x in cm`.
fn stem_and_unit(name: &str) -> (String, Option<String>) {
    let name = name.to_lowercase().replace('\t', " ");
    let suffix = name.rsplit_once(['_', ' ']).filter(|(_, unit)| units::is_length(unit));
    let (stem, unit) = name.split_once(['/', '(', '[']).or(suffix).unwrap_or((&name, ""));
    let mut stem: Vec<_> = stem.trim().split(|c: char| !c.is_alphanumeric()).collect();
    stem.pop_if(|word| *word == "in");
    let unit = unit.trim_matches(|c: char| !c.is_alphanumeric()).trim_start_matches("in ");
    (stem.concat(), (!unit.is_empty()).then(|| unit.into()))
}
