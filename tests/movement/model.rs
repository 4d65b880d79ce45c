//! The rules of the map as plain loops, and seeded maps that are edited at random.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::common::random::Random;
use glam::{DVec2, Vec2};
use sectorgrid::{movement::*, prelude::*};

/// Radii in sectors: every width from 1 to 5, from a point to an exact fit.
const RADII: [f32; 10] = [0.0, 0.25, 0.4, 0.5, 0.55, 0.87, 1.0, 1.3, 1.9, 2.2];

pub struct Scene {
    pub map: NavGrid,
    pub costs: Grid<u8>,
    pub random: Random,
    palette: &'static [u8],
}

/// Calls `check` on each of some maps, and again after each of many edits.
pub fn for_each_scene(seed: u64, mut check: impl FnMut(&mut Scene)) {
    let seeds = std::env::var("PROPTEST_CASES").map_or(48, |cases| cases.parse().unwrap());
    for number in 0..seeds {
        let mut scene = Scene::new(Random::new(seed << 32 | number));
        for _ in 0..8 {
            check(&mut scene);
            (0..3).for_each(|_| scene.edit());
        }
    }
}

impl Scene {
    fn new(mut random: Random) -> Self {
        let (origin, size) =
            [([0.0, 0.0], 1.0), ([-3.3, 17.1], 0.1), ([1000.7, -250.3], 3.2), ([-64.0, 0.0], 16.0)]
                [random.below(4)];
        let sectors = [[40, 35], [70, 18], [17, 66], [33, 33], [90, 3]][random.below(5)];
        let layout = Layout::new(origin, [size; 2], sectors).unwrap();
        let palette = [&[0, 1][..], &[0, 3], &[0, 1, 4], &[0, 2, 3, 9, 255]][random.below(4)];
        let density = [0.0, 0.01, 0.03, 0.3][random.below(4)];
        let costs = Grid::from_fn(layout, |_| match random.chance(density) {
            true => palette[random.below(palette.len())],
            false => palette[1],
        });
        let map = NavGrid::from_fn(layout, 2.2 * size, |at| costs[at]).unwrap();
        Self { map, costs, random, palette }
    }

    /// A building, a long wall or road, a round patch, or sectors here and there.
    fn edit(&mut self) {
        let (layout, size, centre) = (self.costs.layout(), self.size() as f32, self.point());
        let random = &mut self.random;
        let (cost, half) =
            (self.palette[random.below(self.palette.len())], random.between(0.1, 3.0) * size);
        let shape: sectorgrid::Shape = match random.below(5) {
            0 => Aabb2::around(centre, [half; 2]).into(),
            1 => Aabb2::around(centre, [0.2 * size, 12.0 * half]).into(),
            2 => Aabb2::around(centre, [12.0 * half, 0.2 * size]).into(),
            3 => Disc::new(centre, 2.0 * half).into(),
            _ => {
                let coords: Vec<_> = layout.coords().filter(|_| random.chance(0.006)).collect();
                let edits: Vec<_> = coords
                    .into_iter()
                    .map(|at| (at, self.palette[random.below(self.palette.len())]))
                    .collect();
                edits.iter().for_each(|&(at, cost)| self.costs[at] = cost);
                return self.map.set_costs(edits).unwrap();
            }
        };
        layout.footprint(shape).for_each(|at| self.costs[at] = cost);
        self.map.fill(shape, cost).unwrap();
        assert_eq!(self.map.grid(), &self.costs);
    }

    pub fn size(&self) -> f64 {
        self.costs.layout().sector_size()[0].into()
    }

    /// A few roundings of a coordinate.
    pub fn tolerance(&self) -> f64 {
        let bounds = self.costs.layout().bounds();
        let largest =
            Vec2::from(bounds.min()).abs().max(Vec2::from(bounds.max()).abs()).max_element();
        f64::from(3.0 * f32::EPSILON * largest)
    }

    pub fn radius(&mut self) -> f32 {
        RADII[self.random.below(RADII.len())] * self.size() as f32
    }

    /// In the layout or just beside it, and often on a sector's centre or edge.
    pub fn point(&mut self) -> [f32; 2] {
        let layout = self.costs.layout();
        let (counts, snaps) = ([layout.columns(), layout.rows()], self.random.chance(0.3));
        [0, 1].map(|i| {
            let sectors = self.random.between(-0.5, counts[i] as f32 + 0.5);
            layout.origin()[i]
                + layout.sector_size()[i]
                    * if snaps { (sectors * 2.0).round() * 0.5 } else { sectors }
        })
    }

    /// From the nearest point of a segment to the nearest wall, if that is within `reach`. It is
    /// negative if the segment passes through one.
    pub fn clearance(&self, from: [f32; 2], to: [f32; 2], reach: f32) -> f64 {
        let (layout, a, b) = (self.costs.layout(), wide(from), wide(to));
        let sector = |point: DVec2| ((point - wide(layout.origin())) / self.size()).floor();
        let margin = f64::from(reach) + self.size();
        let (low, high) = (sector(a.min(b) - margin), sector(a.max(b) + margin));
        let coords = (low.y as i32..=high.y as i32)
            .flat_map(|y| (low.x as i32..=high.x as i32).map(move |x| [x, y]));
        let walls = coords.filter(|&at| self.costs.get(at).is_none_or(|&cost| cost == 0));
        walls.map(|at| segment_to_box(a, b, layout.sector_bounds(at))).fold(reach.into(), f64::min)
    }

