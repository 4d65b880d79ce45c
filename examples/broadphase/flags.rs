//! The command line.

use std::path::PathBuf;

use clap::value_parser;

use crate::common::program::png_path;
use crate::common::scenes::boxes::Kind;

/// Races the broad phase's algorithms on one scene, and checks that they agree.
#[derive(clap::Parser, Debug)]
pub struct Flags {
    /// How the boxes are spread and how they move
    #[arg(long, default_value = "uniform")]
    pub scene: Kind,

    /// How many boxes, not counting a map's walls
    #[arg(long, default_value_t = 5000, value_parser = value_parser!(u32).range(2..=1_000_000))]
    pub boxes: u32,

    /// How many frames; a slow algorithm stops after a second of them
    #[arg(long, default_value_t = 60, value_parser = value_parser!(u32).range(1..=100_000))]
    pub frames: u32,

    /// Race in space instead of the plane
    #[arg(long = "3d")]
    pub is_3d: bool,

    /// A MovingAI map: its walls are fixed, and the boxes move over its open ground
    #[arg(long, value_name = "FILE", conflicts_with_all = ["scene", "is_3d"])]
    pub map: Option<PathBuf>,

    /// Also draw each algorithm's cells or nodes; a 3D scene is seen from above
    #[arg(long, value_name = "FILE", value_parser = png_path)]
    pub png: Option<PathBuf>,
}
