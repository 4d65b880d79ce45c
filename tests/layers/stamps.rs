//! Rays and hazards against plain loops.

use crate::common::random::Random;
use crate::strategies::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use sectorgrid::{Area, Ball, Cone, Ring, prelude::*};

fn reach() -> impl Strategy<Value = f32> {
    prop::sample::select(vec![0.0, 1.0, 1.0, 5.0, 1e6])
}

fn listed<Id>(hits: impl Iterator<Item = Hit<Id>>) -> Vec<(Id, f32)> {
    hits.map(|hit| (hit.id, hit.distance)).collect()
}

fn height() -> impl Strategy<Value = f32> {
    prop_oneof![Just(0.0), -3.0f32..3.0]
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn rays_hit_what_a_loop_of_casts_hits(
        layout in layout(),
        reach in reach(),
        rounds in vec((vec(ray(), 0..40), vec(any::<Index>(), 0..5), any::<bool>()), 3),
        bodies in vec(query_shape(), 60),
    ) {
        let (mut shots, mut model) = (RayGrid::new(layout, reach).unwrap(), Vec::new());
        for (rays, removals, clear) in rounds {
            model.extend(rays.iter().map(|&ray| (shots.put(ray, ()).unwrap(), ray)));
            for who in removals.iter().take(model.len()) {
                assert_eq!(shots.remove(model.remove(who.index(model.len())).0), Some(()));
            }
            model.sort_by_key(|&(id, _)| id);
            assert!(shots.iter().map(|(id, ray, _)| (id, ray)).eq(model.iter().copied()));
            // Small bodies on the rays themselves, which random ones seldom are.
            let grazed = rays.iter().map(|ray| Disc::new(ray.point_at(ray.length().min(35.0)), reach.min(1.0)).into());
            for body in bodies.iter().copied().chain(grazed) {
                let expected: Vec<_> = model.iter().filter_map(|(id, ray)| Some((*id, ray.cast(body)?))).collect();
                assert_eq!(listed(shots.hits(body)), expected, "{body:?}");
            }
            if clear {
                shots.clear();
                assert!(model.drain(..).all(|(id, _)| shots.get(id).is_none()));
                assert!(shots.is_empty() && shots.grid().as_slice().iter().all(RaySector::is_empty));
            }
        }
    }

    #[test]
    fn rays_in_space_hit_what_a_loop_of_casts_hits(
        layout in layout(),
        reach in reach(),
        ground in prop::sample::select(vec![Ground::XY, Ground::XZ]),
        rays in vec((point(), height(), prop::option::weighted(0.8, point()), height(), radius(), any::<bool>()), 30),
        balls in vec((point(), height(), radius()), 60),
    ) {
        let lift = |[x, y]: [f32; 2], up: f32| if ground == Ground::XY { [x, y, up] } else { [x, up, y] };
        let mut shots = RayGrid3::on_ground(layout, reach, ground).unwrap();
        for &(start, low, end, high, radius, endless) in &rays {
            let segment = Ray3::between(lift(start, low), lift(end.unwrap_or(start), high + 4.0));
            let ray = if endless { Ray3::new(segment.origin(), segment.direction()) } else { segment };
            shots.put(ray.with_radius(radius), ()).unwrap();
        }
        for (at, up, radius) in balls.into_iter().chain(rays.iter().map(|ray| (ray.0, 3.0, 1.0))) {
            let ball = Ball::new(lift(at, up), radius);
            assert_eq!(ground.project(ball.centre()), at);
            let expected: Vec<_> = shots.iter().filter_map(|(id, ray, _)| Some((id, ray.cast(ball)?))).collect();
            assert_eq!(listed(shots.hits(ball)), expected, "{ball:?}");
        }
    }

    #[test]
    fn hazards_hurt_whom_a_loop_says_and_when(
        layout in layout(),
        reach in reach(),
        ticks in vec((vec((shape(), 0u32..4, any::<bool>()), 0..15), prop::option::of(any::<Index>())), 8),
        bodies in vec(query_shape(), 40),
    ) {
        // Each hazard with the ticks in which it is active.
        let (mut hazards, mut model) = (HazardGrid::new(layout, reach).unwrap(), Vec::new());
        for (now, (added, removed)) in (0u32..).zip(ticks) {
            for (shape, time, is_bomb) in added {
                let (hazard, active) = match is_bomb {
                    true => (Hazard::bomb(shape, time), now + time..now + time + 1),
                    false => (Hazard::slime(shape, time + 1), now..now + time + 1),
                };
                model.push((hazards.add(hazard, ()).unwrap(), shape, active));
            }
            if let Some(who) = removed.filter(|_| !model.is_empty()) {
                assert_eq!(hazards.remove(model.remove(who.index(model.len())).0), Some(()));
            }
            model.sort_by_key(|entry| entry.0);
            for &body in &bodies {
                let expected = |pending: bool| -> Vec<_> {
                    let met = model.iter().filter(|(_, shape, active)| (now < active.start) == pending && shape.touches(body));
                    met.map(|(id, shape, _)| (*id, body.distance_to(shape.centre()))).collect()
                };
                assert_eq!(listed(hazards.hits(body)), expected(false), "{body:?}");
                assert_eq!(listed(hazards.threats(body)), expected(true), "{body:?}");
            }
            hazards.tick();
            model.retain(|(_, _, active)| now + 1 < active.end);
            assert!(hazards.iter().map(|(id, ..)| id).eq(model.iter().map(|entry| entry.0)));
        }
        hazards.retain(|_, _| false);
        assert!(hazards.grid().as_slice().iter().all(HazardSector::is_empty));
    }
}

