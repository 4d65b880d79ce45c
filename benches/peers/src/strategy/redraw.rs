//! Fog by hand: wipe what is visible, and draw every viewer again. Both ways know the one range in
//! advance, and have a margin round the map so that nothing needs clipping.

use super::fog::{Frame, RANGE, answer};
use crate::common::scenes::SECTOR;
use crate::race::{Entrant, entrant};
use sectorgrid::prelude::*;

const SIDE: usize = 2 * RANGE + 1;

/// The square around a viewer, as a row of bits each.
type Stencil = [u32; SIDE];

fn half_widths() -> [usize; SIDE] {
    std::array::from_fn(|row| (RANGE * RANGE - row.abs_diff(RANGE).pow(2)).isqrt())
}

/// For each viewer, its team and the low corner of its square.
fn corners(frame: &Frame) -> impl Iterator<Item = (usize, [usize; 2])> {
    let corner = |at: &[f32; 2]| at.map(|part| (part / SECTOR) as u32 as usize);
    frame.positions.iter().enumerate().map(move |(place, at)| (place % 2, corner(at)))
}

/// What a team sees and has seen.
#[derive(Clone)]
struct Known {
    visible: Vec<u8>,
    explored: Vec<u8>,
}

fn teams(len: usize) -> [Known; 2] {
    [(); 2].map(|()| Known { visible: vec![0; len], explored: vec![0; len] })
}

impl Known {
    fn explore(&mut self) {
        self.explored.iter_mut().zip(&self.visible).for_each(|(old, new)| *old |= new);
    }

    fn sight(&self, byte: usize, bit: usize) -> Sight {
        match [&self.visible, &self.explored].map(|map| map[byte] >> bit & 1) {
            [1, _] => Sight::Visible,
            [_, 1] => Sight::Explored,
            _ => Sight::Unseen,
        }
    }
}

/// A byte a sector, filled a row of the disc at a time. It knows no walls.
pub fn bytes() -> Entrant<Frame> {
    entrant(
        "redrawn in bytes",
        |frame: &Frame| {
            let stride = frame.walls.layout().columns() as usize + 2 * RANGE;
            (stride, half_widths(), teams(stride * stride))
        },
        |(stride, half_widths, teams), frame| {
            teams.iter_mut().for_each(|team| team.visible.fill(0));
            for (team, [x, y]) in corners(frame) {
                for (row, half) in half_widths.iter().enumerate() {
                    let middle = (y + row) * *stride + x + RANGE;
                    teams[team].visible[middle - half..=middle + half].fill(1);
                }
            }
            teams.iter_mut().for_each(Known::explore);
        },
        |(stride, _, teams), frame| {
            answer(frame, |team, at| {
                teams[team].sight((at.y as usize + RANGE) * *stride + at.x as usize + RANGE, 0)
            })
        },
    )
}

/// A bit a sector, with the shadow of every wall that could be in range worked out in advance.
pub fn bits() -> Entrant<Frame> {
    entrant("redrawn in bits", Bits::new, Bits::draw, |bits, frame| {
        answer(frame, |team, at| {
            let [x, y] = [at.x, at.y].map(|part| part as usize + RANGE);
            bits.teams[team].sight(y * bits.stride + x / 8, x % 8)
        })
    })
}

struct Bits {
    stride: usize,
    teams: [Known; 2],
    /// `None` on open ground.
    walls: Option<Vec<u8>>,
    disc: Stencil,
    /// By the wall's place in the square.
    shadows: Vec<Stencil>,
}

impl Bits {
    fn new(frame: &Frame) -> Self {
        let side = frame.walls.layout().columns() as usize + 2 * RANGE;
        let stride = side / 8 + 4;
        let mut walls = vec![0; stride * side];
        for (at, _) in frame.walls.iter().filter(|&(_, &is_wall)| is_wall) {
            let [x, y] = [at.x, at.y].map(|part| part as usize + RANGE);
            walls[y * stride + x / 8] |= 1 << (x % 8);
        }
        let square = Layout::new([0.0; 2], [1.0; 2], [SIDE as u32; 2]).unwrap();
        let mut shadows = vec![[0; SIDE]; SIDE * SIDE];
        for at in square.coords() {
            let line = Ray2::between([RANGE as f32 + 0.5; 2], square.sector_centre(at));
            for Coord { x, y } in square.trace(line).skip(1).map(|step| step.coord) {
                shadows[y as usize * SIDE + x as usize][at.y as usize] |= 1 << at.x;
            }
        }
        let disc = half_widths().map(|half| ((2 << (2 * half)) - 1) << (RANGE - half));
        let walls = walls.iter().any(|&byte| byte != 0).then_some(walls);
        Self { stride, teams: teams(stride * side), walls, disc, shadows }
    }

    fn draw(&mut self, frame: &Frame) {
        self.teams.iter_mut().for_each(|team| team.visible.fill(0));
        let word = |map: &[u8], at: usize| u32::from_le_bytes(map[at..at + 4].try_into().unwrap());
        for (team, [x, y]) in corners(frame) {
            let place = |row: usize| (y + row) * self.stride + x / 8;
            let seen = self.walls.as_ref().map_or(self.disc, |walls| {
                self.seen(std::array::from_fn(|row| {
                    word(walls, place(row)) >> (x % 8) & self.disc[row]
                }))
            });
            let visible = &mut self.teams[team].visible;
            for (row, bits) in seen.into_iter().enumerate() {
                let both = word(visible, place(row)) | bits << (x % 8);
                visible[place(row)..][..4].copy_from_slice(&both.to_le_bytes());
            }
        }
        self.teams.iter_mut().for_each(Known::explore);
    }

    /// What is in no shadow, and the walls that are one step outwards from that.
    fn seen(&self, walls: Stencil) -> Stencil {
        let mut lit = self.disc;
        for (row, mut rest) in walls.into_iter().enumerate() {
            while rest != 0 {
                let shadow = &self.shadows[row * SIDE + rest.trailing_zeros() as usize];
                lit.iter_mut().zip(shadow).for_each(|(lit, shadow)| *lit &= !shadow);
                rest &= rest - 1;
            }
        }
        let (left, right) = ((1 << RANGE) - 1, u32::MAX << (RANGE + 1));
        std::array::from_fn(|row| {
            let near = lit[row] | lit[row + usize::from(row < RANGE) - usize::from(row > RANGE)];
            lit[row] | (near | near << 1 & right | near >> 1 & left) & walls[row]
        })
    }
}
