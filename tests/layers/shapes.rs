//! The shape tests against arithmetic, and against each other.

use crate::strategies::*;
use proptest::prelude::*;
use sectorgrid::{Aabb, Ball, Ray, Shape, Sphere, prelude::*};

#[test]
fn touching_counts_as_overlap() {
    let disc = Disc::new([0.0, 0.0], 5.0);
    assert!(disc.touches(Disc::new([6.0, 8.0], 5.0)) && !disc.touches(Disc::new([6.0, 8.0], 4.99)));
    assert!(
        disc.touches(Aabb2::new([3.0, 4.0], [9.0, 9.0]))
            && !disc.touches(Aabb2::new([3.0, 4.01], [9.0, 9.0]))
    );
    assert!(Aabb2::new([1.0, 0.0], [0.0, 1.0]).touches(Aabb2::new([1.0, 1.0], [2.0, 2.0])));
    assert!(Ball::new([0.0, 0.0, 0.0], 3.0).touches(Aabb3::new([1.0, 2.0, 2.0], [5.0, 5.0, 5.0])));
    assert!(
        disc.contains([3.0, 4.0]) && disc.aabb().contains([5.0, 5.0]) && !disc.contains([5.0, 5.0])
    );
}

#[test]
fn distances_are_to_the_edge_and_zero_inside() {
    assert_eq!(Disc::new([5.0, 5.0], 2.0).distance_to([9.0, 5.0]), 2.0);
    assert_eq!(Disc::new([5.0, 5.0], 2.0).distance_to([5.5, 5.0]), 0.0);
    assert_eq!(Aabb2::new([0.0, 0.0], [4.0, 4.0]).distance_to([7.0, -4.0]), 5.0);
    assert_eq!(Aabb2::new([0.0, 0.0], [4.0, 4.0]).distance_to([1.0, 1.0]), 0.0);
}

#[test]
fn a_shape_with_a_nan_or_a_negative_radius_meets_nothing() {
    let (large, ray) =
        (Disc::new([0.0, 0.0], 99.0), Ray2::new([-9.0, 0.0], [1.0, 0.0]).with_radius(5.0));
    let nan = f32::NAN;
    let bad: [Shape; 5] = [
        Disc::new([nan, 0.0], 1.0).into(),
        Disc::new([0.0, 0.0], nan).into(),
        Disc::new([0.0, 0.0], -1.0).into(),
        Aabb2::new([nan, 0.0], [1.0, 1.0]).into(),
        Aabb2::new([0.0, 0.0], [1.0, nan]).into(),
    ];
    for shape in bad {
        assert!(
            !shape.touches(large) && !large.touches(shape) && ray.cast(shape).is_none(),
            "{shape:?}"
        );
    }
    for bad in [
        ray.up_to(nan).up_to(5.0),
        ray.up_to(-1.0),
        ray.with_radius(nan),
        Ray2::new([0.0, 0.0], [0.0, 0.0]),
    ] {
        assert_eq!(bad.cast(large), None, "{bad:?}");
    }
    assert!(large.distance_to([nan, 0.0]).is_nan() && bad[4].distance_to([0.0, 0.0]).is_nan());
}

#[test]
fn a_ray_measures_in_world_units_whatever_its_direction_is() {
    for scale in [1e-40, 1.0, 1e30] {
        let ray = Ray2::new([0.0, 0.0], [0.0, scale]);
        assert_eq!(
            (ray.cast(Disc::new([3.0, 10.0], 5.0)), ray.point_at(3.0)),
            (Some(6.0), [0.0, 3.0])
        );
    }
    assert_eq!(Ray2::new([0.0, 0.0], [3.0, 4.0]).direction(), [0.6, 0.8]);
}

#[test]
fn up_to_never_lengthens() {
    let ray = Ray2::between([0.0, 0.0], [3.0, 4.0]);
    assert_eq!(
        [ray.length(), ray.up_to(9.0).length(), ray.up_to(2.0).up_to(3.0).length()],
        [5.0, 5.0, 2.0]
    );
}

