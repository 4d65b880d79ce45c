//! The narrow phase and the time of impact.

use crate::common::random::Random;
use crate::{HERE, assert_close, ball};
use sectorgrid::{Ball, Collider, Polygon, prelude::*};

fn parts<const N: usize>(contact: Option<sectorgrid::Contact<N>>) -> ([f32; N], [f32; N], f32) {
    contact.map(|contact| (contact.point, contact.normal, contact.depth)).unwrap()
}

#[test]
fn contacts_are_as_worked_out_on_paper() {
    let square = Aabb2::new([0.0, 0.0], [4.0, 4.0]);
    assert_eq!(
        parts(Contact2::between(ball(4.0), Disc::new([0.0, 5.0], 3.0))),
        ([0.0, 3.0], [0.0, 1.0], 2.0)
    );
    assert_eq!(
        parts(Contact2::between(square, Disc::new([7.0, 8.0], 5.0))),
        ([4.0, 4.0], [0.6, 0.8], 0.0)
    );
    assert_eq!(
        parts(Contact2::between(square, Disc::new([1.0, 2.0], 0.5))),
        ([0.75, 2.0], [-1.0, 0.0], 1.5)
    );
    assert_eq!(
        parts(Contact2::between(square, Aabb2::new([1.0, 3.0], [9.0, 9.0]))),
        ([2.5, 3.5], [0.0, 1.0], 1.0)
    );
    let spike = Polygon::new([[1.0, 3.5], [3.0, 9.0], [-1.0, 9.0]]).unwrap();
    assert_eq!(parts(Contact2::between(square, spike)), ([1.0, 3.75], [0.0, 1.0], 0.5));
    let cube = Aabb3::new([0.0; 3], [4.0; 3]);
    assert_eq!(
        parts(Contact3::between(Ball::new([1.0, 2.0, 5.0], 2.0), cube)),
        ([1.0, 2.0, 3.5], [0.0, 0.0, -1.0], 1.0)
    );
    assert_eq!(parts(Contact3::between(cube, Ball::new([5.0, 6.0, 6.0], 4.0))).2, 1.0);
    assert_eq!(Contact2::between(square, Disc::new([7.0, 8.0], 4.99)), None);
}

#[test]
fn coincident_centres_give_a_fixed_normal() {
    assert_eq!(parts(Contact2::between(ball(1.0), ball(2.0))), ([-0.5, 0.0], [1.0, 0.0], 3.0));
    assert_eq!(parts(Contact2::between(ball(0.0), ball(0.0))), (HERE, [1.0, 0.0], 0.0));
    assert_eq!(
        parts(Contact3::between(Ball::new([5.0; 3], 1.0), Aabb3::around([5.0; 3], [1.0; 3]))).1,
        [1.0, 0.0, 0.0]
    );
}

fn shape(random: &mut Random) -> Collider {
    let (centre, size) =
        ([(); 2].map(|()| random.between(-3.0, 3.0)), [(); 2].map(|()| random.between(0.2, 2.5)));
    match random.below(3) {
        0 => Disc::new(centre, size[0]).into(),
        1 => Aabb2::around(centre, size).into(),
        _ => {
            let (count, turn) = (3 + random.below(6), if random.chance(0.5) { 1.0 } else { -1.0 });
            let angles = (0..count).map(|i| {
                turn * (i as f32 + random.between(0.0, 0.8)) * std::f32::consts::TAU / count as f32
            });
            Polygon::new(angles.map(|angle| {
                [centre[0] + size[0] * angle.cos(), centre[1] + size[1] * angle.sin()]
            }))
            .unwrap()
            .into()
        }
    }
}

/// How far a shape reaches in a direction.
fn reach(shape: &Collider, [x, y]: [f32; 2]) -> f32 {
    let furthest = |points: &[[f32; 2]]| {
        points.iter().map(|point| point[0] * x + point[1] * y).fold(f32::MIN, f32::max)
    };
    match shape {
        Collider::Disc(disc) => furthest(&[disc.centre()]) + disc.radius(),
        Collider::Polygon(polygon) => furthest(polygon.corners()),
        other => {
            let (min, max) = (other.aabb().min(), other.aabb().max());
            furthest(&[min, max, [min[0], max[1]], [max[0], min[1]]])
        }
    }
}

