//! MovingAI `.scen` files: a `version` line, then a journey a row.

use std::path::Path;

use super::failure::{Failure, quote};
use super::map::Map;
use super::table;
use super::text::Text;

const COLUMNS: &str = "bucket map width height start_x start_y goal_x goal_y length";

/// Cells are a column and a row, from the map's top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Journey {
    pub start: [u32; 2],
    pub goal: [u32; 2],
    /// The published length of the shortest way.
    pub length: f64,
}

/// Journeys that all lie on one map.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    pub journeys: Vec<Journey>,
}

impl Scenario {
    pub fn read(path: &Path, map: &Map) -> Result<Self, Failure> {
        Self::from_text(&Text::read(path)?, map)
    }

    pub fn from_text(text: &Text, map: &Map) -> Result<Self, Failure> {
        let mut journeys = Vec::new();
        // The first line may be the version.
        let separator = table::separator(text.uncommented().take(2).last().map_or("", |l| l.text));
        for row in table::rows(text, text.uncommented(), separator) {
            let (line, fields) = row?;
            let fail = |cause| text.failure_at(line.number, cause);
            let words: Vec<_> = fields.iter().flat_map(|field| field.split_whitespace()).collect();
            match words[..] {
                [] => {}
                // Joined files have one at the start of each part.
                [key, version] if key.eq_ignore_ascii_case("version") => {
                    if version.parse() != Ok(1.0) {
                        let rule = "it must be 1, or 2 with --changing";
                        return Err(fail(format!("the version is {}: {rule}", quote(version))));
                    }
                }
                _ => journeys.push(read_row(&words, map).map_err(fail)?),
            }
        }
        Ok(Self { journeys })
    }
}

fn read_row(fields: &[&str], map: &Map) -> Result<Journey, String> {
    // The map's path is often wrong and may hold spaces, so the numbers are counted from the end.
    let [bucket, _, .., width, height, start_x, start_y, goal_x, goal_y, length] = *fields else {
        return Err(format!("expected the 9 fields {COLUMNS}, found {}", quote(&fields.join(" "))));
    };
    whole("bucket", bucket)?;
    let (width, height) = (whole("width", width)?, whole("height", height)?);
    if (width, height) != (map.width(), map.height()) {
        let size = format!("{} × {}", map.width(), map.height());
        return Err(format!("the row is for a map of {width} × {height}, but the map is {size}"));
    }
    read_journey([start_x, start_y, goal_x, goal_y, length], [width, height])
}

/// From the last five fields of a row, on a map of this size.
pub fn read_journey(fields: [&str; 5], size: [u32; 2]) -> Result<Journey, String> {
    let [start_x, start_y, goal_x, goal_y, length] = fields;
    let (start, goal) =
        (read_cell("start", [start_x, start_y], size)?, read_cell("goal", [goal_x, goal_y], size)?);
    let length = table::number(length)
        .filter(|length| !length.is_nan())
        .ok_or_else(|| format!("the length is {}: it must be a number", quote(length)))?;
    Ok(Journey { start, goal, length })
}

pub fn read_cell(
    name: &str,
    [x, y]: [&str; 2],
    [width, height]: [u32; 2],
) -> Result<[u32; 2], String> {
    let (x, y) = (whole(&format!("{name}_x"), x)?, whole(&format!("{name}_y"), y)?);
    if x >= width || y >= height {
        return Err(format!("the {name} ({x}, {y}) is outside the map of {width} × {height}"));
    }
    Ok([x, y])
}

/// Also from `7.0`, as a script writes a column of floats.
pub fn whole(name: &str, field: &str) -> Result<u32, String> {
    field.strip_suffix(".0").unwrap_or(field).parse().map_err(|_| {
        format!("the {name} is {}: it must be a whole number from 0 to 2^32 - 1", quote(field))
    })
}
