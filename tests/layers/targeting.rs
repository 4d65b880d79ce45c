//! What rings and cones touch. The layers' queries are held to these tests in `exact_model`.

use crate::common::random::Random;
use sectorgrid::{Cone, Ring, prelude::*};

#[test]
fn a_ring_has_both_its_edges() {
    let ring = Ring::new([10.0, 0.0], 5.0, 13.0);
    let touches = |x: f32, y: f32, radius: f32| ring.touches(Disc::new([x, y], radius));
    assert!(touches(13.0, 4.0, 0.0) && touches(15.0, 12.0, 0.0));
    assert!(!touches(13.0, 3.99, 0.0) && !touches(15.0, 12.01, 0.0));
    assert!(touches(10.0, 0.0, 5.0) && !touches(10.0, 0.0, 4.9) && touches(25.0, 0.0, 2.0));
}

#[test]
fn a_ring_or_cone_that_makes_no_sense_touches_nothing() {
    let (vast, nan) = (Disc::new([0.0, 0.0], 99.0), f32::NAN);
    for (x, min, max) in [(nan, 1.0, 2.0), (0.0, nan, 2.0), (0.0, 1.0, nan), (0.0, 3.0, 2.0)] {
        assert!(!Ring::new([x, 0.0], min, max).touches(vast));
    }
    for (x, cosine, range) in
        [(0.0, 0.5, 9.0), (nan, 0.5, 9.0), (1.0, nan, 9.0), (1.0, 1.1, 9.0), (1.0, 0.5, -1.0)]
    {
        assert!(!Cone::new([0.0, 0.0], [x, 0.0], cosine, range).touches(vast));
    }
}

/// Against the cone drawn as a fan of 2,000 spokes, leaving out the calls that are too close for
/// it.
#[test]
fn a_cone_touches_the_discs_that_its_spokes_do() {
    let (mut random, mut counts) = (Random::new(4), [0; 2]);
    for _ in 0..1500 {
        let (heading, half) =
            (random.between(-4.0, 4.0), random.between(0.0, std::f32::consts::PI));
        let (apex, range) = ([3.0, -2.0], random.between(1.0, 12.0));
        let cone = Cone::new(apex, [7.0 * heading.cos(), 7.0 * heading.sin()], half.cos(), range);
        let (centre, radius) =
            ([(); 2].map(|()| random.between(-12.0, 12.0)), random.between(0.1, 4.0));
        let on_a_spoke = |radius: f32| {
            let angles = (-1000..=1000).map(|step| heading + half * step as f32 / 1000.0);
            let mut spokes =
                angles.map(|angle| Ray2::new(apex, [angle.cos(), angle.sin()]).up_to(range));
            spokes.any(|spoke| spoke.cast(Disc::new(centre, radius)).is_some())
        };
        let expected = on_a_spoke(radius - 0.05);
        if expected == on_a_spoke(radius + 0.05) {
            assert_eq!(
                cone.touches(Disc::new(centre, radius)),
                expected,
                "{cone:?} {centre:?} {radius}"
            );
            counts[usize::from(expected)] += 1;
        }
    }
    assert!(counts[0] > 300 && counts[1] > 300);
}