#[test]
fn a_ray_is_stamped_only_near_its_path() {
    let mut shots = RayGrid::new(tens(), 1.0).unwrap();
    let id = shots.put(Ray2::between([5.0, 9.5], [35.0, 9.5]), ()).unwrap();
    let stamped = shots.grid().iter().filter(|(_, sector)| sector.ids().eq([id]));
    let expected = [0, 1].into_iter().flat_map(|y| (0..4).map(move |x| Coord::new(x, y)));
    assert!(stamped.map(|(coord, _)| coord).eq(expected));

    shots.clear();
    shots.put(Ray2::new([0.0, 5.0], [1.0, 1.0]), ()).unwrap();
    assert_eq!(shots.grid().as_slice().iter().map(RaySector::len).sum::<usize>(), 19);
}

#[test]
fn a_shot_passes_over_a_low_unit_and_one_from_above_hits_it() {
    let mut shots = RayGrid3::on_ground(tens(), 1.0, Ground::XY).unwrap();
    shots.put(Ray3::new([0.0, 25.0, 2.5], [1.0, 0.0, 0.0]), "level").unwrap();
    let down = shots.put(Ray3::new([40.0, 25.0, 50.0], [0.0, 0.0, -1.0]), "down").unwrap();
    assert_eq!(listed(shots.hits(Ball::new([40.0, 25.0, 1.0], 1.0))), [(down, 48.0)]);
    assert_eq!(shots.hits(Ball::new([40.0, 25.0, 2.0], 1.0)).count(), 2);
}

#[test]
fn the_longest_fuse_burns_down_without_overflow() {
    let mut hazards = HazardGrid::new(tens(), 1.0).unwrap();
    let id = hazards.add(Hazard::bomb(Disc::new([5.0, 5.0], 1.0), u32::MAX), 7).unwrap();
    hazards.tick();
    hazards[id] += 1;
    let bomb = hazards.hazard(id).unwrap();
    assert_eq!(
        (bomb.fuse(), bomb.active_ticks(), bomb.is_active(), hazards[id]),
        (u32::MAX - 1, 1, false, 8)
    );
}

#[test]
fn map_wide_slimes_take_memory_for_the_items_and_the_sectors_and_not_their_product() {
    for sectors in [[65_536, 8], [8, 65_536], [720, 720]] {
        let layout = Layout::new([0.0, 0.0], [1.0, 1.0], sectors).unwrap();
        let mut hazards = HazardGrid::new(layout, 1.0).unwrap();
        let empty = hazards.stats().bytes;
        for _ in 0..40 {
            hazards.add(Hazard::slime(layout.bounds(), 9), ()).unwrap();
        }
        assert!(hazards.stats().bytes - empty < 40 * 1000, "{sectors:?}");
        assert_eq!(hazards.hits(Disc::new([3.0, 3.0], 1.0)).count(), 40);
    }
}

