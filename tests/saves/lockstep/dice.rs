//! Random inputs. Most are what a game would give, and the rest come from the ends of their range,
//! or beyond.

use crate::common::random::Random;
use sectorgrid::{Aabb, Cone, Polygon, Ray, Ring, Shape, prelude::*};
use slotmap::{Key, KeyData};

const EXTREMES: [f32; 9] = [0.0, -0.0, 1e-30, -1.0, 1e9, 1e18, -1e18, f32::INFINITY, f32::NAN];

#[derive(Clone)]
pub struct Dice {
    pub random: Random,
    /// The game's world, whose sectors are square.
    pub layout: Layout,
    /// Every id that was issued, and so many that are stale.
    ids: Vec<KeyData>,
    log: Vec<String>,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let size = [1.0, 1.0, 0.1, 2.3, 16.0, 1e-4, 1e7][random.below(7)];
        let origin = [[0.0, 0.0], [0.0, 0.0], [-7.3, 17.1], [9000.7, -2500.3]][random.below(4)];
        let sectors = [[20, 20], [40, 35], [70, 9], [5, 4], [1, 30]][random.below(5)];
        let layout = Layout::new(origin.map(|at| at * size), [size; 2], sectors).unwrap();
        Self { random, layout, ids: Vec::new(), log: Vec::new() }
    }

    /// The same game with other calls to come.
    pub fn mispredicted(&self) -> Self {
        Self { random: Random::new(!self.random.state()), ..self.clone() }
    }

    pub fn log(&mut self, line: String) {
        self.log.push(line);
    }

    pub fn take_log(&mut self) -> Vec<String> {
        std::mem::take(&mut self.log)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.random.below(limit)
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.random.chance(probability)
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn many<T>(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.below(most + 1)).map(|_| make(self)).collect()
    }

    pub fn issued<K: Key, E>(&mut self, id: Result<K, E>) -> Result<K, E> {
        self.ids.extend(id.as_ref().ok().map(Key::data));
        id
    }

    /// Most often a recent one.
    pub fn id<K: Key>(&mut self) -> K {
        let among = self.pick(&[8, 40, usize::MAX]).min(self.ids.len());
        let back = self.below(among);
        self.ids.iter().rev().nth(back).copied().unwrap_or_default().into()
    }

    pub fn size(&self) -> f32 {
        self.layout.sector_size()[0]
    }

    fn seldom_extreme(&mut self, value: f32) -> f32 {
        if self.chance(0.01) { self.pick(&EXTREMES) } else { value }
    }

    pub fn number(&mut self, low: f32, high: f32) -> f32 {
        let value = self.random.between(low, high);
        self.seldom_extreme(value)
    }

    /// Up to so many sectors, and now and then far more.
    pub fn length(&mut self, sectors: f32) -> f32 {
        let most = self.size() * if self.chance(0.04) { 30.0 * sectors } else { sectors };
        self.number(0.0, most)
    }

    pub fn offset<const N: usize>(&mut self, sectors: f32) -> [f32; N] {
        [(); N].map(|()| self.length(sectors) * self.pick(&[-1.0, 1.0]))
    }

    /// In or near the layout, and often on a sector's edge or centre.
    pub fn point<const N: usize>(&mut self) -> [f32; N] {
        let (origin, sides) = (self.layout.origin(), [self.layout.columns(), self.layout.rows()]);
        let is_snapped = self.chance(0.2);
        std::array::from_fn(|axis| {
            let at = self.random.between(-1.5, sides[axis % 2] as f32 + 1.5);
            let at = if is_snapped { (2.0 * at).floor() / 2.0 } else { at };
            self.seldom_extreme(origin[axis % 2] + at * self.size())
        })
    }

    pub fn near<const N: usize>(&mut self, point: [f32; N], sectors: f32) -> [f32; N] {
        point.map(|at| at + self.offset::<1>(sectors)[0])
    }

    pub fn coord(&mut self) -> Coord {
        let sides = [self.layout.columns(), self.layout.rows()];
        sides.map(|side| self.below(side as usize + 1) as i32).into()
    }

    pub fn groups(&mut self) -> Groups {
        Groups::from_bits(self.pick(&[1, 1, 1, 1, 2, 2, 3, 4, 1 << 31, u32::MAX, 0]))
    }

    pub fn disc(&mut self) -> Disc {
        Disc::new(self.point(), self.length(3.0))
    }

    pub fn aabb<const N: usize>(&mut self) -> Aabb<N> {
        Aabb::around(self.point(), [(); N].map(|()| self.length(2.5)))
    }

    pub fn shape(&mut self) -> Shape {
        if self.chance(0.5) { self.disc().into() } else { self.aabb().into() }
    }

    pub fn body(&mut self) -> Body {
        Body::new(self.point(), self.length(1.0)).in_groups(self.groups())
    }

    pub fn ray<const N: usize>(&mut self) -> Ray<N> {
        let ray = match self.below(2) {
            0 => Ray::new(self.point(), self.offset(1.0)),
            _ => Ray::between(self.point(), self.point()),
        };
        if self.chance(0.3) { ray.with_radius(self.length(1.0)) } else { ray }
    }

    pub fn ring(&mut self) -> Ring {
        Ring::new(self.point(), self.length(2.0), self.length(6.0))
    }

    pub fn cone(&mut self) -> Cone {
        Cone::new(self.point(), self.offset(1.0), self.number(0.0, 3.2), self.length(8.0))
    }

    pub fn area(&mut self) -> AnyArea {
        let at = self.point();
        match self.below(6) {
            0 => self.aabb::<2>().into(),
            1 => self.ring().into(),
            2 => self.cone().into(),
            3 => self.ray::<2>().into(),
            4 => Polygon::new([(); 3].map(|()| self.near(at, 4.0)))
                .map_or(self.disc().into(), Into::into),
            _ => self.disc().into(),
        }
    }
}
