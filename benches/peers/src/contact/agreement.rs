//! Our depths and normals against parry's, on seeded pairs of shapes.

use super::plain::{Hull, dot, minus};
use crate::common::random::Random;
use crate::race::Track;
use sectorgrid::prelude::*;
use sectorgrid::{Ball, Collider, Polygon, Shape};
use std::array::from_fn;

/// For each kind of pair, and 100,000 in all. Those that are apart are checked too.
const TOUCHING: usize = 10_000;
/// A share of the smaller shape's size.
const DEPTH_TOLERANCE: f64 = 1e-4;
/// In radians.
const NORMAL_TOLERANCE: f64 = 1e-3;

#[derive(Clone, Copy, Debug)]
enum Kind {
    Round,
    Box,
    Polygon,
}

#[derive(Debug)]
enum Figure<const N: usize> {
    Round { centre: [f32; N], radius: f32 },
    Box { centre: [f32; N], half: [f32; N] },
    Polygon(Vec<[f32; N]>),
}

/// The depth and the normal, if they touch.
type Found<const N: usize> = Option<(f32, [f32; N])>;

impl<const N: usize> Figure<N> {
    /// Numbers are multiples of `step`. A coarse one makes ties, grazes and shared centres.
    fn new(kind: Kind, scale: f32, step: f32, random: &mut Random) -> Self {
        let mut between = |low, high| (random.between(low, high) / step).round() * step * scale;
        let (centre, half) = (from_fn(|_| between(-1.5, 1.5)), from_fn(|_| between(0.25, 2.0)));
        match kind {
            Kind::Round => Self::Round { centre, radius: half[0] },
            Kind::Box => Self::Box { centre, half },
            Kind::Polygon => {
                // Points in order around a turned ellipse are convex.
                let (count, [cos, sin]) = (3 + random.below(14), random.direction());
                let corner = |number: usize| {
                    let turns = (number as f32 + random.between(0.0, 0.7)) / count as f32;
                    let (y, x) = (turns * std::f32::consts::TAU).sin_cos();
                    let (x, y) = (x * half[0], y * half[1]);
                    from_fn(|axis| centre[axis] + [x * cos - y * sin, x * sin + y * cos][axis])
                };
                Self::Polygon((0..count).map(corner).collect())
            }
        }
    }

    fn hull(&self) -> Hull<N> {
        let (corners, radius) = match *self {
            Self::Round { centre, radius } => (vec![centre], radius),
            Self::Box { centre, half } => {
                let sign = |bits: usize, axis: usize| [-1.0, 1.0][bits >> axis & 1];
                let corner = |bits| from_fn(|axis| centre[axis] + sign(bits, axis) * half[axis]);
                ((0..1 << N).map(corner).collect(), 0.0)
            }
            Self::Polygon(ref corners) => (corners.clone(), 0.0),
        };
        let corners = corners.iter().map(|corner| corner.map(f64::from)).collect();
        Hull { corners, radius: radius.into() }
    }
}

/// Its longest side along an axis.
fn size<const N: usize>(Hull { corners, radius }: &Hull<N>) -> f64 {
    let spans = corners.iter().flat_map(|&a| corners.iter().flat_map(move |&b| minus(a, b)));
    spans.fold(0.0, f64::max) + 2.0 * radius
}

fn in_the_plane(pair: &[Figure<2>; 2]) -> [Found<2>; 2] {
    use parry2d::{math::Pose, shape::SharedShape};
    let [a, b] = pair.each_ref().map(|figure| match *figure {
        Figure::Round { centre, radius } => Collider::from(Disc::new(centre, radius)),
        Figure::Box { centre, half } => Aabb2::around(centre, half).into(),
        Figure::Polygon(ref corners) => Polygon::new(corners.iter().copied()).unwrap().into(),
    });
    let ours = Contact2::between(a, b).map(|contact| (contact.depth, contact.normal));
    let [a, b] = pair.each_ref().map(|figure| match *figure {
        Figure::Round { centre: [x, y], radius } => {
            (Pose::translation(x, y), SharedShape::ball(radius))
        }
        Figure::Box { centre: [x, y], half } => {
            (Pose::translation(x, y), SharedShape::cuboid(half[0], half[1]))
        }
        Figure::Polygon(ref corners) => {
            let corners = corners.iter().map(|&corner| corner.into()).collect();
            (Pose::IDENTITY, SharedShape::convex_polyline_unmodified(corners).unwrap())
        }
    });
    let theirs = parry2d::query::contact(&a.0, &*a.1, &b.0, &*b.1, 0.0).unwrap();
    [ours, theirs.map(|contact| (-contact.dist, contact.normal1.into()))]
}

