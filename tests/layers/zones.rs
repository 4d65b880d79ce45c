//! Zones against a plain recomputation.

use crate::areas::ordinary;
use crate::common::random::Random;
use crate::strategies::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use sectorgrid::{Area, Cone, ErrorKind, Polygon, Ring, prelude::*};
use std::collections::BTreeSet;

fn zone() -> impl Strategy<Value = Zone> {
    (shape(), wanted_groups()).prop_map(|(shape, groups)| Zone::new(shape).for_groups(groups))
}

proptest! {
    #![proptest_config(config(80))]

    #[test]
    fn zones_follow_random_edits(
        layout in layout(),
        rounds in vec((vec((0..6, any::<Index>(), zone(), 0.0f32..100.0), 0..8), vec((0u8..60, body()), 0..80)), 6),
    ) {
        let (mut zones, mut model) = (ZoneGrid::new(layout, 1.0).unwrap(), Vec::new());
        let mut before = BTreeSet::new();
        for (edits, bodies) in rounds {
            for (kind, which, zone, x) in edits {
                if kind < 3 || model.is_empty() {
                    model.push((zones.insert(zone, ()).unwrap(), zone));
                    continue;
                }
                let place = which.index(model.len());
                let (id, old) = model[place];
                match kind {
                    3 => assert!(zones.remove(model.remove(place).0).is_some()),
                    4 => {
                        zones.set_zone(id, zone).unwrap();
                        model[place].1 = zone;
                    }
                    _ => {
                        zones.move_to(id, [x, 50.0]).unwrap();
                        model[place].1 = zones.zone(id).unwrap();
                        assert!(model[place].1.area().aabb().contains([x, 50.0]) && model[place].1.groups() == old.groups());
                    }
                }
            }
            zones.update(bodies.iter().copied()).unwrap();
            let all = model.iter().flat_map(|&(id, zone)| bodies.iter().map(move |&(name, body)| (id, zone, name, body)));
            let inside = all.filter(|(_, zone, _, body)| zone.groups().intersects(body.groups()) && zone.area().touches_disc(body.disc()));
            let now: BTreeSet<_> = inside.map(|(id, _, name, _)| (id, name)).collect();
            assert!(zones.inside().iter().eq(&now));
            assert!(zones.entered().iter().eq(now.difference(&before)));
            assert!(zones.left().iter().eq(before.difference(&now)));
            assert!(model.iter().all(|&(id, _)| zones.inside_of(id).iter().eq(now.iter().filter(|visit| visit.0 == id))));
            assert!(zones.iter_mut_with_inside().flat_map(|(_, (), inside)| inside).eq(&now));
            before = now;
        }
    }
}

#[test]
fn an_enemy_that_dies_changes_sides_or_loses_its_zone_leaves_once() {
    let (allies, enemies) = (Groups::bit(0), Groups::bit(1));
    let enemy = Body::new([55.0, 50.0], 0.0).in_groups(enemies);
    for (next, loses_zone) in
        [(None, false), (Some(enemy.in_groups(allies)), false), (Some(enemy), true)]
    {
        let mut zones = ZoneGrid::new(tens(), 1.0).unwrap();
        let id =
            zones.insert(Zone::new(Disc::new([50.0, 50.0], 10.0)).for_groups(enemies), ()).unwrap();
        zones.update([("orc", enemy)]).unwrap();
        assert_eq!((zones.entered(), zones.left()), (&[(id, "orc")][..], &[][..]));
        zones.retain(|_, ()| !loses_zone);
        for left in [&[(id, "orc")][..], &[]] {
            zones.update(next.map(|body| ("orc", body))).unwrap();
            assert_eq!((zones.inside(), zones.entered(), zones.left()), (&[][..], &[][..], left));
        }
    }
}

