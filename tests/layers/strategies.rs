//! Random inputs that lean towards trouble: edges, corners, ties, giants and far-off numbers.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sectorgrid::{Shape, prelude::*};

/// Seeded. `PROPTEST_CASES` asks for a longer run.
pub fn config(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |text| text.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Ten by ten sectors of 10, from the origin.
pub fn tens() -> Layout {
    Layout::new([0.0, 0.0], [10.0, 10.0], [10, 10]).unwrap()
}

/// Each covers roughly the square from 0 to 100.
pub fn layout() -> impl Strategy<Value = Layout> {
    let layouts = [
        ([0.0, 0.0], [10.0, 10.0], [10, 10]),
        ([0.0, 0.0], [100.0, 100.0], [1, 1]),
        ([-3.3, 0.7], [0.7, 1.3], [150, 80]),
        ([0.0, 0.0], [2.5, 2.5], [40, 40]),
        ([-512.0, -512.0], [16.0, 16.0], [64, 64]),
        ([20.0, 40.0], [0.1, 30.0], [700, 1]),
    ];
    prop::sample::select(
        layouts.map(|(origin, size, count)| Layout::new(origin, size, count).unwrap()).to_vec(),
    )
}

pub fn coordinate() -> impl Strategy<Value = f32> {
    prop_oneof![
        30 => 0.0f32..100.0,
        20 => (-2..22).prop_map(|step| step as f32 * 5.0),
        4 => (0..11).prop_map(|step| (step as f32 * 10.0).next_down()),
        4 => -150.0f32..250.0,
        1 => prop::sample::select(vec![-1e18, 1e18, 3e7, -1e4, 1e-30, -0.0]),
    ]
}

pub fn point() -> impl Strategy<Value = [f32; 2]> {
    [coordinate(), coordinate()]
}

pub fn radius() -> impl Strategy<Value = f32> {
    prop_oneof![
        20 => Just(0.0),
        60 => 0.0f32..1.3,
        20 => (1..6).prop_map(|whole| whole as f32),
        6 => 5.0f32..60.0,
        1 => prop::sample::select(vec![1e4, 3e7, 1e18, 1e-30]),
    ]
}

pub fn range() -> impl Strategy<Value = f32> {
    prop_oneof![4 => radius(), 4 => 0.0f32..40.0, 3 => Just(f32::INFINITY), 1 => Just(1e30)]
}

/// Two common groups, and a rare one.
pub fn groups() -> impl Strategy<Value = Groups> {
    prop_oneof![20 => Just(1), 20 => Just(2), 5 => Just(3), 1 => Just(1 << 31), 1 => 0u32..8]
        .prop_map(Groups::from_bits)
}

pub fn wanted_groups() -> impl Strategy<Value = Groups> {
    prop::sample::select(vec![u32::MAX, u32::MAX, 1, 2, 3, 4, 1 << 31, 4 | 1 << 31, 0])
        .prop_map(Groups::from_bits)
}

pub fn body() -> impl Strategy<Value = Body> {
    (point(), radius(), groups())
        .prop_map(|(at, radius, groups)| Body::new(at, radius).in_groups(groups))
}

/// A shape that a layer may store.
pub fn shape() -> impl Strategy<Value = Shape> {
    prop_oneof![
        3 => (point(), radius()).prop_map(|(at, radius)| Disc::new(at, radius).into()),
        1 => (point(), point()).prop_map(|(a, b)| Aabb2::new(a, b).into()),
        1 => (0.0f32..100.0, 0.0f32..100.0, 0.0f32..5.0).prop_map(|(x, y, half)| Aabb2::around([x, y], [half, 1.0]).into()),
    ]
}

pub fn query_shape() -> impl Strategy<Value = Shape> {
    prop_oneof![shape(), (point(), range()).prop_map(|(at, radius)| Disc::new(at, radius).into())]
}

/// Within a few roundings of an edge that several layouts have, or of a reach of 1 from it.
fn ray_along_an_edge() -> impl Strategy<Value = Ray2> {
    let level = (0..11, -1..2).prop_map(|(edge, reach)| (edge * 10 + reach) as f32);
    let end = || (coordinate(), -40..41);
    (level, [end(), end()], any::<bool>()).prop_map(|(level, ends, is_upright)| {
        let [start, end] = ends.map(|(along, steps)| {
            let across = level + steps as f32 * f32::EPSILON * level.max(1.0);
            if is_upright { [across, along] } else { [along, across] }
        });
        Ray2::between(start, end)
    })
}

pub fn ray() -> impl Strategy<Value = Ray2> {
    let part = || prop_oneof![-1.0f32..1.0, (-3..4).prop_map(|whole| whole as f32)];
    let direction = [part(), part()].prop_filter("zero", |&direction| direction != [0.0, 0.0]);
    let thin = prop_oneof![
        (point(), direction).prop_map(|(origin, direction)| Ray2::new(origin, direction)),
        (point(), point()).prop_map(|(start, end)| Ray2::between(start, end)),
        ray_along_an_edge(),
    ];
    let length = prop_oneof![2 => Just(f32::INFINITY), 1 => range()];
    (thin, length, prop_oneof![Just(0.0), radius()])
        .prop_map(|(ray, length, radius)| ray.up_to(length).with_radius(radius))
}
