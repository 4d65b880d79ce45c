//! What format 3 of `Physics` added, and the long form of a `Mover`.

use crate::format::opens_whole;
use crate::{through_json, through_postcard};
use sectorgrid::prelude::*;
use serde_json::{Value, json};

const TICK: f32 = 1.0 / 60.0;

/// A quarter beyond 2^24, where an `f32` holds only every other whole number.
fn mover_with_a_remainder() -> Mover {
    let mut mover = Mover::new([16_777_216.0, 1.0], 2.0).with_velocity([0.5, 0.0]);
    mover.advance(0.5).unwrap();
    mover
}

const LONG_JSON: &str = concat!(
    r#"{"position":["-inf","inf"],"velocity":[0.5,0.0],"mass":2.0,"friction":0.0,"bounce":0.0,"#,
    r#""rounded_position":[16777216.0,1.0],"remainder":[0.25,0.0]}"#
);

#[test]
fn a_mover_keeps_its_remainder() {
    let bytes = |floats: &[f32]| floats.iter().flat_map(|x| x.to_le_bytes()).collect::<Vec<_>>();
    let short = bytes(&[f32::NEG_INFINITY, f32::INFINITY, 0.5, 0.0, 2.0, 0.0, 0.0]);
    let binary = [short, bytes(&[16_777_216.0, 1.0]), bytes(&[0.25, 0.0])].join(&1);
    let mover = mover_with_a_remainder();
    assert_eq!(serde_json::to_string(&mover).unwrap(), LONG_JSON);
    assert_eq!(postcard::to_stdvec(&mover).unwrap(), binary);

    let marker = mover.with_position([f32::NEG_INFINITY, f32::INFINITY]);
    let movers = [mover, marker, mover.with_position([3.0, 4.0])];
    assert_eq!([through_json(&movers), through_postcard(&movers)], [movers; 2]);
}

#[test]
fn a_remainder_that_is_more_than_rounding_is_refused() {
    for remainder in ["9.0", r#""NaN""#] {
        let error = serde_json::from_str::<Mover>(&LONG_JSON.replace("0.25", remainder));
        assert!(error.unwrap_err().to_string().contains("remainder is more than rounding"));
    }
}

#[test]
fn a_slow_body_goes_at_its_speed_though_it_is_loaded_in_every_step() {
    let mut world = Physics::default();
    let mover = Mover::new([10_000.0, 0.0], 1.0).with_velocity([0.025, 0.0]);
    let id = world.insert(Disc::new([0.0; 2], 0.4), mover, ()).unwrap();
    for _ in 0..600 {
        world = through_postcard(&world);
        world.step(TICK).unwrap();
    }
    assert_eq!(world.mover(id).unwrap().position(), [10_000.25, 0.0]);
}

#[test]
fn the_fixture_of_format_3_keeps_a_remainder_and_groups() {
    let make = || {
        let mut world = Physics::default();
        let body = Body::new([0.0; 2], 0.4).in_groups(Groups::bit(3));
        world
            .insert(body, Mover::new([10_000.0, 0.0], 1.0).with_velocity([0.025, 0.0]), 7u8)
            .unwrap();
        (0..13).for_each(|_| world.step(TICK).unwrap());
        world
    };
    for mut world in opens_whole(3, "slow-physics", make) {
        (13..600).for_each(|_| world.step(TICK).unwrap());
        let probe = Disc::new([10_000.0, 0.0], 1.0);
        let found = [3, 0].map(|bit| world.touching(probe, Groups::bit(bit)).next());
        assert_eq!(found[1], None);
        assert_eq!(world.mover(found[0].unwrap()).unwrap().position(), [10_000.25, 0.0]);
    }
}

/// A disc inside a box that stands on tiles. It leaves downwards if it was spawned there, and to
/// the left if the box came down on it.
fn disc_in_a_box(is_spawned: bool) -> (Physics<()>, ProxyId) {
    let mut world = Physics::default();
    let floor = Grid::<u8>::new(Layout::new([-9.0, -1.0], [1.0; 2], [18, 1]).unwrap());
    world.set_tiles(&floor, Mover::immovable([0.0; 2]), |_, _| Some(())).unwrap();
    let disc = world.insert(Disc::new([0.0; 2], 0.4), Mover::new([0.5, 0.4], 1.0), ()).unwrap();
    let press = Aabb2::new([-3.0, 0.0], [8.0, 8.0]);
    let press = world.insert(press, Mover::immovable([0.0, 1.0]), ()).unwrap();
    if !is_spawned {
        world.step(TICK).unwrap();
    }
    world.set_mover(press, Mover::immovable([0.0; 2])).unwrap();
    (world, disc)
}

fn assert_ends_at(mut world: Physics<()>, disc: ProxyId, [x, y]: [f32; 2]) {
    for _ in 0..90 {
        world = through_postcard(&world);
        world.step(TICK).unwrap();
    }
    let end = world.mover(disc).unwrap().position();
    assert!((end[0] - x).hypot(end[1] - y) < 0.01, "{end:?}");
}

#[test]
fn a_save_tells_a_body_that_was_spawned_in_a_wall_from_one_that_is_pressed() {
    for (is_spawned, end) in [(true, [0.5, -1.4]), (false, [-3.4, 0.4])] {
        let (world, disc) = disc_in_a_box(is_spawned);
        assert_ends_at(world, disc, end);
    }
}

#[test]
fn a_body_in_a_wall_of_an_older_save_leaves_by_the_nearest_side() {
    for (format, later) in [(1, &["usual_step", "tiles", "spawned"][..]), (2, &["spawned"])] {
        let (world, disc) = disc_in_a_box(false);
        let mut save = serde_json::to_value(&world).unwrap();
        save["version"] = json!(format);
        save.as_object_mut().unwrap().retain(|key, _| !later.contains(&key.as_str()));
        assert_ends_at(serde_json::from_value(save).unwrap(), disc, [0.5, -1.4]);
    }
}

#[test]
fn every_released_save_is_written_again_in_format_3_with_all_that_it_held() {
    for old in [include_str!("fixtures/1/physics.json"), include_str!("fixtures/2/tiles.json")] {
        let world: Physics<u8> = serde_json::from_str(old).unwrap();
        let [old, new]: [Value; 2] = [old, &serde_json::to_string(&world).unwrap()]
            .map(|text| serde_json::from_str(text).unwrap());
        assert_eq!(new["version"], 3);
        for (key, value) in old.as_object().unwrap() {
            assert!(key == "version" || new[key] == *value, "{key}");
        }
    }
}
