//! Which of a file's layers holds the walls, and which of its values they are.

use std::path::Path;

use super::super::failure::{Failure, quote};
use super::super::map::{Ground, Map};
use super::super::program;
use super::super::text::Text;
use super::file;
use super::layer::{Kind, Layer, Level};
use super::values::Values;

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
    /// else like "walls", or else the only one]
    #[arg(long, value_name = "LAYER", requires = "map")]
    pub walls: Option<String>,
    /// The values in that layer that are walls, such as 1,65-80 [default: all but 0]
    #[arg(long, value_name = "LIST", requires = "map")]
    pub wall_values: Option<Values>,
}

impl Choice {
    /// A MovingAI map, a Tiled map or an LDtk project. Where it had to choose, stderr says so.
    pub fn read(&self, path: &Path) -> Result<Map, Failure> {
        let text = Text::read(path)?;
        if !file::is_from_an_editor(&text) {
            let cause = "--level, --walls and --wall-values are for Tiled and LDtk files";
            return match (&self.level, &self.walls, &self.wall_values) {
                (None, None, None) => Map::from_text(&text),
                _ => Err(text.failure(cause)),
            };
        }
        let levels = file::read(&text, path.parent().unwrap_or(path))?;
        let (level, layer) = self.choose(&levels).map_err(|cause| text.failure(cause))?;
        let values = Values::of(&layer.cells);
        for (flag, taken, is_given, count) in [
            ("--level", quote(&level.name), self.level.is_some(), levels.len()),
            ("--walls", quote(&layer.name), self.walls.is_some(), level.layers.len()),
            ("--wall-values", values.to_string(), self.wall_values.is_some(), values.count()),
        ] {
            if !is_given && count > 1 {
                let note = format!("taking {flag} {taken} ({count} to choose from)");
                program::tell("note", text.failure(note));
            }
        }
        let walls = self.wall_values.as_ref();
        let is_wall = |cell: u32| walls.map_or(cell != 0, |walls| walls.contains(cell));
        let ground = |&cell: &u32| if is_wall(cell) { Ground::Wall } else { Ground::Land };
        let ground: Vec<_> = layer.cells.iter().map(ground).collect();
        if walls.is_some() && !ground.contains(&Ground::Wall) {
            return Err(text.failure(format!("the layer has none of --wall-values, only {values}")));
        }
        Ok(Map::new(layer.size, ground))
    }

    pub fn choose<'a>(&self, levels: &'a [Level]) -> Result<(&'a Level, &'a Layer), String> {
        let level = match &self.level {
            Some(name) => named("level", name, levels, |level| &level.name)?,
            None => &levels[0],
        };
        let layer = match &self.walls {
            Some(name) => named("layer", name, &level.layers, |layer| &layer.name)?,
            None => likeliest(&level.layers)?,
        };
        match &layer.omission {
            Some(cause) => Err(format!("layer {}: {cause}", quote(&layer.name))),
            None => Ok((level, layer)),
        }
    }
}

/// The one layer that outranks all others, and is no decoration.
fn likeliest(layers: &[Layer]) -> Result<&Layer, String> {
    let is_plain =
        |layer: &&Layer| !DECORATION_WORDS.iter().any(|word| letters(layer).contains(word));
    let best = layers.iter().filter(is_plain).map(rank).min();
    let tied: Vec<_> = layers.iter().filter(is_plain).filter(|&l| Some(rank(l)) == best).collect();
    let [layer] = tied[..] else {
        let names = list(layers, |layer| &layer.name);
        return Err(format!("no layer is clearly the walls: give --walls, with one of {names}"));
    };
    Ok(layer)
}

fn letters(layer: &Layer) -> String {
    layer.name.to_lowercase().replace(|c: char| !c.is_alphabetic(), "")
}

/// Lowest for the layer that is likeliest to hold the walls. Earlier tests outweigh later ones.
fn rank(layer: &Layer) -> ([bool; 4], Kind) {
    let name = letters(layer);
    let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
    let is = |words: &[&str]| words.contains(&name.trim_end_matches('s'));
    let is_empty = layer.omission.is_none() && layer.cells.iter().all(|&cell| cell == 0);
    let is_unnamed = !has(&COLLISION_WORDS) && !has(&WALL_WORDS);
    let has_more_words = !is(&COLLISION_WORDS) && !is(&WALL_WORDS);
    ([is_unnamed, is_empty, !has(&COLLISION_WORDS), has_more_words], layer.kind)
}

fn named<'a, T>(
    kind: &str,
    wanted: &str,
    all: &'a [T],
    name: impl Fn(&T) -> &String,
) -> Result<&'a T, String> {
    let missing = || format!("it has no {kind} {}: there are {}", quote(wanted), list(all, &name));
    all.iter().find(|one| name(one) == wanted).ok_or_else(missing)
}

fn list<T>(all: &[T], name: impl Fn(&T) -> &String) -> String {
    let names: Vec<_> = all.iter().take(6).map(|one| quote(name(one))).collect();
    let more = if all.len() > names.len() { ", ..." } else { "" };
    format!("[{}{more}]", names.join(", "))
}
