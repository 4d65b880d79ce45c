//! Draws the bin and the discs, each coloured by how hard it is squeezed.

use std::collections::HashMap;

use sectorgrid::Collider;
use sectorgrid::prelude::*;

use crate::common::canvas::{Canvas, Colour};

const PIXELS: u32 = 720;

const PAPER: Colour = Colour::hex(0xffffff);
const WALL: Colour = Colour::hex(0x6e7681);
/// From loose to crushed.
pub const DISCS: [u32; 5] = [0x9dc3ee, 0x5b93d6, 0xf0b429, 0xe06c0f, 0xb3201c];
/// The impulses on a disc in one tick that take it to the next colour.
const BAND: f32 = 30.0;

pub fn bin(walls: &[Aabb2]) -> Canvas {
    // From the corner of the floor to the top of the right wall.
    let mut bin = Canvas::new(walls[0].min(), walls[2].max(), PIXELS, PAPER);
    for wall in walls {
        bin.rectangle(wall.min(), wall.max(), WALL);
    }
    bin
}

pub fn draw<T>(bin: &Canvas, world: &Physics<T>) -> Canvas {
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