#[test]
fn a_box_keeps_its_size_however_often_it_moves() {
    let mut zones = ZoneGrid::<(), u8>::new(tens(), 1.0).unwrap();
    let start = Aabb2::around([0.0, 0.0], [0.3, 0.7]);
    let id = zones.insert(Zone::new(start), ()).unwrap();
    (0..=1000).rev().for_each(|step| zones.move_to(id, [step as f32 * 977.7; 2]).unwrap());
    assert_eq!(zones.zone(id).unwrap().area(), start.into());
}

#[test]
fn bad_input_is_named_and_costs_nobody_else_their_place() {
    let mut zones = ZoneGrid::new(tens(), 1.0).unwrap();
    let (zone, bad) =
        (Zone::new(Disc::new([5.0, 5.0], 9.0)), Zone::new(Disc::new([5.0, 5.0], -1.0)));
    let stale = zones.insert(zone, ()).unwrap();
    zones.clear();
    let id = zones.insert(zone, ()).unwrap();
    assert_eq!(zones.insert(bad, ()).unwrap_err().kind(), ErrorKind::Extent);
    assert_eq!(zones.set_zone(id, bad).unwrap_err().kind(), ErrorKind::Extent);
    assert_eq!(zones.move_to(id, [f32::NAN, 0.0]).unwrap_err().kind(), ErrorKind::Coordinate);
    assert_eq!(zones.move_to(stale, [0.0, 0.0]).unwrap_err().kind(), ErrorKind::StaleId);
    assert_eq!((zones.len(), zones.zone(id)), (1, Some(zone)));

    let bodies = [5.0, f32::NAN, 6.0].map(|x| Body::new([x, 5.0], 0.0));
    assert_eq!(zones.update(bodies.into_iter().enumerate()).unwrap_err().index(), Some(1));
    assert_eq!(zones.inside(), [(id, 0), (id, 2)]);
}

#[test]
fn a_thin_zone_of_any_shape_notices_a_point_that_jumps_over_it() {
    let thin: [AnyArea; 6] = [
        Disc::new([50.0, 55.0], 0.01).into(),
        Aabb2::new([50.0, 0.0], [50.0, 90.0]).into(),
        Ring::new([0.0, 55.0], 50.0, 50.0).into(),
        Cone::new([50.0, 0.0], [0.0, 1.0], 1.0, 90.0).into(),
        Polygon::new([[50.0, 0.0], [50.01, 0.0], [50.0, 90.0]]).unwrap().into(),
        Ray2::new([50.0, 0.0], [0.0, 1.0]).into(),
    ];
    for area in thin {
        let mut zones = ZoneGrid::new(tens(), 1.0).unwrap();
        let id = zones.insert(Zone::new(area), ()).unwrap();
        let events = [[9.0, 33.0], [33.0, 71.0], [71.0, 95.0], [95.0, 95.0]].map(|[from, to]| {
            zones.update_swept([(7, Body::new([to, 55.0], 0.0), [from, 55.0])]).unwrap();
            [zones.entered(), zones.left()].map(|list| list == [(id, 7)])
        });
        assert_eq!(events, [[false; 2], [true, false], [false, true], [false; 2]], "{area:?}");
    }
}

/// Whether a disc touches an area on its way, by trying it every 0.1. `None` if that is too coarse
/// to tell.
fn is_crossed(area: &AnyArea, from: [f32; 2], body: Body) -> Option<bool> {
    let path = Ray2::between(from, body.position());
    let places = (0..=(path.length() * 10.0) as u32).map(|step| path.point_at(step as f32 * 0.1));
    let is_met = |radius| {
        places.clone().chain([body.position()]).any(|at| area.touches_disc(Disc::new(at, radius)))
    };
    if is_met(body.radius() + 0.06) { is_met(body.radius()).then_some(true) } else { Some(false) }
}

