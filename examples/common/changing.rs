//! Scenarios of the Grid-based Path Planning Competition whose map changes: a header, and then
//! commands that lay a patch or ask for a path. The patches are small maps in a file of their own.

use std::path::Path;

use super::failure::{Failure, quote};
use super::map::{self, Ground, Map};
use super::scenario::{Journey, read_cell, read_journey, whole};
use super::text::{Line, Text};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// Lays one of the patches, with its top left on this cell. It lies within the map.
    Patch { number: usize, corner: [u32; 2] },
    /// Its length is negative if there is no way.
    Query(Journey),
}

/// The map starts all open.
#[derive(Clone, Debug, PartialEq)]
pub struct ChangingScenario {
    /// The width and the height.
    pub size: [u32; 2],
    pub patches: Vec<Map>,
    pub commands: Vec<Command>,
}

impl ChangingScenario {
    /// The file of patches is looked for from the scenario's folder.
    pub fn read(path: &Path) -> Result<Self, Failure> {
        Self::from_text(&Text::read(path)?, |name| Text::read(&path.with_file_name("").join(name)))
    }

    pub fn from_text(
        text: &Text,
        open: impl FnOnce(&str) -> Result<Text, Failure>,
    ) -> Result<Self, Failure> {
        let mut lines = text.uncommented();
        let (size, patch_file) = read_header(text, &mut lines)?;
        let patches = read_patches(&open(patch_file)?)?;
        let read = |line: Line| {
            read_command(line.text, size, &patches)
                .map_err(|cause| text.failure_at(line.number, cause))
        };
        Ok(Self { size, commands: lines.map(read).collect::<Result<_, _>>()?, patches })
    }

    /// The cells that a patch sets, each with what it becomes.
    pub fn cells(
        &self,
        number: usize,
        [left, top]: [u32; 2],
    ) -> impl Iterator<Item = ([u32; 2], Ground)> {
        let rows = (top..).zip(self.patches[number].ground());
        rows.flat_map(move |(y, row)| (left..).zip(row).map(move |(x, &ground)| ([x, y], ground)))
    }
}

/// The map's size, and the name of the file of patches.
fn read_header<'a>(
    text: &Text,
    lines: impl Iterator<Item = Line<'a>>,
) -> Result<([u32; 2], &'a str), Failure> {
    let (keys, mut patches) = (["version", "height", "width", "cost", "patch", "commands"], "");
    let (size, end) = map::read_header(text, lines, &keys, |key, value| match key {
        "version" if value.parse() != Ok(2.0) => {
            Err(format!("the version is {}: a map that changes has 2", quote(value)))
        }
        "cost" if !value.split_whitespace().any(|name| name.eq_ignore_ascii_case("octile")) => {
            Err(format!("the cost is {}: it must be octile", quote(value)))
        }
        "patch" if !std::mem::replace(&mut patches, value).is_empty() => {
            Err("the header gives the patch twice".into())
        }
        _ => Ok(()),
    })?;
    if patches.is_empty() {
        return Err(text.failure_at(end, "the header gives no file of patches"));
    }
    Ok((size, patches))
}

fn read_patches(text: &Text) -> Result<Vec<Map>, Failure> {
    let (mut lines, mut patches, mut promised) = (text.uncommented(), Vec::new(), None);
    while let Some(line) = lines.next() {
        let fail = |cause: String| text.failure_at(line.number, cause);
        let (key, value) = line.key_and_value();
        match key.as_str() {
            "type" => {}
            "patches" => promised = Some(whole("number of patches", value).map_err(fail)?),
            "patch" if value.parse() == Ok(patches.len()) => {
                patches.push(Map::from_lines(text, &mut lines)?)
            }
            _ => {
                let (next, found) = (patches.len(), quote(line.text));
                return Err(fail(format!("expected \"patch {next}\", found {found}")));
            }
        }
    }
    if let Some(count) = promised.filter(|&count| count as usize != patches.len()) {
        let cause = format!("it has {} patches, but its header says {count}", patches.len());
        return Err(text.failure(cause));
    }
    Ok(patches)
}

fn read_command(line: &str, size: [u32; 2], patches: &[Map]) -> Result<Command, String> {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["P" | "p", bucket, number, x, y] => {
            let (_, number) = (whole("bucket", bucket)?, whole("patch", number)? as usize);
            let count = patches.len();
            let patch = patches
                .get(number)
                .ok_or(format!("there is no patch {number}: there are {count}, from 0"))?;
            let corner @ [x, y] = read_cell("corner", [x, y], size)?;
            if x + patch.width() > size[0] || y + patch.height() > size[1] {
                let [width, height] = size;
                return Err(format!(
                    "patch {number} at ({x}, {y}) sticks out of the map of {width} × {height}"
                ));
            }
            Ok(Command::Patch { number, corner })
        }
        ["Q" | "q", bucket, start_x, start_y, goal_x, goal_y, length] => {
            whole("bucket", bucket)?;
            read_journey([start_x, start_y, goal_x, goal_y, length], size).map(Command::Query)
        }
        _ => Err(format!(
            "expected \"P bucket patch x y\" or \"Q bucket start_x start_y goal_x goal_y length\", found {}",
            quote(line)
        )),
    }
}
