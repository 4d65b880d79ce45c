//! Classes of mover. Each is held to a separate map that has only its costs.

use crate::common::random::Random;
use sectorgrid::{ErrorKind, Shape, movement::*, prelude::*};

const TERRAINS: [u8; 6] = [0, 1, 1, 3, 200, 201];

fn random_class(random: &mut Random) -> MoveClass {
    let costs = [0; 256].map(|_| [0, 1, 1, 1, 4][random.below(5)]);
    match random.below(4) {
        0 => MoveClass::new(|_| costs[0].max(1)),
        _ => MoveClass::new(|terrain| costs[usize::from(terrain)]),
    }
}

fn random_map(random: &mut Random) -> NavGrid {
    let (origin, size) = [([0.0, 0.0], 1.0), ([-3.3, 17.1], 0.7)][random.below(2)];
    let layout =
        Layout::new(origin, [size; 2], [[35, 20], [17, 40], [3, 2]][random.below(3)]).unwrap();
    let density = [0.02, 0.1, 0.35][random.below(3)];
    let terrain = |_| if random.chance(density) { TERRAINS[random.below(6)] } else { 1 };
    NavGrid::from_fn(layout, 1.5 * size, terrain).unwrap()
}

fn point(map: &NavGrid, random: &mut Random) -> [f32; 2] {
    let bounds = map.layout().bounds();
    [0, 1].map(|axis| random.between(bounds.min()[axis] - 0.2, bounds.max()[axis] + 0.2))
}

fn building(map: &NavGrid, random: &mut Random) -> Shape {
    let (centre, half) = (point(map, random), random.between(0.1, 3.0));
    match random.below(4) {
        0 => Disc::new(centre, half).into(),
        1 => Aabb2::around(centre, [0.3, 6.0 * half]).into(),
        2 => Aabb2::around(centre, [6.0 * half, 0.3]).into(),
        _ => Aabb2::around(centre, [half; 2]).into(),
    }
}

fn own_map(map: &NavGrid, class: &MoveClass) -> NavGrid {
    NavGrid::from_fn(map.layout(), map.max_radius(), |at| class.cost(map.grid()[at])).unwrap()
}

fn answers(
    map: &ClassMap,
    [from, to]: [[f32; 2]; 2],
    radius: f32,
) -> impl PartialEq + std::fmt::Debug {
    let disc = Disc::new(from, radius);
    (
        (
            map.is_reachable(from, to, radius),
            map.nearest_reachable(from, to, radius),
            map.fits(disc),
        ),
        (
            map.slide(disc, [to[0] - from[0], to[1] - from[1]]),
            map.cost(map.layout().coord_of(to).unwrap_or(Coord::new(-1, 0))),
        ),
        map.first_wall(Ray2::between(from, to).with_radius(radius)),
        PathFinder::new().find(map, from, to, radius).cloned(),
        map.would_separate(
            Aabb2::around([0.5 * (from[0] + to[0]), to[1]], [0.6, 12.0]),
            from,
            to,
            radius,
        ),
    )
}

#[test]
fn each_class_answers_as_a_map_of_its_own_under_edits() {
    for seed in 0..40 {
        let random = &mut Random::new(seed);
        let mut map = random_map(random);
        for round in 0..10 {
            let ids: Vec<_> = map.classes().map(|(id, _)| id).collect();
            match round % 3 {
                0 => _ = map.add_class(random_class(random)).unwrap(),
                1 => {
                    map.redefine_class(ids[random.below(ids.len())], random_class(random)).unwrap()
                }
                _ => map
                    .set_costs(TERRAINS.map(|terrain| ([random.below(3) as i32, 1], terrain)))
                    .unwrap(),
            }
            map.fill(building(&map, random), TERRAINS[random.below(6)]).unwrap();
            for (id, class) in map.classes() {
                let own = own_map(&map, class);
                for _ in 0..12 {
                    let ends = [point(&map, random), point(&map, random)];
                    let radius = random.fraction() * map.max_radius();
                    assert_eq!(
                        answers(map.for_class(id), ends, radius),
                        answers(&own, ends, radius),
                        "seed {seed}"
                    );
                }
            }
        }
    }
}

