//! The command line.

use std::path::PathBuf;

use clap::value_parser;

use crate::common::failure::Failure;
use crate::common::program::png_path;

/// In bodies × ticks × substeps.
const MOST_WORK: u64 = 500_000_000;

/// Pours discs into a narrow bin, and says how far they are left overlapping.
#[derive(clap::Parser, Debug)]
pub struct Flags {
    /// How many discs; at most 50,000, since the last check tries every pair
    #[arg(long, default_value_t = 2000, value_parser = value_parser!(u32).range(1..=50_000))]
    pub bodies: u32,

    /// How many ticks, at 60 a second
    #[arg(long, default_value_t = 600, value_parser = value_parser!(u32).range(1..=100_000))]
    pub ticks: u32,

    /// The solver's steps in each tick; a deeper pile needs more
    #[arg(long, default_value_t = 4, value_parser = value_parser!(u32).range(1..=1000))]
    pub substeps: u32,

    /// Also draw the pouring
    #[arg(long, value_name = "FILE")]
    pub gif: Option<PathBuf>,

    /// Also draw the last tick
    #[arg(long, value_name = "FILE", value_parser = png_path)]
    pub png: Option<PathBuf>,
}

impl Flags {
    /// Each flag may be in range while together they would run for hours.
    pub fn check(&self) -> Result<(), Failure> {
        let work = u64::from(self.bodies) * u64::from(self.ticks) * u64::from(self.substeps);
        if work > MOST_WORK {
            let rule = format!("over the limit of {MOST_WORK}: lower one of them");
            return Err(Failure::new(format!("--bodies × --ticks × --substeps is {work}, {rule}")));
        }
        Ok(())
    }
}
