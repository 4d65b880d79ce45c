//! What large shapes take in the stamped layers.

use crate::common::allocator::{allocations, live_bytes};
use crate::common::random::Random;
use sectorgrid::{Area, Cone, prelude::*};

const SHAPES: usize = 2000;

fn layout(side: u32) -> Layout {
    Layout::new([0.0; 2], [1.0; 2], [side; 2]).unwrap()
}

/// What a layer grows by, when `add` has been given many points that are `margin` from its edges.
fn growth(side: u32, margin: f32, mut add: impl FnMut([f32; 2])) -> isize {
    let (mut random, before) = (Random::new(1), live_bytes());
    (0..SHAPES).for_each(|_| add([(); 2].map(|()| random.between(margin, side as f32 - margin))));
    live_bytes() - before
}

#[test]
fn two_thousand_slimes_of_64_by_64_sectors_take_under_4_mb_with_their_layer() {
    for side in [64, 128, 256] {
        let before = live_bytes();
        let mut hazards = HazardGrid::new(layout(side), 1.0).unwrap();
        growth(side, 32.0, |at| {
            hazards.add(Hazard::slime(Aabb2::around(at, [32.0; 2]), 9), ()).unwrap();
        });
        let bytes = live_bytes() - before;
        assert!(bytes < 4_000_000 && bytes == hazards.stats().bytes as isize, "{side}: {bytes}");

        let (body, before) = (Disc::new([side as f32 / 2.0; 2], 1.0), allocations());
        let touched = hazards.iter().filter(|(_, slime, _)| slime.area().touches_disc(body));
        assert!(hazards.hits(body).map(|hit| hit.id).eq(touched.map(|(id, ..)| id)));
        assert_eq!(allocations(), before);
    }
}

#[test]
fn an_area_of_any_size_takes_under_2_kb_and_a_ray_under_6() {
    for radius in [1.0, 2.9, 6.0, 14.0, 30.0, 60.0, 120.0] {
        let (side, way) = (256, [3.0, 2.0]);
        let mut hazards = HazardGrid::new(layout(side), 1.0).unwrap();
        let mut zones = ZoneGrid::<()>::new(layout(side), 1.0).unwrap();
        let mut stamps = StampGrid::new(layout(side), 1.0).unwrap();
        let areas = [
            growth(side, radius, |at| _ = hazards.add(Hazard::bomb(Disc::new(at, radius), 1), ())),
            growth(side, radius, |at| {
                _ = zones.insert(Zone::new(Aabb2::around(at, [radius; 2])), ())
            }),
            growth(side, radius, |at| _ = stamps.insert(Cone::new(at, way, 0.5, radius), ())),
        ];
        assert!(areas.iter().all(|&bytes| bytes < 2000 * SHAPES as isize), "{radius}: {areas:?}");

        let rays = [(2.0 * radius, 0.0), (f32::INFINITY, radius)].map(|(length, width)| {
            let mut shots = RayGrid::new(layout(side), 1.0).unwrap();
            growth(side, 0.0, |at| {
                _ = shots.put(Ray2::new(at, way).up_to(length).with_radius(width), ())
            })
        });
        assert!(rays.iter().all(|&bytes| bytes < 6000 * SHAPES as isize), "{radius}: {rays:?}");
    }
}

#[test]
fn a_layer_knows_the_bytes_of_its_cones_and_of_its_public_sectors() {
    let before = live_bytes();
    let mut hazards = HazardGrid::new(layout(64), 1.0).unwrap();
    growth(64, 0.0, |at| {
        let id = hazards.add(Hazard::slime(Cone::new([0.0; 2], [1.0; 2], 0.0, 5.0), 1), ());
        hazards.move_to(id.unwrap(), at).unwrap();
    });
    assert!(!hazards.grid()[[9, 9]].is_empty());
    assert_eq!(hazards.stats().bytes as isize, live_bytes() - before);
}

#[test]
fn a_steady_sweep_of_moving_zones_allocates_nothing_and_the_layer_knows_its_bytes() {
    let before = live_bytes();
    let mut zones = ZoneGrid::new(layout(64), 1.0).unwrap();
    let ids = [1.0, 9.0, 30.0].map(|range| {
        zones.insert(Zone::new(Cone::new([0.0; 2], [1.0, 0.0], 0.5, range)), ()).unwrap()
    });
    for tick in 0..20 {
        let before = allocations();
        ids.iter().for_each(|&id| zones.move_to(id, [[5.0; 2], [55.0; 2]][tick % 2]).unwrap());
        zones.update_swept([(7, Body::new([30.0; 2], 0.5), [30.0; 2])]).unwrap();
        assert!(tick < 10 || allocations() == before && zones.inside().len() == 3);
    }
    assert_eq!(zones.stats().bytes as isize, live_bytes() - before);
}
