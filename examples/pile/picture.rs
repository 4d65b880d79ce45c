//! Draws the bin and the discs, each coloured by how hard it is squeezed.

use std::collections::HashMap;
use std::path::PathBuf;

use sectorgrid::Collider;
use sectorgrid::prelude::*;

use crate::common::animation::Animation;
use crate::common::canvas::{Canvas, Colour};
use crate::common::failure::Failure;
use crate::flags::Flags;

const PIXELS: u32 = 720;
/// A longer run is speeded up to fit.
const MOST_FRAMES: u32 = 150;

const PAPER: Colour = Colour::hex(0xffffff);
const WALL: Colour = Colour::hex(0x6e7681);
/// From loose to crushed.
const DISCS: [u32; 5] = [0x9dc3ee, 0x5b93d6, 0xf0b429, 0xe06c0f, 0xb3201c];
/// The impulses on a disc in one tick that take it to the next colour.
const BAND: f32 = 30.0;

pub struct Picture {
    bin: Canvas,
    gif: Option<Animation>,
    png: Option<PathBuf>,
    ticks_a_frame: u32,
}

impl Picture {
    pub fn new(walls: &[Aabb2], flags: &Flags) -> Result<Self, Failure> {
        // From the corner of the floor to the top of the right wall.
        let mut bin = Canvas::new(walls[0].min(), walls[2].max(), PIXELS, PAPER);
        for wall in walls {
            bin.rectangle(wall.min(), wall.max(), WALL);
        }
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

fn draw(bin: &Canvas, world: &Physics<()>) -> Canvas {
    let mut squeezes = HashMap::<ProxyId, f32>::new();
    for touch in world.contacts().iter() {
        for id in [touch.pair.0, touch.pair.1] {
            *squeezes.entry(id).or_default() += touch.impulse;
        }
    }
    let mut canvas = bin.clone();
    for (id, ..) in world.iter() {
        if let Some(Collider::Disc(disc)) = world.collider(id) {
            let band = (squeezes.get(&id).unwrap_or(&0.0) / BAND) as usize;
            canvas.disc(
                disc.centre(),
                disc.radius(),
                Colour::hex(DISCS[band.min(DISCS.len() - 1)]),
            );
        }
    }
    canvas
}