#[test]
fn the_depth_is_the_least_push_in_any_direction_that_parts_them() {
    let (mut random, mut touching) = (Random::new(1), 0);
    for _ in 0..3000 {
        let (a, b) = (shape(&mut random), shape(&mut random));
        let push = |[x, y]: [f32; 2]| reach(&a, [x, y]) + reach(&b, [-x, -y]);
        let directions = (0..720)
            .map(|step| (step as f32 * 0.5).to_radians())
            .map(|angle| [angle.cos(), angle.sin()]);
        let least = directions.map(push).fold(f32::MAX, f32::min);
        let Some(contact) = Contact2::between(a, b) else {
            assert!(least < 0.04, "{a:?} {b:?}");
            continue;
        };
        touching += 1;
        assert!(
            (push(contact.normal) - contact.depth).abs() < 1e-5 && contact.depth <= least + 1e-5,
            "{a:?} {b:?}"
        );
        assert!((Contact2::between(b, a).unwrap().depth - contact.depth).abs() < 1e-5);
        let around = Disc::new(contact.point, contact.depth * 0.5 + 1e-3);
        assert!(
            Contact2::between(a, around).is_some() && Contact2::between(b, around).is_some(),
            "{a:?} {b:?}"
        );
    }
    assert!(touching > 800);
}

#[test]
fn an_impact_is_the_first_moment_of_contact() {
    let (mut random, mut hits) = (Random::new(2), 0);
    for _ in 0..2000 {
        let (a, b) = (shape(&mut random), shape(&mut random).moved_by([7.0, 0.0]));
        let [own, other] =
            [(); 2].map(|()| [random.between(-12.0, 12.0), random.between(-3.0, 3.0)]);
        let at = |time: f32| {
            Contact2::between(
                a.moved_by(own.map(|x| x * time)),
                b.moved_by(other.map(|x| x * time)),
            )
        };
        let impact = Impact2::between(a, own, b, other);
        let mut earlier = (0..200)
            .map(|step| step as f32 / 200.0)
            .filter(|&time| impact.is_none_or(|impact| time < impact.time));
        assert!(
            earlier.all(|time| at(time).is_none_or(|contact| contact.depth < 1e-5)),
            "{a:?} {b:?}"
        );
        if let Some(impact) = impact.filter(|impact| impact.time > 0.0) {
            hits += 1;
            let contact = at(impact.time + 2e-5).unwrap();
            assert!(contact.depth < 1e-3);
            assert_close(contact.normal, impact.normal, 0.01);
            assert_close(contact.point, impact.point, 0.02);
        }
    }
    assert!(hits > 300);
}

#[test]
fn a_fast_bullet_hits_and_crossing_paths_at_other_times_do_not() {
    let impact = Impact2::between(
        Disc::new([0.0, 5.0], 0.0),
        [100.0, 0.0],
        Disc::new([50.0, 5.0], 1.0),
        HERE,
    )
    .unwrap();
    assert_eq!((impact.time, impact.point, impact.normal), (0.49, [49.0, 5.0], [1.0, 0.0]));
    let (bullet, wall) =
        (Ball::new([0.0; 3], 0.0), Aabb3::new([5000.0, -1.0, -1.0], [5000.1, 1.0, 1.0]));
    assert_eq!(Impact3::between(bullet, [1e4, 0.0, 0.0], wall, [0.0; 3]).unwrap().time, 0.5);
    let sheet = Aabb2::new([-3.0, -1.0], [-3.0, 1.0]);
    assert_eq!(Impact2::between(ball(0.0), [-6.0, 0.0], sheet, HERE).unwrap().normal, [-1.0, 0.0]);

    let crosses_at = |start: f32| {
        Impact2::between(
            Disc::new([-500.0, 0.0], 1.0),
            [1e3, 0.0],
            Disc::new([0.0, start], 1.0),
            [0.0, 1e3],
        )
    };
    assert!(
        crosses_at(-500.0).is_some()
            && crosses_at(-490.0).is_none()
            && crosses_at(-800.0).is_none()
    );
    assert_eq!(Impact2::between(ball(1.0), [9.0, 0.0], ball(1.0), HERE).unwrap().time, 0.0);
    let grazed =
        Impact2::between(ball(1.0), [20.0, 0.0], Disc::new([10.0, 2.0], 1.0), HERE).unwrap();
    assert!((grazed.time - 0.5).abs() < 1e-6);
}

#[test]
fn a_polygon_takes_either_winding_and_the_ways_that_editors_write_one() {
    let plain = [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]];
    let untidy =
        [[0.0, 4.0], [4.0, 4.0], [4.0, 4.0], [4.0, 1.0], [4.0, 0.0], [0.0, 0.0], [0.0, 4.0]];
    let depth =
        |polygon: Polygon| Contact2::between(polygon, Disc::new([4.5, 3.0], 1.0)).unwrap().depth;
    assert_eq!(
        [depth(Polygon::new(plain).unwrap()), depth(Polygon::new(untidy).unwrap())],
        [0.5; 2]
    );
}
