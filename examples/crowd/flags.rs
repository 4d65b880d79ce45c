//! The command line.

use std::path::PathBuf;

use sectorgrid::prelude::*;

use crate::common::failure::quote;
use crate::common::recording::{Columns, FARTHEST, Unit};
use crate::common::scenes::crowds::generated::Kind;
use crate::generated::parse_kind;
use crate::scene::Scene;

/// Crowds and their counters: a short demo, a scene of agents, or the density of a recorded crowd
/// as `frame density` rows.
#[derive(clap::Parser, Debug)]
#[command(group = clap::ArgGroup::new("subject").args(["recording", "scene", "generated"]))]
pub struct Flags {
    /// Rows of `id frame x y z`, up to 128 MiB
    #[arg(long, value_name = "FILE", requires = "area")]
    pub recording: Option<PathBuf>,

    /// Where to count people, in metres: the low edges are inside, the high ones are not
    #[arg(long, value_name = "X0,Y0,X1,Y1", requires = "recording")]
    #[arg(value_parser = parse_area, allow_hyphen_values = true)]
    pub area: Option<Aabb2>,

    /// Another order of columns, such as frame,id,x,y; any other name skips a column
    #[arg(long, value_name = "NAMES", requires = "recording")]
    pub columns: Option<Columns>,

    /// The unit of the recording's x and y [default: the one that it states, or else m]
    #[arg(long, requires = "recording", ignore_case = true)]
    pub unit: Option<Unit>,

    /// Move a crowd, and count it as it goes
    #[arg(long, value_name = "NAME")]
    pub scene: Option<Scene>,

    /// Judge generated scenes: field, lone, maze, gate, edits, orders, sectors or large
    #[arg(long, value_name = "KIND", value_parser = parse_kind)]
    pub generated: Option<Kind>,

    /// The seed of the first
    #[arg(long, default_value_t = 0, requires = "generated")]
    pub seed: u64,

    /// How many
    #[arg(long, default_value_t = 1, requires = "generated", conflicts_with = "gif")]
    pub count: u64,

    /// Also film the scene, or draw a heat map of the recording
    #[arg(long, value_name = "FILE", requires = "subject")]
    pub gif: Option<PathBuf>,
}

fn parse_area(text: &str) -> Result<Aabb2, String> {
    let coordinate = |field: &str| match field.trim().parse::<f32>() {
        Ok(value) if value.abs() <= FARTHEST => Ok(value),
        _ => Err(format!("{} is not a number within ±{FARTHEST}", quote(field))),
    };
    let numbers: Vec<f32> = text.split(',').map(coordinate).collect::<Result<_, _>>()?;
    let [x0, y0, x1, y1] = numbers[..] else {
        return Err(format!("expected 4 numbers, found {}", numbers.len()));
    };
    let area = Aabb2::new([x0, y0], [x1, y1]);
    if area.size().iter().any(|&side| side < 0.001) {
        return Err("the area must be at least 1 mm wide and high".into());
    }
    Ok(area)
}
