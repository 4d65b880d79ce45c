//! Which of a file's layers holds the walls.

use std::io::Write;
use std::path::Path;

use super::super::failure::{Failure, quote};
use super::super::map::Map;
use super::super::text::Text;
use super::{Layer, Level};

/// Parts of a layer's name, in lower case and without anything but letters.
const COLLISION_WORDS: [&str; 2] = ["collision", "collider"];
const WALL_WORDS: [&str; 3] = ["wall", "solid", "obstacle"];
const DECORATION_WORDS: [&str; 6] = ["deco", "paper", "shadow", "nocolli", "noncolli", "nonsolid"];

#[derive(clap::Args, Debug, Default)]
pub struct Choice {
    /// The level of an LDtk project [default: the first]
    #[arg(long, value_name = "NAME", requires = "map")]
    pub level: Option<String>,
    /// The Tiled or LDtk layer whose cells are walls [default: one named like "collision", or
    /// else like "walls", or else the first that leaves open ground]
    #[arg(long, value_name = "LAYER", requires = "map")]
    pub walls: Option<String>,
}

impl Choice {
    /// A MovingAI map, a Tiled map or an LDtk project. Where it had to choose, stderr says so.
    pub fn read(&self, path: &Path) -> Result<Map, Failure> {
        let text = Text::read(path)?;
        if !super::recognises(&text) {
            return match (&self.level, &self.walls) {
                (None, None) => Map::from_text(&text),
                _ => Err(text.failure("--level and --walls are for Tiled and LDtk files")),
            };
        }
        let levels = super::read(&text, path.parent().unwrap_or(path))?;
        let (level, layer) = self.choose(&levels).map_err(|cause| text.failure(cause))?;
        for (flag, name, given, count) in [
            ("--level", &level.name, &self.level, levels.len()),
            ("--walls", &layer.name, &self.walls, level.layers.len()),
        ] {
            if given.is_none() && count > 1 {
                let note = text.failure(format!("taking {flag} {}, one of {count}", quote(name)));
                let _ = writeln!(std::io::stderr(), "note: {note}");
            }
        }
        Ok(Map::new(layer.size, layer.cells.iter().map(|&cell| cell != 0).collect()))
    }

    pub fn choose<'a>(&self, levels: &'a [Level]) -> Result<(&'a Level, &'a Layer), String> {
        let level = match &self.level {
            Some(name) => named("level", name, levels, |level| &level.name)?,
            None => &levels[0],
        };
        let layer = match &self.walls {
            Some(name) => Some(named("layer", name, &level.layers, |layer| &layer.name)?),
            None => level.layers.iter().min_by_key(|layer| rank(layer)),
        };
        Ok((level, layer.ok_or("it has no tile layer or IntGrid layer to take walls from")?))
    }
}

/// Lowest for the layer that is likeliest to hold the walls. Earlier tests outweigh later ones.
fn rank(layer: &Layer) -> [bool; 6] {
    let name = layer.name.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
    let is = |words: &[&str]| words.contains(&name.trim_end_matches('s'));
    let is_empty = layer.cells.iter().all(|&cell| cell == 0);
    [
        has(&DECORATION_WORDS),
        !has(&COLLISION_WORDS) && !has(&WALL_WORDS),
        is_empty,
        !has(&COLLISION_WORDS),
        !is(&COLLISION_WORDS) && !is(&WALL_WORDS),
        !layer.cells.contains(&0),
    ]
}

fn named<'a, T>(
    kind: &str,
    wanted: &str,
    all: &'a [T],
    name: impl Fn(&T) -> &String,
) -> Result<&'a T, String> {
    all.iter().find(|one| name(one) == wanted).ok_or_else(|| {
        let names: Vec<_> = all.iter().take(6).map(|one| quote(name(one))).collect();
        let more = if all.len() > names.len() { ", ..." } else { "" };
        format!("it has no {kind} {}: there are [{}{more}]", quote(wanted), names.join(", "))
    })
}