    /// Whether a disc stays out of the walls on a straight way, but for rounding.
    pub fn is_clear(&self, from: [f32; 2], to: [f32; 2], radius: f32) -> bool {
        self.clearance(from, to, radius) >= (f64::from(radius) - self.tolerance()).max(0.0)
    }

    /// The same, with room to spare.
    pub fn is_well_clear(&self, from: [f32; 2], to: [f32; 2], radius: f32) -> bool {
        let wider = radius + 2.0 * self.tolerance() as f32;
        self.clearance(from, to, wider) >= wider.into()
    }

    pub fn blocks(&self, radius: f32) -> Blocks {
        let layout = self.costs.layout();
        let width = ((2.0 * radius / layout.sector_size()[0]).ceil() as i32).max(1);
        let costs = Grid::from_fn(layout, |at| {
            let sectors = (0..width * width)
                .map(|n| *self.costs.get([at.x + n % width, at.y + n / width]).unwrap_or(&0));
            if sectors.clone().any(|cost| cost == 0) { 0 } else { sectors.max().unwrap() }
        });
        Blocks { width, costs }
    }
}

pub fn wide(point: [f32; 2]) -> DVec2 {
    Vec2::from(point).as_dvec2()
}

fn segment_to_box(a: DVec2, b: DVec2, aabb: Aabb2) -> f64 {
    let (min, max, along) = (wide(aabb.min()), wide(aabb.max()), b - a);
    let (near, far) = ((min - a) / along, (max - a) / along);
    let is_inside = |point: DVec2| point.cmpgt(min).all() && point.cmplt(max).all();
    let (enter, leave) =
        (near.min(far).max_element().max(0.0), near.max(far).min_element().min(1.0));
    if is_inside(a) || is_inside(a + along * enter.midpoint(leave).clamp(0.0, 1.0)) {
        return -1.0;
    }
    let corners = [min, max, DVec2::new(min.x, max.y), DVec2::new(max.x, min.y)].map(|corner| {
        let share = if a == b { 0.0 } else { (corner - a).dot(along) / along.length_squared() };
        corner.distance(a + along * share.clamp(0.0, 1.0))
    });
    corners
        .into_iter()
        .chain([a, b].map(|end| end.distance(end.clamp(min, max))))
        .fold(f64::MAX, f64::min)
}

pub struct Blocks {
    pub width: i32,
    pub costs: Grid<u8>,
}

impl Blocks {
    pub fn of(&self, point: [f32; 2]) -> Option<Coord> {
        let layout = self.costs.layout();
        let sector = layout.coord_of(point)?;
        let low = |i: usize| {
            let scaled = (point[i] - layout.origin()[i]) / layout.sector_size()[i];
            (f64::from(scaled) - f64::from(self.width - 1) / 2.0).floor() as i32
        };
        Some(if self.width == 1 { sector } else { Coord::new(low(0), low(1)) })
    }

    pub fn cost(&self, block: Coord) -> u8 {
        *self.costs.get(block).unwrap_or(&0)
    }

    pub fn free_one_of(&self, point: [f32; 2]) -> Option<Coord> {
        self.of(point).filter(|&block| self.cost(block) > 0)
    }

    pub fn centre(&self, block: Coord) -> [f32; 2] {
        let layout = self.costs.layout();
        let high = layout.sector_bounds([block.x + self.width - 1, block.y + self.width - 1]).max();
        Aabb2::new(layout.sector_bounds(block).min(), high).centre()
    }

    /// Dijkstra's algorithm.
    pub fn distances_from(&self, start: Coord) -> Grid<f64> {
        let layout = self.costs.layout();
        let mut distances = Grid::from_fn(layout, |_| f64::INFINITY);
        let mut heap = BinaryHeap::from([Reverse((0, start))]);
        while let Some(Reverse((bits, at))) = heap.pop() {
            if distances[at].is_finite() {
                continue;
            }
            distances[at] = f64::from_bits(bits);
            for next in layout.neighbours8(at) {
                if [next, Coord::new(at.x, next.y), Coord::new(next.x, at.y)]
                    .iter()
                    .all(|&block| self.cost(block) > 0)
                {
                    let length = f64::from(next.x - at.x).hypot((next.y - at.y).into())
                        * f64::from(layout.sector_size()[0]);
                    let cost =
                        length * (f64::from(self.cost(at)) + f64::from(self.cost(next))) / 2.0;
                    heap.push(Reverse(((distances[at] + cost).to_bits(), next)));
                }
            }
        }
        distances
    }
}

/// From a picture, with its top row first: `#` is a wall, a digit a cost, and anything else open.
pub fn drawn(rows: &[&str], max_radius: f32) -> NavGrid {
    let layout =
        Layout::new([0.0; 2], [1.0; 2], [rows[0].len() as u32, rows.len() as u32]).unwrap();
    let cost = |mark: char| if mark == '#' { 0 } else { mark.to_digit(10).unwrap_or(1) as u8 };
    let costs = Grid::from_rows(layout, rows.iter().map(|row| row.chars().map(cost))).unwrap();
    NavGrid::from_fn(layout, max_radius, |at| costs[at]).unwrap()
}

/// 64 × 64, with a wall down column 32 that has a door in row 9.
pub fn two_rooms() -> NavGrid {
    let layout = Layout::new([0.0; 2], [1.0; 2], [64; 2]).unwrap();
    NavGrid::from_fn(layout, 1.5, |at| u8::from(at.x != 32 || at.y == 9)).unwrap()
}
