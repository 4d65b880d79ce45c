//! Values that are saved with no format number, in each form that they have had.

use crate::format::opens_whole;
use crate::formats::Erased;
use crate::{through_json, through_postcard};
use sectorgrid::{Cone, Polygon, Ring, Shape, prelude::*};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::fmt::Debug;

fn shapes() -> [Shape; 2] {
    [Disc::new([0.1, -0.0], 2.5).into(), Aabb2::new([1.0, 2.0], [3.3, 7.0]).into()]
}

fn areas() -> [AnyArea; 6] {
    [
        shapes()[0].into(),
        shapes()[1].into(),
        Ring::new([0.1, 4.0], 1.0, 2.2).into(),
        Cone::new([5.0, 0.3], [1.0, 3.0], 0.3, 9.0).into(),
        Polygon::new([[0.1, 0.0], [3.0, 0.0], [0.0, 3.0]]).unwrap().into(),
        Ray2::new([7.0, 0.7], [1.0, -2.0]).with_radius(0.5).into(),
    ]
}

fn hazards() -> [Hazard; 6] {
    let make = [Hazard::bomb, Hazard::slime];
    std::array::from_fn(|nth| make[nth % 2](areas()[nth], 300 + nth as u32))
}

fn zones() -> [Zone; 6] {
    std::array::from_fn(|nth| Zone::new(areas()[nth]).for_groups(Groups::bit(nth as _)))
}

fn zones_with_margins() -> [Zone; 6] {
    std::array::from_fn(|nth| zones()[nth].with_margin(0.1 + nth as f32))
}

#[test]
fn the_hazards_and_zones_of_every_release_open_whole() {
    fn check<T: Serialize + DeserializeOwned + Copy + Debug>(release: u32, name: &str, value: T) {
        let loaded = opens_whole(release, name, || value);
        assert_eq!(format!("{loaded:?}"), format!("{:?}", [value; 2]));
    }
    let [disc, aabb] = shapes();
    check(2, "hazard-values", [Hazard::bomb(disc, 300), Hazard::slime(aabb, 7)]);
    check(2, "zone-values", [Zone::new(disc), Zone::new(aabb).for_groups(Groups::bit(3))]);
    check(3, "hazard-values", hazards());
    check(3, "zone-values", zones());
    check(3, "zone-margins", zones_with_margins());
}

/// Writes a value in each format that names its fields, and reads it as a `T`.
fn through_named_formats<T: DeserializeOwned>(value: &impl Serialize) -> [T; 5] {
    let mut cbor = Vec::new();
    ciborium::into_writer(value, &mut cbor).unwrap();
    [
        serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap(),
        ron::from_str(&ron::to_string(value).unwrap()).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec(value).unwrap()).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec_named(value).unwrap()).unwrap(),
        ciborium::from_reader(&cbor[..]).unwrap(),
    ]
}

#[derive(Serialize, Deserialize)]
struct Flattened<T> {
    #[serde(flatten)]
    value: T,
    after: u8,
}

/// What follows the value shows that the reader has taken all of it, and no more.
fn reads_as<T: DeserializeOwned + PartialEq + Debug>(written: impl Serialize, expected: T) {
    let written: &dyn erased_serde::Serialize = &written;
    let pair = (written, 77u8);
    let positional = [
        postcard::from_bytes(&postcard::to_stdvec(&pair).unwrap()).unwrap(),
        bincode::deserialize(&bincode::serialize(&pair).unwrap()).unwrap(),
    ];
    let flattened = through_named_formats(&Flattened { value: written, after: 77 })
        .map(|Flattened { value, after }| (value, after));
    for (Erased(value), after) in
        positional.into_iter().chain(through_named_formats(&pair)).chain(flattened)
    {
        assert_eq!((&value, after), (&expected, 77u8));
    }
}

#[test]
fn a_hazard_or_zone_of_any_area_comes_back_from_any_format() {
    hazards().into_iter().for_each(|hazard| reads_as(hazard, hazard));
    zones().into_iter().chain(zones_with_margins()).for_each(|zone| reads_as(zone, zone));
}

