//! A plain model of every layout, which knows only where the centres are.

use crate::common::random::Random;
use sectorgrid::{HexLayout, prelude::*};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Square,
    Pointy,
    Flat,
}

#[derive(Clone, Copy, Debug)]
pub struct World {
    pub shape: Shape,
    pub size: [i32; 2],
    pub wraps: [bool; 2],
    /// The low corner of square (0, 0), or the centre of that hexagon.
    pub origin: [f32; 2],
    pub spacing: f32,
}

pub type Point = [f64; 2];

pub fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

pub fn rounded(point: Point) -> [f32; 2] {
    point.map(|part| part as f32)
}

/// Calls a generic function with a model, its layout and some dice, for each shape and each way of
/// wrapping that these sizes allow.
macro_rules! on_every_layout {
    ($check:ident, $sizes:expr) => {{
        let random = &mut Random::new(line!().into());
        for world in World::all(&$sizes) {
            println!("{world:?}");
            match (world.hexagons(), world.wraps) {
                (None, [false, false]) => $check(world, world.squares(), random),
                (None, wraps) => $check(world, world.squares().wrapping(wraps).unwrap(), random),
                (Some(hexes), [false, false]) => $check(world, hexes, random),
                (Some(hexes), wraps) => $check(world, hexes.wrapping(wraps).unwrap(), random),
            }
        }
    }};
}
pub(super) use on_every_layout;

/// Among them are worlds one and two sectors wide.
pub const SIZES: [[i32; 2]; 8] = [[1, 1], [2, 2], [1, 6], [6, 1], [2, 5], [5, 2], [8, 6], [7, 9]];

impl World {
    pub fn all(sizes: &[[i32; 2]]) -> Vec<Self> {
        let mut scales =
            [([0.0, 0.0], 1.0), ([-3.7, 12.1], 0.3), ([40.0, -64.0], 16.0)].into_iter().cycle();
        let mut worlds = Vec::new();
        for &size in sizes {
            for shape in [Shape::Square, Shape::Pointy, Shape::Flat] {
                for wraps in [[false, false], [true, false], [false, true], [true, true]] {
                    let (origin, spacing) = scales.next().unwrap();
                    worlds.push(Self { shape, size, wraps, origin, spacing });
                }
            }
            scales.next();
        }
        worlds.retain(|world| match world.shape {
            Shape::Square => true,
            Shape::Pointy => !world.wraps[1] || world.size[1] % 2 == 0,
            Shape::Flat => !world.wraps[0] || world.size[0] % 2 == 0,
        });
        worlds
    }

    pub fn squares(&self) -> Layout {
        Layout::new(self.origin, [self.spacing; 2], self.size.map(|count| count as u32)).unwrap()
    }

    pub fn hexagons(&self) -> Option<HexLayout> {
        let size = self.size.map(|count| count as u32);
        match self.shape {
            Shape::Square => None,
            Shape::Pointy => Some(HexLayout::pointy(self.origin, self.spacing, size).unwrap()),
            Shape::Flat => Some(HexLayout::flat(self.origin, self.spacing, size).unwrap()),
        }
    }

    pub fn unit(&self) -> f64 {
        self.spacing.into()
    }

    pub fn coords(&self) -> impl Iterator<Item = Coord> + Clone + use<> {
        let [columns, rows] = self.size;
        (0..columns * rows).map(move |n| Coord::new(n % columns, n / columns))
    }

    /// Of any column and row.
    pub fn centre(&self, at: Coord) -> Point {
        let (x, y, height) = (f64::from(at.x), f64::from(at.y), 0.75f64.sqrt());
        let place = match self.shape {
            Shape::Square => [x + 0.5, y + 0.5],
            Shape::Pointy => [x + 0.5 * y.rem_euclid(2.0), y * height],
            Shape::Flat => [x * height, y + 0.5 * x.rem_euclid(2.0)],
        };
        [0, 1].map(|axis| f64::from(self.origin[axis]) + place[axis] * self.unit())
    }

    /// The sector that any column and row are.
    pub fn home(&self, at: Coord) -> Option<Coord> {
        let part = |axis: usize, number: i32| {
            let number = if self.wraps[axis] { number.rem_euclid(self.size[axis]) } else { number };
            (0..self.size[axis]).contains(&number).then_some(number)
        };
        Some(Coord::new(part(0, at.x)?, part(1, at.y)?))
    }

