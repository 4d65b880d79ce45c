//! Influence against a plain recomputation.

use crate::common::random::Random;
use crate::strategies::tens;
use sectorgrid::{ErrorKind, prelude::*};

#[test]
fn influence_follows_random_sources_and_decay() {
    let (layout, mut random) =
        (Layout::new([-8.0, 4.0], [4.0, 3.0], [23, 17]).unwrap(), Random::new(9));
    let (mut map, mut plain) = (Grid::<InfluenceSector>::new(layout), Grid::<i64>::new(layout));
    for _ in 0..300 {
        let position = [(); 2].map(|()| random.between(-30.0, 100.0));
        let range = [0.0, 5.0, 12.0, 31.5, 1e18][random.below(5)];
        let middle = [((position[0] + 8.0) / 4.0).floor(), ((position[1] - 4.0) / 3.0).floor()]
            .map(f64::from);
        let distance = |at: Coord| {
            (((f64::from(at.x) - middle[0]) * 4.0).powi(2)
                + ((f64::from(at.y) - middle[1]) * 3.0).powi(2))
            .sqrt()
        };
        let within = || layout.coords().filter(|&at| distance(at) <= f64::from(range));
        let (strength, kind) = (random.below(2001) as i32 - 1000, random.below(4));
        if let Some(&falloff) = [Falloff::Flat, Falloff::Linear, Falloff::Quadratic].get(kind) {
            map.spread(Source::new(position, strength, range).with_falloff(falloff)).unwrap();
            for at in within() {
                let loss = if kind == 0 || range == 0.0 {
                    0.0
                } else {
                    (distance(at) / f64::from(range)).powi(kind as i32)
                };
                let (exact, added) =
                    (f64::from(strength) * (1.0 - loss), map[at].influence() - plain[at]);
                assert!((added as f64 - exact).abs() <= 0.500_001);
                plain[at] += added;
            }
        } else {
            map.decay(0.9).unwrap();
            plain = plain.map(|influence| influence * 9 / 10);
        }
        assert_eq!(map.map(InfluenceSector::influence), plain);

        let first_by = |sign: i64, accept: fn(Coord) -> bool| {
            let rank = |at: Coord| (sign * plain[at], distance(at), at);
            let first = within()
                .filter(|&at| accept(at))
                .min_by(|&a, &b| rank(a).partial_cmp(&rank(b)).unwrap());
            first.map(|at| (at, plain[at]))
        };
        let is_even: fn(Coord) -> bool = |at| at.x % 2 == 0;
        assert_eq!(
            [map.highest(position, range), map.lowest(position, range)],
            [-1, 1].map(|sign| first_by(sign, |_| true))
        );
        assert_eq!(
            [
                map.highest_where(position, range, is_even),
                map.lowest_where(position, range, is_even)
            ],
            [-1, 1].map(|sign| first_by(sign, is_even))
        );
    }
}

#[test]
fn the_opposite_source_or_enough_decay_leaves_nothing() {
    let (empty, mut map) = (Grid::new(tens()), Grid::<InfluenceSector>::new(tens()));
    [777, -777]
        .into_iter()
        .for_each(|strength| map.spread(Source::new([31.0, 48.0], strength, 47.0)).unwrap());
    assert_eq!(map, empty);
    map.spread(Source::new([31.0, 48.0], i32::MIN, 47.0)).unwrap();
    assert_eq!(map.influence_at([35.0, 45.0]), i32::MIN.into());
    (0..2000).for_each(|_| map.decay(0.99).unwrap());
    assert_eq!(map, empty);
    assert_eq!(map.highest([31.0, 48.0], f32::INFINITY), Some((Coord::new(3, 4), 0)));
}

#[test]
fn a_bad_source_or_decay_is_named_and_changes_nothing() {
    let mut map = Grid::<InfluenceSector>::new(tens());
    map.spread(Source::new([5.0, 5.0], 9, 30.0)).unwrap();
    let before = map.clone();
    assert_eq!(
        map.spread(Source::new([f32::NAN, 5.0], 9, 1.0)).unwrap_err().kind(),
        ErrorKind::Coordinate
    );
    assert_eq!(map.spread(Source::new([5.0, 5.0], 9, -1.0)).unwrap_err().kind(), ErrorKind::Extent);
    assert_eq!(
        map.decay(1.5).unwrap_err().to_string(),
        "decay keeps a share of 1.5: it must be from 0 to 1"
    );
    assert!(
        map.decay(f32::NAN).is_err() && map.spread(Source::new([-1e18, 1e18], 9, 50.0)).is_ok()
    );
    assert_eq!(map, before);
    assert_eq!([map.highest([f32::NAN, 5.0], 9.0), map.lowest([5.0, 5.0], f32::NAN)], [None; 2]);
}