#[test]
fn so_does_one_that_was_saved_when_it_held_only_a_shape() {
    #[derive(Serialize)]
    struct OldHazard {
        shape: Shape,
        fuse: u32,
        active_ticks: u32,
    }
    #[derive(Serialize)]
    struct OldZone {
        shape: Shape,
        groups: Groups,
    }
    for shape in shapes() {
        reads_as(OldHazard { shape, fuse: 4, active_ticks: 1 }, Hazard::bomb(shape, 4));
        reads_as(OldZone { shape, groups: Groups::ALL }, Zone::new(shape));
    }
}

#[test]
fn a_loaded_layer_keeps_its_margins_and_who_is_in_them() {
    let layout = Layout::new([0.0; 2], [1.0; 2], [4; 2]).unwrap();
    let mut zones = ZoneGrid::<(), u8>::new(layout, 1.0).unwrap();
    let ids = zones_with_margins().map(|zone| zones.insert(zone, ()).unwrap());
    zones.update([(1, Body::new([-2.0, 0.0], 0.0))]).unwrap();
    for mut loaded in [through_json(&zones), through_postcard(&zones)] {
        assert_eq!(ids.map(|id| loaded.zone(id).unwrap()), zones_with_margins());
        // Both are 0.05 beyond the disc, whose margin is 0.1.
        loaded.update([1, 2].map(|name| (name, Body::new([-2.45, 0.0], 0.0)))).unwrap();
        assert_eq!(loaded.inside_of(ids[0]), [(ids[0], 1)]);
    }
}

#[test]
fn a_bad_area_comes_back_too_and_is_refused_by_the_layer() {
    let bad = Zone::new(Ring::new([0.0; 2], 3.0, 2.0));
    let layout = Layout::new([0.0; 2], [1.0; 2], [4; 2]).unwrap();
    for zone in [through_json(&bad), through_postcard(&bad)] {
        assert!(zone == bad && ZoneGrid::<()>::new(layout, 1.0).unwrap().insert(zone, ()).is_err());
    }
}

#[test]
fn the_agents_orders_and_classes_of_every_release_open_whole() {
    use sectorgrid::movement::*;
    fn check<T: Serialize + DeserializeOwned + Clone + PartialEq + Debug>(
        release: u32,
        name: &str,
        values: Vec<T>,
    ) {
        assert_eq!(opens_whole(release, name, || values.clone()), [values.clone(), values.clone()]);
        values.into_iter().for_each(|value| reads_as(value.clone(), value));
    }
    let old = Agent::new([0.1, -0.0], 0.4, 3.3).with_mass(7.0).with_velocity([1.0, 0.2]);
    let old = old.in_groups(Groups::bit(2)).passing_through(Groups::bit(5));
    check(2, "agent-values", vec![old]);
    let class = MoveClass::new(|terrain| terrain / 100)
        .with_speeds(|terrain| if terrain == 7 { 0.3 } else { 1.0 });
    check(3, "class-values", vec![class, MoveClass::default()]);
    let mut map = NavGrid::new(Layout::new([0.0; 2], [1.0; 2], [2; 2]).unwrap(), 0.5).unwrap();
    let new = old
        .in_class(map.add_class(class).unwrap())
        .blocking(Groups::bit(1))
        .with_facing([3.0, 4.0]);
    check(
        3,
        "agent-values",
        vec![new.with_acceleration(6.1), new.with_turn_rate(0.7), old.in_groups(Groups::NONE)],
    );
    let orders = vec![
        Order::to([0.1, 2.0]).via([[3.0, 0.3]]).facing([0.0, 2.0]).in_formation(Formation::rows(6)),
        Order::patrol([[1.0; 2], [2.0; 2]]).via([[3.0; 2]]).in_formation(Formation::keep()),
        Order::approach(shapes()[1], 0.2).in_formation(Formation::from_offsets([[0.1, 1.0]])),
        Order::chase(Crowd::new(map).insert(old.in_groups(Groups::ALL), ()).unwrap(), 6.0),
    ];
    check(3, "order-values", orders);
}