#[test]
fn swept_bodies_follow_random_edits() {
    let (mut random, mut crossings) = (Random::new(5), 0);
    for reach in [0.0, 2.0, 9.0] {
        let mut zones = ZoneGrid::new(tens(), reach).unwrap();
        let (mut ids, mut before) = (Vec::new(), BTreeSet::new());
        let mut bodies = [Body::new([50.0, 50.0], 0.0); 12];
        for _ in 0..80 {
            let (area, groups) =
                (ordinary(&mut random), Groups::from_bits(1 + random.below(3) as u32));
            match (ids.len(), random.below(2)) {
                (..8, _) => ids
                    .push((zones.insert(Zone::new(area).for_groups(groups), ()).unwrap(), groups)),
                (_, 0) => zones.set_area(ids[random.below(8)].0, area).unwrap(),
                _ => zones.remove(ids.swap_remove(random.below(8)).0).unwrap(),
            }
            let starts = bodies.map(|body| body.position());
            bodies = starts.map(|from| {
                let speed = [0.0, 1.0, 10.0, 60.0][random.below(4)];
                let to = from.map(|at| (at + speed * random.between(-1.0, 1.0)).clamp(-9.0, 109.0));
                Body::new(to, [0.0, 0.5, 4.0][random.below(3)])
            });
            zones.update_swept((0..12).map(|name| (name, bodies[name], starts[name]))).unwrap();
            let now: BTreeSet<_> = zones.inside().iter().copied().collect();
            for (&(id, groups), name) in
                ids.iter().flat_map(|zone| (0..12).map(move |name| (zone, name)))
            {
                let (area, body) = (zones.area(id).unwrap(), bodies[name]);
                let Some(is_crossed) = is_crossed(&area, starts[name], body) else { continue };
                let [began_in, ends_in] = [starts[name], body.position()]
                    .map(|at| area.touches_disc(Disc::new(at, body.radius())));
                let has_moved_out = began_in && !ends_in && before.contains(&(id, name));
                let is_inside = groups.intersects(body.groups()) && is_crossed && !has_moved_out;
                assert_eq!(
                    now.contains(&(id, name)),
                    is_inside,
                    "{area:?} {:?} {body:?}",
                    starts[name]
                );
                crossings += usize::from(is_inside && !began_in && !ends_in);
            }
            assert!(zones.entered().iter().eq(now.difference(&before)));
            assert!(zones.left().iter().eq(before.difference(&now)));
            before = now;
        }
    }
    assert!(crossings > 200, "{crossings}");
}

/// Whether a point that stands at (10, 5) enters, and whether it leaves, in the next sweep.
fn events_of_bystander(zones: &mut ZoneGrid<(), u8>) -> [bool; 2] {
    zones.update_swept([(7, Body::new([10.0, 5.0], 0.0), [10.0, 5.0])]).unwrap();
    [zones.entered(), zones.left()].map(|list| !list.is_empty())
}

const ENTERS: [bool; 2] = [true, false];
const LEAVES: [bool; 2] = [false, true];
const NOTHING: [bool; 2] = [false, false];

#[test]
fn a_fast_zone_of_any_shape_notices_a_body_that_it_passes() {
    let areas: [AnyArea; 7] = [
        Disc::new([5.0, 5.0], 1.0).into(),
        Aabb2::new([5.0, 0.0], [5.0, 10.0]).into(),
        Ring::new([5.0, 5.0], 1.0, 1.0).into(),
        Cone::new([5.0, 5.0], [1.0, 0.0], 0.5, 1.0).into(),
        Polygon::new([[4.0, 4.0], [6.0, 4.0], [5.0, 6.0]]).unwrap().into(),
        Ray2::between([5.0, 5.0], [6.0, 5.0]).into(),
        Ray2::new([5.0, 5.0], [0.0, 1.0]).into(),
    ];
    for area in areas {
        let mut zones = ZoneGrid::new(tens(), 1.0).unwrap();
        let id = zones.insert(Zone::new(area), ()).unwrap();
        let events = [5.0, 15.0, 15.0, -1e18, -1e18, 1e18].map(|x| {
            zones.move_to(id, [x, 5.0]).unwrap();
            events_of_bystander(&mut zones)
        });
        assert_eq!(events, [NOTHING, ENTERS, LEAVES, ENTERS, LEAVES, ENTERS], "{area:?}");
    }
}

