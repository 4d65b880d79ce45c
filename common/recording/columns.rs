//! Which column holds what, as a header or `--columns` names them.

use std::str::FromStr;

use super::super::failure::quote;

/// The columns that are read. Arrays of four in this module are in this order.
pub const NEEDED: [&str; 4] = ["id", "frame", "x", "y"];

/// What headers call each needed column, in lower case and without punctuation.
const SPELLINGS: [&[&str]; 4] = [
    &[
        "id",
        "pid",
        "ped",
        "pedid",
        "pedestrian",
        "pedestrianid",
        "persid",
        "person",
        "personid",
        "agent",
        "agentid",
        "trackid",
    ],
    &["frame", "fr", "frameid", "frameno", "framenr", "framenumber"],
    &["x", "posx", "xpos", "positionx"],
    &["y", "posy", "ypos", "positiony"],
];

/// The order of a file's columns, such as `frame,id,x,y`. Any other name skips a column.
#[derive(Clone, Debug, PartialEq)]
pub struct Columns {
    /// Where the id, the frame, x and y are, from 0.
    pub(super) places: [usize; 4],
    /// How many columns were named, skipped ones included.
    pub(super) named: usize,
}

impl Columns {
    pub(super) const USUAL: Self = Self { places: [0, 1, 2, 3], named: 4 };

    pub(super) fn from_names(names: &[&str]) -> Result<Self, String> {
        let mut places = [0; 4];
        for (needed, name) in NEEDED.iter().enumerate() {
            let mut found = (0..names.len()).filter(|&place| meaning(names[place]) == Some(needed));
            places[needed] = match (found.next(), found.next()) {
                (Some(place), None) => place,
                (None, _) => return Err(format!("no column is named {name}")),
                _ => return Err(format!("more than one column could be {name}")),
            };
        }
        Ok(Self { places, named: names.len() })
    }

    /// Whether a header's names allow this order. Names that we don't know allow anything.
    pub(super) fn check_against(&self, names: &[&str]) -> Result<(), String> {
        for (needed, &place) in self.places.iter().enumerate() {
            let Some(&name) = names.get(place) else {
                continue;
            };
            let agrees = match meaning(name) {
                Some(meant) => meant == needed,
                None => !names.iter().any(|other| meaning(other) == Some(needed)),
            };
            if !agrees {
                return Err(format!(
                    "the header calls column {} {}, but --columns calls it {}: drop one of them",
                    place + 1,
                    quote(name),
                    NEEDED[needed]
                ));
            }
        }
        Ok(())
    }
}

impl FromStr for Columns {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        Self::from_names(&list.split(',').map(str::trim).collect::<Vec<_>>())
            .map_err(|cause| format!("{cause}: name id, frame, x and y once each"))
    }
}

/// How many of a coordinate column's units make a metre: 100 for `x/cm`.
pub(super) fn units_a_metre(name: &str) -> Result<f64, String> {
    match stem_and_unit(name).1.as_str() {
        "" | "m" | "metre" | "metres" | "meter" | "meters" => Ok(1.0),
        "cm" => Ok(100.0),
        "mm" => Ok(1000.0),
        _ => Err(format!("column {} is not in m, cm or mm", quote(name))),
    }
}

/// A name's place in `NEEDED`.
fn meaning(name: &str) -> Option<usize> {
    let (stem, _) = stem_and_unit(name);
    SPELLINGS.iter().position(|known| known.contains(&&*stem))
}

/// `Pos X [cm]` gives `posx` and `cm`, as do `pos_x/cm` and `pos_x_cm`.
fn stem_and_unit(name: &str) -> (String, String) {
    let name = name.to_lowercase();
    let suffix = name.rsplit_once(['_', ' ']);
    let (stem, unit) = name
        .split_once(['/', '(', '['])
        .or(suffix.filter(|(_, unit)| ["m", "cm", "mm"].contains(unit)))
        .unwrap_or((&name, ""));
    let plain = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect();
    (plain(stem), plain(unit))
}