fn in_space(pair: &[Figure<3>; 2]) -> [Found<3>; 2] {
    use parry3d::{math::Pose, shape::SharedShape};
    let [a, b] = pair.each_ref().map(|figure| match *figure {
        Figure::Round { centre: centre @ [x, y, z], radius } => {
            let ours = Shape::from(Ball::new(centre, radius));
            (ours, Pose::translation(x, y, z), SharedShape::ball(radius))
        }
        Figure::Box { centre: centre @ [x, y, z], half } => {
            let theirs = SharedShape::cuboid(half[0], half[1], half[2]);
            (Aabb3::around(centre, half).into(), Pose::translation(x, y, z), theirs)
        }
        Figure::Polygon(_) => unreachable!("polygons are flat"),
    });
    let ours = Contact3::between(a.0, b.0).map(|contact| (contact.depth, contact.normal));
    let theirs = parry3d::query::contact(&a.1, &*a.2, &b.1, &*b.2, 0.0).unwrap();
    [ours, theirs.map(|contact| (-contact.dist, contact.normal1.into()))]
}

#[derive(Default)]
struct Tally {
    touching: usize,
    apart: usize,
    unique_normals: usize,
    /// The two differ, and the plain computation is on our side.
    parry_inexact: usize,
    wrong: usize,
    /// Ours and parry's, in depth against the plain computation, as a share of the size.
    worst: [f64; 2],
}

impl Tally {
    fn judge<const N: usize>(&mut self, pair: &[Figure<N>; 2], found: [Found<N>; 2]) {
        let [a, b] = pair.each_ref().map(Figure::hull);
        let (ways, size) = (a.ways_out(&b), size(&a).min(size(&b)));
        let ((depth, normal), tolerance) = (ways[0], DEPTH_TOLERANCE * size);
        let is_parallel = |a, b| dot(minus(a, b), minus(a, b)).sqrt() <= NORMAL_TOLERANCE;
        let mut rivals = ways.iter().take_while(|way| way.0 <= depth + tolerance);
        let is_unique = depth >= 0.0 && rivals.all(|way| is_parallel(way.1, normal));

        // No contact counts as a depth of 0, so a graze may go either way.
        let gap = |a: Option<(f64, _)>, b: Option<(f64, _)>| {
            (a.map_or(0.0, |a| a.0) - b.map_or(0.0, |b| b.0)).abs()
        };
        let agree = |a, b| {
            let is_same_way = || Option::zip(a, b).is_none_or(|((_, a), (_, b))| is_parallel(a, b));
            gap(a, b) <= tolerance && (!is_unique || is_same_way())
        };
        let plain = (depth >= 0.0).then_some((depth, normal));
        let [ours, theirs] =
            found.map(|found| found.map(|(depth, way)| (f64::from(depth), way.map(f64::from))));

        *(if plain.is_some() { &mut self.touching } else { &mut self.apart }) += 1;
        self.unique_normals += usize::from(is_unique);
        for (worst, found) in self.worst.iter_mut().zip([ours, theirs]) {
            *worst = worst.max(gap(found, plain) / size);
        }
        if agree(ours, plain) && agree(ours, theirs) {
            return;
        }
        if agree(ours, plain) && !agree(theirs, plain) {
            self.parry_inexact += 1;
        } else {
            self.wrong += 1;
            if self.wrong == 1 {
                eprintln!("{pair:?}: ours {ours:?}, parry's {theirs:?}, plain {plain:?}");
            }
        }
    }
}

fn compare<const N: usize>(
    track: &mut Track,
    (title, kinds): (&str, [Kind; 2]),
    touching: usize,
    find: fn(&[Figure<N>; 2]) -> [Found<N>; 2],
) {
    if !track.holds(title) {
        return;
    }
    let (mut random, mut tally) = (Random::new(N as u64), Tally::default());
    while tally.touching < touching {
        let scale = [1.0 / 16.0, 1.0, 64.0][random.below(3)];
        let step = if random.chance(0.1) { 0.25 } else { 1.0 / 65536.0 };
        let mut pair = kinds.map(|kind| Figure::new(kind, scale, step, &mut random));
        pair.rotate_left(random.below(2));
        tally.judge(&pair, find(&pair));
    }
    let Tally { apart, unique_normals, parry_inexact, wrong, worst: [ours, theirs], .. } = tally;
    println!(
        "| {title} | {touching} | {apart} | {unique_normals} | {parry_inexact} | {wrong} \
         | {ours:.0e} | {theirs:.0e} |"
    );
    *(if wrong == 0 { &mut track.passed } else { &mut track.failed }) += 1;
}

pub fn check(track: &mut Track) {
    use Kind::{Box, Polygon, Round};
    println!(
        "\n| contacts | touching | apart | unique normals | parry is inexact | we are wrong \
         | our worst depth error | parry's |\n|---|---|---|---|---|---|---|---|"
    );
    for pairs in [
        ("disc, disc", [Round, Round]),
        ("disc, box", [Round, Box]),
        ("disc, polygon", [Round, Polygon]),
        ("box, box", [Box, Box]),
        ("box, polygon", [Box, Polygon]),
    ] {
        compare(track, pairs, TOUCHING, in_the_plane);
    }
    compare(track, ("polygon, polygon", [Polygon, Polygon]), 2 * TOUCHING, in_the_plane);
    for pairs in [
        ("3D ball, ball", [Round, Round]),
        ("3D ball, box", [Round, Box]),
        ("3D box, box", [Box, Box]),
    ] {
        compare(track, pairs, TOUCHING, in_space);
    }
}
