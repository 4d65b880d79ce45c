//! Which of a file's layers holds the walls.

use std::io::Write;
use std::path::Path;

use super::super::failure::{Failure, quote};
use super::super::map::Map;
use super::super::text::Text;
use super::{Layer, Level};

const WALL_WORDS: [&str; 4] = ["wall", "collision", "solid", "obstacle"];

#[derive(clap::Args, Debug, Default)]
pub struct Choice {
    /// The level of an LDtk project [default: the first]
    #[arg(long, value_name = "NAME", requires = "map")]
    pub level: Option<String>,
    /// The Tiled or LDtk layer whose cells are walls [default: one named like "walls" or
    /// "collision", or else the first that leaves open ground]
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
        let is_named_so =
            |layer: &&Layer| WALL_WORDS.iter().any(|word| layer.name.to_lowercase().contains(word));
        let is_mixed =
            |layer: &&Layer| layer.cells.contains(&0) && layer.cells.iter().any(|&cell| cell != 0);
        let layers = || level.layers.iter();
        let layer = match &self.walls {
            Some(name) => Some(named("layer", name, &level.layers, |layer| &layer.name)?),
            None => layers().find(is_named_so).or(layers().find(is_mixed)).or(layers().next()),
        };
        Ok((level, layer.ok_or("it has no tile layer or IntGrid layer to take walls from")?))
    }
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
