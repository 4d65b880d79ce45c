//! Films the pile.

use std::path::PathBuf;

use sectorgrid::prelude::*;

use crate::common::animation::Animation;
use crate::common::canvas::Canvas;
use crate::common::failure::Failure;
use crate::drawing::{bin, draw};
use crate::flags::Flags;

/// A longer run is speeded up to fit.
const MOST_FRAMES: u32 = 150;

pub struct Picture {
    bin: Canvas,
    gif: Option<Animation>,
    png: Option<PathBuf>,
    ticks_a_frame: u32,
}

impl Picture {
    pub fn new(walls: &[Aabb2], flags: &Flags) -> Result<Self, Failure> {
        let bin = bin(walls);
        let gif = flags.gif.as_ref().map(|path| Animation::create(path, &bin, 15.0)).transpose()?;
        let ticks_a_frame = flags.ticks.div_ceil(MOST_FRAMES).max(4);
        Ok(Self { bin, gif, png: flags.png.clone(), ticks_a_frame })
    }

    pub fn film(&mut self, world: &Physics<()>, tick: u32) -> Result<(), Failure> {
        match &mut self.gif {
            Some(gif) if tick.is_multiple_of(self.ticks_a_frame) => {
                gif.add(&draw(&self.bin, world))
            }
            _ => Ok(()),
        }
    }

    pub fn finish(self, world: &Physics<()>) -> Result<(), Failure> {
        self.gif.map_or(Ok(()), Animation::finish)?;
        self.png.map_or(Ok(()), |path| draw(&self.bin, world).save_png(&path))
    }
}
