//! Close calls, where a sector's edge as drawn and what it owns differ in the last bits.

use crate::common::random::Random;
use sectorgrid::prelude::*;

fn awkward_layouts() -> [Layout; 3] {
    [([-3.3, 0.7], [0.7, 1.3]), ([1000.1, -777.7], [0.1, 0.3]), ([-0.35, -1e-3], [0.01, 33.3])]
        .map(|(origin, size)| Layout::new(origin, size, [70, 70]).unwrap())
}

fn nudged(value: f32, steps: i32) -> f32 {
    (0..steps.abs()).fold(value, |at, _| if steps > 0 { at.next_up() } else { at.next_down() })
}

/// The box of the positions that an inner sector owns, by bisecting on `coord_of`.
fn owned(layout: &Layout, coord: Coord) -> Aabb2 {
    let centre = layout.sector_centre(coord);
    let furthest = |axis: usize, way: f32| {
        let (mut inside, mut outside) = (centre, centre);
        outside[axis] += way * layout.sector_size()[axis];
        for _ in 0..200 {
            let middle = [0, 1].map(|i| inside[i].midpoint(outside[i]));
            *(if layout.coord_of(middle) == Some(coord) { &mut inside } else { &mut outside }) =
                middle;
        }
        inside[axis]
    };
    Aabb2::new([0, 1].map(|axis| furthest(axis, -1.0)), [0, 1].map(|axis| furthest(axis, 1.0)))
}

#[test]
fn a_disc_that_grazes_a_corner_covers_the_sector_just_if_it_touches_what_that_owns() {
    let (mut random, mut outcomes) = (Random::new(1), [0; 2]);
    for layout in awkward_layouts() {
        for _ in 0..150 {
            let coord = Coord::new(1 + random.below(68) as i32, 1 + random.below(68) as i32);
            let owned = owned(&layout, coord);
            for (corner, way) in [(owned.min(), -1.0), (owned.max(), 1.0)] {
                let centre = corner.map(|at| at + way * random.between(0.001, 0.01));
                for steps in [-40, -2, -1, 0, 1, 2, 40] {
                    let disc = Disc::new(centre, nudged(owned.distance_to(centre), steps));
                    let is_covered = layout.cover(disc).any(|other| other == coord);
                    assert_eq!(is_covered, disc.touches(owned), "{layout:?} {disc:?} {coord:?}");
                    outcomes[usize::from(is_covered)] += 1;
                }
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 1000), "{outcomes:?}");
}

#[test]
fn a_stamp_that_ends_on_an_edge_reaches_the_body_just_over_it() {
    let (mut random, mut hits) = (Random::new(2), 0);
    for layout in awkward_layouts() {
        for _ in 0..300 {
            let coord = Coord::new(1 + random.below(68) as i32, 1 + random.below(68) as i32);
            let (owned, reach) = (owned(&layout, coord), random.between(0.01, 0.2));
            let (radius, y) = (random.between(0.0, 0.2), owned.centre()[1]);
            let (mut hazards, mut shots) =
                (HazardGrid::new(layout, reach).unwrap(), RayGrid::new(layout, reach).unwrap());
            for (edge, way) in [(owned.min()[0], -1.0), (owned.max()[0], 1.0)] {
                let body = Disc::new([edge, y], reach);
                for steps in -2..3 {
                    let x = nudged(edge + way * (reach + radius), steps);
                    let (blast, shot) =
                        (Disc::new([x, y], radius), Ray2::between([x, y - 0.1], [x, y + 0.1]));
                    let hazard = hazards.add(Hazard::slime(blast, 1), ()).unwrap();
                    let ray = shots.put(shot.with_radius(radius), ()).unwrap();
                    assert_eq!(hazards.hits(body).count(), usize::from(blast.touches(body)));
                    assert_eq!(
                        shots.hits(body).count(),
                        shot.with_radius(radius).cast(body).iter().count()
                    );
                    hits += usize::from(blast.touches(body));
                    hazards.remove(hazard).and(shots.remove(ray)).unwrap();
                }
            }
        }
    }
    assert!(hits > 1000, "{hits}");
}

fn is_blank(shots: &RayGrid<()>) -> bool {
    shots.grid().as_slice().iter().all(RaySector::is_empty)
}

#[test]
fn a_nearly_level_ray_is_stored_and_leaves_no_trace() {
    let layout = Layout::new([0.0, 0.0], [16.0, 16.0], [64, 64]).unwrap();
    let mut shots = RayGrid::new(layout, 1.0).unwrap();
    shots.put(Ray2::between([270.0, 958.9972], [161.0, 958.9992]), ()).unwrap();
    assert_eq!(shots.hits(Disc::new([200.0, 959.5], 1.0)).count(), 1);
    shots.clear();
    assert!(is_blank(&shots));
}

#[test]
fn a_ray_along_an_edge_hits_what_a_cast_hits_and_leaves_no_trace() {
    let (mut random, mut hits) = (Random::new(3), 0);
    let plain = Layout::new([0.0, 0.0], [16.0, 16.0], [70, 70]).unwrap();
    for layout in awkward_layouts().into_iter().chain([plain]) {
        let reach = layout.sector_size()[0] / 16.0;
        let mut shots = RayGrid::new(layout, reach).unwrap();
        for _ in 0..2000 {
            // The ray, or the rim of what it reaches, is a few roundings from the edge.
            let (axis, line) = (random.below(2), random.below(71) as i32);
            let edge = layout.sector_bounds([line, line]).min()[axis];
            let level = edge + reach * (random.below(3) as f32 - 1.0);
            let most = [2, 20, 200][random.below(3)];
            let ends = [(); 2].map(|()| {
                let (min, max) = (layout.bounds().min(), layout.bounds().max());
                let mut end = [0, 1].map(|i| random.between(min[i], max[i]));
                end[axis] = nudged(level, random.below(2 * most + 1) as i32 - most as i32);
                end
            });
            let ray = Ray2::between(ends[0], ends[1]);
            let id = shots.put(ray, ()).unwrap();
            for steps in -2..3 {
                let mut centre = ray.point_at(ray.length() * random.fraction());
                centre[axis] = nudged(edge, steps);
                let body = Disc::new(centre, reach);
                assert!(shots.hits(body).map(|hit| hit.distance).eq(ray.cast(body)), "{ray:?}");
                hits += shots.hits(body).count();
            }
            let walk: Vec<_> = layout.trace(ray).map(|step| step.coord).collect();
            assert!(walk.is_sorted_by(|a, b| a.neighbours4().any(|next| next == *b)), "{ray:?}");
            assert!(walk.iter().all(|&coord| shots.grid()[coord].len() == 1), "{ray:?}");
            shots.remove(id).unwrap();
        }
        assert!(is_blank(&shots));
    }
    assert!(hits > 10_000, "{hits}");
}
