//! Draws the world, cut open along its seam.

use sectorgrid::prelude::*;

use super::game::World;
use super::province::Terrain;
use crate::common::canvas::{Canvas, Colour};

pub const BLACK: Colour = Colour::hex(0x10131a);
pub const WHITE: Colour = Colour::hex(0xe8eaed);
pub const SIGHT: Colour = Colour::hex(0xffe9a0);
pub const EMPIRES: [Colour; 2] = [Colour::hex(0x58b4ff), Colour::hex(0xff6a5c)];

pub const fn ground(terrain: Terrain) -> Colour {
    Colour::hex(match terrain {
        Terrain::Sea => 0x16233a,
        Terrain::Plain => 0x46583a,
        Terrain::Forest => 0x2b4430,
        Terrain::Mountain => 0x86807c,
    })
}

pub fn with_legend(world: &World, moves: &[Coord], seen: &[Coord]) -> Canvas {
    let hexes = world.provinces.layout().unwrapped();
    let mut canvas =
        Canvas::new(hexes.bounds().min(), hexes.bounds().max(), 960, BLACK).with_captions(1, 58);
    let legend = [
        ("■", EMPIRES[0]),
        ("■", EMPIRES[1]),
        (" borders, who leads  ", WHITE),
        ("■ scout sees  ", SIGHT),
        ("o scout's moves", WHITE),
    ];
    canvas.caption(0, &legend);
    draw(&mut canvas, world, moves, |at| seen.contains(&at).then_some(SIGHT.with_opacity(0.35)));
    canvas
}

pub fn draw(
    canvas: &mut Canvas,
    world: &World,
    moves: &[Coord],
    tint: impl Fn(Coord) -> Option<Colour>,
) {
    let (provinces, hexes) = (&world.provinces, world.provinces.layout().unwrapped());
    for (at, province) in provinces {
        for colour in [ground(province.terrain)].into_iter().chain(tint(at)) {
            canvas.polygon(&hexes.sector_corners(at), colour);
        }
    }
    for (at, province) in provinces {
        let (centre, corners) = (hexes.sector_centre(at), hexes.sector_corners(at));
        for side in 0..6 {
            let ends = [corners[side], corners[(side + 1) % 6]];
            let beyond = provinces.sector_at([0, 1].map(|i| ends[0][i] + ends[1][i] - centre[i]));
            if let Some(empire) = province.empire
                && beyond.is_none_or(|near| {
                    near.empire != province.empire && near.terrain != Terrain::Mountain
                })
            {
                let [from, to] = ends.map(|end| [0, 1].map(|i| 0.88 * end[i] + 0.12 * centre[i]));
                canvas.line(from, to, 2.5, EMPIRES[usize::from(empire)]);
            }
        }
        if let Some(leader) = province.armies.leader() {
            let lead = province.armies.balance(leader) as f32;
            canvas.disc(centre, 0.11 * lead.sqrt(), EMPIRES[usize::from(leader)]);
        }
    }
    moves.iter().for_each(|&at| canvas.ring(hexes.sector_centre(at), 0.16, 1.5, WHITE));
    for &(at, empire) in &world.cities {
        let city = Aabb2::around(hexes.sector_centre(at), [0.3; 2]);
        canvas.rectangle(city.min(), city.max(), EMPIRES[usize::from(empire)]);
        canvas.outline(city.min(), city.max(), 2.0, WHITE);
    }
    canvas.disc(hexes.sector_centre(world.scout), 0.36, WHITE);
}