/// From under a sector wide to wider than a layout of 300 × 200.
fn area_of_any_size(random: &mut Random) -> AnyArea {
    let at = [random.between(-20.0, 320.0), random.between(-20.0, 220.0)];
    let size = [0.5, 3.0, 10.0, 40.0, 160.0][random.below(5)] * random.between(0.5, 1.5);
    match random.below(5) {
        0 => Disc::new(at, size).into(),
        1 => Aabb2::around(at, [size, size * random.fraction()]).into(),
        2 => Ring::new(at, 0.8 * size, size).into(),
        3 => Cone::new(at, random.direction(), 0.7, size).into(),
        _ => Ray2::new(at, random.direction()).up_to(4.0 * size).with_radius(size / 40.0).into(),
    }
}

#[test]
fn areas_of_every_size_are_found_as_by_a_loop_through_edits_and_rollbacks() {
    let mut random = Random::new(6);
    let mut copy = StampGrid::new(tens(), 0.0).unwrap();
    for (size, sectors) in
        [([1.0; 2], [301, 203]), ([0.3, 7.0], [1000, 29]), ([0.3; 2], [999, 667])]
    {
        let layout = Layout::new([0.0; 2], size, sectors).unwrap();
        let (mut stamps, mut ids) = (StampGrid::new(layout, 0.5).unwrap(), Vec::new());
        for round in 0..8 {
            for _ in 0..60 {
                let area = area_of_any_size(&mut random);
                match random.below(if ids.is_empty() { 1 } else { 5 }) {
                    0..3 => ids.push(stamps.insert(area, ()).unwrap()),
                    3 => _ = stamps.set_area(ids[random.below(ids.len())], area).unwrap(),
                    _ => stamps.remove(ids.swap_remove(random.below(ids.len()))).unwrap(),
                }
            }
            if round % 2 == 0 {
                copy.clone_from(&stamps);
                std::mem::swap(&mut copy, &mut stamps);
            }
            for _ in 0..400 {
                let at = [random.between(-9.0, 309.0), random.between(-9.0, 209.0)];
                let body = Disc::new(at, [0.0, 0.5, 0.5, 0.7, 6.0][random.below(5)]);
                let expected = stamps.iter().filter(|(_, area, _)| area.touches_disc(body));
                assert!(stamps.touching(body).eq(expected.map(|(id, ..)| id)), "{body:?}");
            }
            if round == 5 {
                stamps.clear();
                ids.clear();
            }
        }
    }
}

#[test]
fn thousands_of_hazards_of_five_sizes_on_one_spot_come_in_the_order_of_ids() {
    let layout = Layout::new([0.0; 2], [1.0; 2], [600; 2]).unwrap();
    let (mut random, mut hazards) = (Random::new(7), HazardGrid::new(layout, 1.0).unwrap());
    for sizes in 1..=5 {
        hazards.clear();
        let mut add = |_| {
            let radius = [290.0, 1.0, 30.0, 8.0, 100.0][random.below(sizes)];
            hazards.add(Hazard::slime(Disc::new([300.0; 2], radius), 1), ()).unwrap()
        };
        let ids: Vec<_> = (0..2400).map(&mut add).collect();
        assert!(hazards.hits(Disc::new([300.0; 2], 1.0)).map(|hit| hit.id).eq(ids), "{sizes}");
    }
}

#[test]
fn the_sectors_list_a_large_hazard_whether_they_are_first_read_before_or_after() {
    let layout = Layout::new([0.0; 2], [1.0; 2], [100; 2]).unwrap();
    for is_read_before in [false, true] {
        let mut hazards = HazardGrid::new(layout, 0.0).unwrap();
        assert!(!is_read_before || hazards.grid()[[0, 0]].is_empty());
        let square = |low: f32| Aabb2::new([low; 2], [low + 59.0; 2]);
        let id = hazards.add(Hazard::slime(square(0.5), 1), ()).unwrap();
        let snapshot = hazards.clone();
        hazards.set_area(id, square(20.5)).unwrap();
        for (low, is_rolled_back) in [(20, false), (0, true)] {
            if is_rolled_back {
                hazards.clone_from(&snapshot);
            }
            assert_eq!(hazards.stats().occupied, 3600);
            for (at, sector) in hazards.grid().iter() {
                let is_under = [at.x, at.y].iter().all(|part| (low..low + 60).contains(part));
                assert!(sector.ids().eq(is_under.then_some(id)), "{at:?}");
            }
        }
        hazards.clear();
        assert!(hazards.grid().as_slice().iter().all(HazardSector::is_empty));
    }
}
