//! Our hexagons' geometry against hexx's.

use crate::common::random::Random;
use crate::race::Track;
use hexx::{Hex, HexOrientation, OffsetHexMode, Vec2};
use sectorgrid::{HexLayout, prelude::*};
use std::collections::BTreeSet;

fn orientation(is_flat: bool) -> HexOrientation {
    if is_flat { HexOrientation::Flat } else { HexOrientation::Pointy }
}

pub fn to_hex(at: Coord, is_flat: bool) -> Hex {
    Hex::from_offset_coordinates(at.into(), OffsetHexMode::Odd, orientation(is_flat))
}

pub fn to_coord(hex: Hex, is_flat: bool) -> Coord {
    hex.to_offset_coordinates(OffsetHexMode::Odd, orientation(is_flat)).into()
}

pub fn check(track: &mut Track) {
    let mut random = Random::new(8);
    for make in [HexLayout::pointy, HexLayout::flat] {
        for (origin, spacing) in [([0.0, 0.0], 1.0), ([-31.7, 4.2], 0.37), ([500.0, -900.0], 48.0)]
        {
            let ours: HexLayout = make(origin, spacing, [40, 31]).unwrap();
            match (0..20_000).find_map(|_| disagreement(ours, &mut random)) {
                None => track.passed += 1,
                Some(what) => {
                    eprintln!("hexx differs from {ours:?} on {what}");
                    track.failed += 1;
                }
            }
        }
    }
}

/// Compares what both know of two random sectors, and of a position near one.
fn disagreement(ours: HexLayout, random: &mut Random) -> Option<String> {
    let (is_flat, spacing) = (ours.is_flat(), ours.spacing());
    let theirs = hexx::HexLayout {
        orientation: orientation(is_flat),
        origin: ours.origin().into(),
        scale: Vec2::splat(spacing / 3f32.sqrt()),
    };
    let inside = |hex: Hex| ours.coord(to_coord(hex, is_flat));
    let is_close = |a: [f32; 2], b: Vec2| b.distance(a.into()) < 1e-4 * spacing;
    let [at, other] =
        [(); 2].map(|()| Coord::new(random.below(40) as i32, random.below(31) as i32));
    let (hex, other_hex, centre) =
        (to_hex(at, is_flat), to_hex(other, is_flat), ours.sector_centre(at));

    // On a side, rounding may choose either hexagon.
    let position = centre.map(|part| part + spacing * random.between(-1.0, 1.0));
    let nudged = Hex::ZERO.all_neighbors().map(|way| theirs.hex_to_world_pos(way) - theirs.origin);
    let owner = |nudge: Vec2| inside(theirs.world_pos_to_hex(Vec2::from(position) + 1e-4 * nudge));

    let grid = Grid::from_fn(ours, |sector| sector == other);
    let steps = random.below(7) as u32;
    let in_range = grid.in_range(centre, steps as f32 * spacing).map(|(near, _)| near.coord);

    // hexx draws a line of one hexagon for each step, so it leaves out some that a line only clips.
    // Where its samples fall on sides, it may choose either.
    let end =
        Hex::from(Vec2::new(random.between(-9.0, 9.0), random.between(-9.0, 9.0))) + other_hex;
    let start = other_hex * 2 - end + Hex::new(random.below(3) as i32 - 1, 0);
    let is_on_line =
        start.unsigned_distance_to(end) % 2 == 1 && start.line_to(end).any(|hex| hex == other_hex);
    let [from, to] = [start, end].map(|hex| ours.sector_centre(to_coord(hex, is_flat)));

    let checks = [
        ("the centre", is_close(centre, theirs.hex_to_world_pos(hex))),
        (
            "the corners",
            theirs
                .hex_corners(hex)
                .iter()
                .all(|&b| ours.sector_corners(at).iter().any(|&a| is_close(a, b))),
        ),
        (
            "a position's owner",
            nudged.into_iter().any(|nudge| owner(nudge) == ours.coord_of(position)),
        ),
        (
            "the neighbours",
            ours.neighbours(at).collect::<BTreeSet<_>>()
                == hex.all_neighbors().into_iter().filter_map(inside).collect(),
        ),
        ("the steps", ours.steps_between(at, other) == hex.unsigned_distance_to(other_hex)),
        ("a range", in_range.eq(hex.range(steps).filter_map(inside).collect::<BTreeSet<_>>())),
        ("a line", !is_on_line || !grid.line_of_sight(from, to, |&wall| wall)),
    ];
    checks
        .iter()
        .find(|(_, agrees)| !agrees)
        .map(|(what, _)| format!("{what}, at {at:?} and {other:?}"))
}