#[test]
fn would_separate_says_what_building_it_would_show() {
    let mut counts = [0; 2];
    for seed in 0..300 {
        let random = &mut Random::new(seed);
        let map = random_map(random);
        for _ in 0..6 {
            let (shape, mut built) = (building(&map, random), map.clone());
            built.fill(shape, 0).unwrap();
            for _ in 0..20 {
                let (from, to) = (point(&map, random), point(&map, random));
                let radius = random.fraction() * random.fraction() * map.max_radius();
                let expected =
                    map.is_reachable(from, to, radius) && !built.is_reachable(from, to, radius);
                assert_eq!(
                    map.would_separate(shape, from, to, radius),
                    expected,
                    "seed {seed}: {shape:?} {from:?} {to:?} {radius}"
                );
                counts[usize::from(expected)] += usize::from(map.is_reachable(from, to, radius));
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 1000), "{counts:?}");
}

fn rooms() -> NavGrid {
    let layout = Layout::new([0.0; 2], [1.0; 2], [200; 2]).unwrap();
    NavGrid::from_fn(layout, 1.5, |at| u8::from(at.x % 20 != 0 || at.y % 20 > 16)).unwrap()
}

#[test]
fn a_class_takes_no_more_memory_than_a_map_and_one_without_walls_next_to_none() {
    let mut map = rooms();
    let alone = map.stats().bytes;
    map.add_class(MoveClass::new(|terrain| terrain.min(1))).unwrap();
    let two = map.stats().bytes;
    map.add_class(MoveClass::new(|_| 1)).unwrap();
    assert!(
        two - alone < alone && map.stats().bytes - two < alone / 50,
        "{alone} {two} {:?}",
        map.stats()
    );
}

#[test]
fn bad_classes_are_refused_and_an_unknown_one_finds_nothing() {
    let mut map = NavGrid::new(Layout::new([0.0; 2], [1.0; 2], [4; 2]).unwrap(), 0.5).unwrap();
    let mut other = map.clone();
    for speed in [f32::NAN, -1.0, 0.0, f32::INFINITY] {
        let class =
            MoveClass::default().with_speeds(|terrain| if terrain == 7 { speed } else { 1.0 });
        let error = map.add_class(class).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Setting && error.to_string().contains("terrain 7"),
            "{error}"
        );
        assert!(map.redefine_class(ClassId::DEFAULT, class).is_err());
    }
    assert_eq!(map.classes().collect::<Vec<_>>(), [(ClassId::DEFAULT, &MoveClass::default())]);
    let ids: Vec<_> = (1..256).map(|_| map.add_class(MoveClass::default()).unwrap()).collect();
    assert_eq!(map.add_class(MoveClass::default()).unwrap_err().kind(), ErrorKind::Capacity);

    let error = other.redefine_class(ids[4], MoveClass::default()).unwrap_err();
    assert_eq!(error.to_string(), "class 5 is unknown: this map has 1, numbered from 0");
    let (unknown, [from, to]) = (other.for_class(ids[4]), [[0.5; 2], [3.5; 2]]);
    assert!(!unknown.is_reachable(from, to, 0.4) && !unknown.fits(Disc::new(from, 0.4)));
    assert!(!unknown.would_separate(Disc::new(to, 1.0), from, to, 0.4));
    assert_eq!(unknown.nearest_reachable(from, to, 0.4), None);
    assert_eq!(unknown.first_wall(Ray2::between(from, [9.0; 2])), None);
    assert_eq!(unknown.slide(Disc::new(from, 0.4), [1.0; 2]), from);
    assert_eq!(PathFinder::new().find(unknown, from, to, 0.4), None);
}