#[test]
fn a_zone_and_a_body_meet_only_if_they_are_in_one_place_at_one_time() {
    // The zone goes from (20, 50) to (80, 50).
    for (from, to, is_met) in [
        ([20.0, 53.0], [80.0, 53.0], false), // side by side
        ([30.0, 50.0], [90.0, 50.0], false), // ahead of it, through where it ends
        ([30.0, 20.0], [30.0, 80.0], false), // across, behind it
        ([50.0, 20.0], [50.0, 80.0], true),  // across, on time
        ([80.0, 50.0], [20.0, 50.0], true),  // head on
        ([10.0, 50.0], [90.0, 50.0], true),  // overtaking
    ] {
        let mut zones = ZoneGrid::new(tens(), 1.0).unwrap();
        let id = zones.insert(Zone::new(Disc::new([20.0, 50.0], 1.0)), ()).unwrap();
        zones.move_to(id, [80.0, 50.0]).unwrap();
        zones.update_swept([(7, Body::new(to, 1.0), from)]).unwrap();
        assert_eq!(zones.inside().len(), usize::from(is_met), "{from:?}");
    }
}

#[test]
fn a_zone_travels_by_move_to_and_jumps_by_a_new_area_elsewhere() {
    fn square(x: f32, half: f32) -> Aabb2 {
        Aabb2::around([x, 5.1], [half; 2])
    }
    type Edit = fn(&mut ZoneGrid<(), u8>, ZoneId) -> Result<(), sectorgrid::Error>;
    // Each follows a move from x = 5 to 15.3, past the bystander.
    let edits: [(Edit, _); 9] = [
        (|zones, id| zones.move_to(id, [25.0, 5.1]), ENTERS),
        (|zones, id| zones.move_to(id, [6.0, 5.1]), NOTHING),
        (|zones, id| zones.set_area(id, square(15.3, 3.7)), ENTERS),
        (
            |zones, id| zones.set_zone(id, zones.zone(id).unwrap().for_groups(Groups::bit(0))),
            ENTERS,
        ),
        (|zones, id| zones.move_to(id, [f32::NAN; 2]).or(Ok(())), ENTERS),
        (|zones, id| zones.set_area(id, square(25.0, 1.0)), NOTHING),
        (
            |zones, id| zones.set_area(id, square(25.0, 1.0)).and(zones.move_to(id, [3.0, 5.1])),
            ENTERS,
        ),
        (|zones, _| zones.update([]), NOTHING),
        (
            |zones, id| {
                zones
                    .remove(id)
                    .map_or(Ok(()), |()| zones.insert(Zone::new(square(25.0, 1.0)), ()).map(drop))
            },
            NOTHING,
        ),
    ];
    for (nth, (edit, expected)) in edits.into_iter().enumerate() {
        let mut zones = ZoneGrid::new(tens(), 1.0).unwrap();
        let id = zones.insert(Zone::new(square(5.0, 1.0)), ()).unwrap();
        zones.move_to(id, [15.3, 5.1]).and_then(|()| edit(&mut zones, id)).unwrap();
        assert_eq!(events_of_bystander(&mut zones), expected, "edit {nth}");
    }
}

/// Whether a zone and a body touch at any time, by moving both in steps that bring them at most 0.1
/// nearer. `None` if that is too coarse to tell.
fn do_meet(area: &AnyArea, zone_from: [f32; 2], body: Body, from: [f32; 2]) -> Option<bool> {
    let ways = [Ray2::between(zone_from, area.centre()), Ray2::between(from, body.position())];
    let steps = 1 + (10.0 * (ways[0].length() + ways[1].length())) as u32;
    let is_met = |radius| {
        (0..=steps).any(|step| {
            let [zone, at] =
                ways.map(|way| way.point_at(way.length() * step as f32 / steps as f32));
            area.moved_to(zone).touches_disc(Disc::new(at, radius))
        })
    };
    if is_met(body.radius() + 0.06) { is_met(body.radius()).then_some(true) } else { Some(false) }
}