#[test]
fn a_segment_of_no_length_is_a_point() {
    let point = Ray2::between([1.0, 1.0], [1.0, 1.0]);
    assert_eq!(point.cast(Disc::new([0.0, 1.0], 1.0)), Some(0.0));
    assert_eq!(point.cast(Disc::new([3.0, 1.0], 1.0)), None);
    assert_eq!(point.with_radius(1.0).cast(Aabb2::new([2.0, 0.0], [3.0, 3.0])), Some(0.0));
    assert_eq!(point.point_at(7.0), [1.0, 1.0]);
}

#[test]
fn a_wide_ray_meets_corners_rounded() {
    let wall = Aabb2::new([10.0, 3.0], [20.0, 9.0]);
    assert_eq!(Ray2::new([0.0, 0.0], [1.0, 0.0]).with_radius(5.0).cast(wall), Some(6.0));
    assert_eq!(Ray2::new([0.0, 9.0], [1.0, -1.0]).with_radius(2.8).cast(wall), None);
    let block = Aabb3::new([10.0, 1.0, 2.0], [20.0, 9.0, 9.0]);
    assert_eq!(Ray3::new([0.0, 0.0, 0.0], [1.0, 0.0, 0.0]).with_radius(3.0).cast(block), Some(8.0));
}

#[test]
fn a_small_target_is_judged_well_from_far_away() {
    let ray = Ray2::new([-1e6, 0.0], [1.0, 0.0]);
    assert!(ray.cast(Disc::new([0.0, 0.099], 0.1)).is_some());
    assert!(ray.cast(Disc::new([0.0, 0.101], 0.1)).is_none());
}

/// Walks the ray in small steps, and asks only `distance_to`.
fn cast_agrees_with_stepping<const N: usize>(ends: [[f32; N]; 4], radii: [f32; 2]) {
    let ray = Ray::between(ends[0], ends[1]).with_radius(radii[0]);
    for shape in [Shape::from(Aabb::new(ends[2], ends[3])), Sphere::new(ends[2], radii[1]).into()] {
        let gap = |distance: f32| shape.distance_to(ray.point_at(distance)) - ray.radius();
        let hit = ray.cast(shape);
        if let Some(distance) = hit {
            assert!(gap(distance) < 1e-4, "{ray:?} is not at {shape:?}");
        }
        let clear = hit.map_or(ray.length(), |distance| distance - 1e-3);
        for distance in (0..=100).map(|step| clear * step as f32 / 100.0).filter(|_| clear > 0.0) {
            assert!(
                gap(distance) > -1e-4 && shape.distance_to(ray.point_at(distance)) > 0.0,
                "{ray:?} is in {shape:?}"
            );
        }
    }
}

fn near<const N: usize>() -> impl Strategy<Value = [[f32; N]; 4]> {
    let value = prop_oneof![-9.0f32..9.0, (-3..4).prop_map(|whole| whole as f32)];
    prop::array::uniform(prop::array::uniform::<_, N>(value))
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn a_cast_stops_where_the_ray_first_touches(
        flat in near::<2>(),
        solid in near::<3>(),
        radii in [prop_oneof![Just(0.0), 0.0f32..4.0], prop_oneof![Just(1.0), 0.1f32..4.0]],
    ) {
        cast_agrees_with_stepping(flat, radii);
        cast_agrees_with_stepping(solid, radii);
    }

    #[test]
    fn a_test_that_passes_also_passes_for_the_boxes(a in shape(), b in shape(), ray in ray()) {
        assert_eq!(a.touches(b), b.touches(a));
        assert!(!a.touches(b) || a.aabb().touches(b.aabb()));
        if let Some(distance) = ray.cast(a) {
            assert!(ray.cast(a.aabb()).is_some_and(|sooner| sooner <= distance));
            assert_eq!(ray.up_to(distance).cast(a), Some(distance));
        }
    }

    #[test]
    fn a_segment_reaches_a_point_at_its_end(start in point(), end in point()) {
        let ray = Ray2::between(start, end);
        assert!(ray.cast(Disc::new(end, 0.0)).is_some());
        assert_eq!(ray.point_at(ray.length()), end);
    }
}