    /// A sector, and its copies up to some laps away.
    pub fn copies(&self, at: Coord, laps: i32) -> Vec<Coord> {
        let [x, y] = self.wraps.map(|wraps| if wraps { -laps..=laps } else { 0..=0 });
        let copy = |x: i32, y: i32| at + [x * self.size[0], y * self.size[1]];
        x.flat_map(|x| y.clone().map(move |y| copy(x, y))).collect()
    }

    /// The copy of a sector whose centre is nearest to a point.
    pub fn nearest_copy(&self, at: Coord, to: Point) -> Coord {
        let away = |&copy: &Coord| distance(self.centre(copy), to);
        self.copies(at, 6).into_iter().min_by(|a, b| away(a).total_cmp(&away(b))).unwrap()
    }

    /// From the centre of any column and row to that of a sector, the short way.
    pub fn apart(&self, from: Coord, to: Coord) -> f64 {
        distance(self.centre(from), self.centre(self.nearest_copy(to, self.centre(from))))
    }

    /// The columns and rows whose centres are nearest to a point, or within `slack` sectors of being.
    pub fn owners(&self, point: Point, slack: f64) -> Vec<Coord> {
        let [first, far] = [0, 2].map(|n| self.centre(Coord::new(n, n)));
        let guess =
            [0, 1].map(|i| (2.0 * (point[i] - first[i]) / (far[i] - first[i])).round() as i32);
        let near = (0..25).map(|n| Coord::from(guess) + [n % 5 - 2, n / 5 - 2]);
        let away = |at: Coord| distance(self.centre(at), point) / self.unit();
        let least = near.clone().map(away).fold(f64::MAX, f64::min);
        near.filter(|&at| away(at) <= least + slack).collect()
    }

    /// The columns and rows one step away, anticlockwise, whether they are sectors or not.
    pub fn beside(&self, at: Coord) -> Vec<Coord> {
        let [x, y] = self.centre(at);
        let is_next =
            |&near: &Coord| (distance(self.centre(near), [x, y]) / self.unit() - 1.0).abs() < 1e-6;
        let mut beside: Vec<_> = at.neighbours8().filter(is_next).collect();
        beside.sort_by_key(|&near| {
            let [near_x, near_y] = self.centre(near);
            ((near_y - y).atan2(near_x - x).to_degrees().round() as i32).rem_euclid(360)
        });
        beside
    }

    /// The other sectors that share a side, each once.
    pub fn sides(&self, at: Coord) -> Vec<Coord> {
        let mut sides = Vec::new();
        for near in self.beside(at).into_iter().filter_map(|near| self.home(near)) {
            if near != at && !sides.contains(&near) {
                sides.push(near);
            }
        }
        sides
    }

    pub fn sector(&self, random: &mut Random) -> Coord {
        self.size.map(|count| random.below(count as usize) as i32).into()
    }

    /// A centre, the middle of a side, a corner or any other point: within the layout, just outside
    /// it, or some laps away.
    pub fn point(&self, random: &mut Random) -> [f32; 2] {
        let mut at = self.sector(random);
        if random.chance(0.3) {
            at += [0, 1].map(|axis| {
                let reach = if self.wraps[axis] { 2 * self.size[axis] } else { 2 };
                random.below(2 * reach as usize + 1) as i32 - reach
            });
        }
        let (beside, way) = (self.beside(at), random.below(12));
        let (first, second) = (beside[way % beside.len()], beside[(way + 1) % beside.len()]);
        let among = match random.below(5) {
            0 => vec![at],
            1 => vec![at, first],
            2 if self.shape == Shape::Square => vec![first, second],
            2 => vec![at, first, second],
            _ => {
                return rounded(self.centre(at))
                    .map(|part| part + self.spacing * random.between(-0.6, 0.6));
            }
        };
        let mean = |axis: usize| {
            among.iter().map(|&at| self.centre(at)[axis]).sum::<f64>() / among.len() as f64
        };
        rounded([mean(0), mean(1)])
    }

    /// The column and row of a position, as a layout has them. Where they tie, it has the choice.
    pub fn owner(&self, layout: &impl GridLayout, position: [f32; 2]) -> Option<Coord> {
        let owners = self.owners(position.map(f64::from), 1e-4);
        match owners[..] {
            [only] => Some(only),
            _ => {
                let own = layout.coord_of(position)?;
                owners.into_iter().find(|&at| self.home(at) == Some(own))
            }
        }
    }
}