#[test]
fn moving_zones_notice_the_moving_bodies_that_they_meet_when_time_is_stepped_finely() {
    let (mut random, mut passes) = (Random::new(8), 0);
    let wander = |from: [f32; 2], random: &mut Random| {
        let speed = [0.0, 1.0, 10.0, 60.0][random.below(4)];
        from.map(|at| (at + speed * random.between(-1.0, 1.0)).clamp(-19.0, 119.0))
    };
    for (sector, reach) in [(10.0, 0.0), (1.0, 2.0), (3.0, 9.0)] {
        let layout = Layout::covering(tens().bounds(), sector).unwrap();
        let (mut zones, mut before) = (ZoneGrid::new(layout, reach).unwrap(), BTreeSet::new());
        let ids = [1, 2, 3, 1, 3, 1].map(|groups| {
            let zone = Zone::new(ordinary(&mut random)).for_groups(Groups::from_bits(groups));
            zones.insert(zone, ()).unwrap()
        });
        let mut bodies = [0.0, 0.5, 4.0]
            .repeat(3)
            .into_iter()
            .map(|r| Body::new([50.0; 2], r))
            .collect::<Vec<_>>();
        for _ in 0..100 {
            zones.set_area(ids[random.below(6)], ordinary(&mut random)).unwrap();
            let old_areas = ids.map(|id| zones.area(id).unwrap());
            for (id, old) in ids.into_iter().zip(old_areas) {
                zones.move_to(id, wander(old.centre(), &mut random)).unwrap();
            }
            let old_bodies = bodies.clone();
            bodies.iter_mut().for_each(|body| {
                *body = Body::new(wander(body.position(), &mut random), body.radius())
            });
            zones
                .update_swept((0..9).map(|name| (name, bodies[name], old_bodies[name].position())))
                .unwrap();

            let now: BTreeSet<_> = zones.inside().iter().copied().collect();
            for (id, old_area) in ids.into_iter().zip(old_areas) {
                let zone = zones.zone(id).unwrap();
                for (name, (&body, old_body)) in bodies.iter().zip(&old_bodies).enumerate() {
                    let is_met =
                        do_meet(&zone.area(), old_area.centre(), body, old_body.position());
                    let Some(is_met) = is_met else { continue };
                    let began_in = old_area.touches_disc(old_body.disc());
                    let ends_in = zone.area().touches_disc(body.disc());
                    let has_left = began_in && !ends_in && before.contains(&(id, name));
                    let is_inside = zone.groups().intersects(body.groups()) && is_met && !has_left;
                    assert_eq!(
                        now.contains(&(id, name)),
                        is_inside,
                        "{old_area:?} {zone:?} {old_body:?} {body:?}"
                    );
                    passes += usize::from(is_inside && !began_in && !ends_in);
                }
            }
            assert!(zones.entered().iter().eq(now.difference(&before)));
            assert!(zones.left().iter().eq(before.difference(&now)));
            before = now;
        }
    }
    assert!(passes > 200, "{passes}");
}

#[test]
fn a_bad_start_of_a_sweep_is_named_and_the_others_count() {
    let mut zones = ZoneGrid::new(tens(), 1.0).unwrap();
    let id = zones.insert(Zone::new(Disc::new([5.0, 5.0], 9.0)), ()).unwrap();
    let moves = [5.0, f32::NAN, 1e18].map(|x| (Body::new([5.0, 5.0], 0.0), [x, 5.0]));
    let error = zones.update_swept((0..).zip(moves).map(|(name, (body, from))| (name, body, from)));
    assert_eq!(
        error.map_err(|error| (error.kind(), error.index())),
        Err((ErrorKind::Coordinate, Some(1)))
    );
    assert_eq!(zones.inside(), [(id, 0), (id, 2)]);
}
