//! Bad input is named, and changes nothing.

use crate::common::random::Random;
use crate::*;
use sectorgrid::{Error, ErrorKind, Polygon};

fn message<T: std::fmt::Debug>(outcome: Result<T, Error>) -> String {
    outcome.unwrap_err().to_string()
}

fn bad_movers() -> [Mover; 8] {
    let good = Mover::new(HERE, 1.0);
    [
        Mover::new(HERE, -1.0),
        Mover::new(HERE, 0.0),
        Mover::new(HERE, f32::NAN),
        good.with_position([f32::NAN, 0.0]),
        good.with_velocity([0.0, f32::INFINITY]),
        good.with_friction(-0.1),
        good.with_bounce(1.1),
        good.with_bounce(f32::NAN),
    ]
}

const BAD_STEPS: [f32; 4] = [0.0, -1.0, f32::NAN, f32::INFINITY];

#[test]
fn a_polygon_that_is_not_convex_is_refused() {
    let dent = Polygon::new([[0.0, 0.0], [4.0, 0.0], [1.0, 1.0], [0.0, 4.0]]);
    assert!(message(dent).starts_with("the polygon is not convex near"));
    let round = |count: u32, step: u32| {
        (0..count)
            .map(move |i| ((i * step) as f32 * 360.0 / count as f32).to_radians())
            .map(|angle| [angle.cos(), angle.sin()])
    };
    assert!(message(Polygon::new(round(5, 2))).contains("not convex"));
    assert!(
        Polygon::new(round(16, 1)).is_ok()
            && message(Polygon::new(round(17, 1))).contains("over 16 corners")
    );
    assert!(message(Polygon::new(std::iter::repeat([1.0, 1.0]))).contains("over 16 corners"));
    for flat in [&[][..], &[HERE], &[HERE, [1.0, 1.0], [2.0, 2.0]]] {
        assert!(message(Polygon::new(flat.iter().copied())).contains("no area"));
    }
    assert_eq!(
        Polygon::new([HERE, [1.0, 0.0], [0.0, f32::NAN]]).unwrap_err().kind(),
        ErrorKind::Coordinate
    );
}

#[test]
fn a_bad_shape_or_motion_meets_nothing() {
    let triangle = Polygon::new([HERE, [1.0, 0.0], [0.0, 1.0]]).unwrap();
    for bad in [Disc::new([f32::NAN, 0.0], 1.0), ball(-1.0), ball(f32::INFINITY)] {
        assert!(Contact2::between(ball(9.0), bad).or(Contact2::between(bad, triangle)).is_none());
        assert!(Impact2::between(ball(9.0), HERE, bad, HERE).is_none());
    }
    assert!(Impact2::between(ball(9.0), [f32::NAN, 0.0], triangle, HERE).is_none());
}

#[test]
fn the_world_refuses_bad_input_and_goes_on_as_before() {
    let (mut world, floor) = on_a_floor(0.5);
    let stale = world.insert(ball(1.0), Mover::new(HERE, 1.0), ()).unwrap();
    world.remove(stale);
    let id = world.insert(ball(1.0), Mover::new([0.0, 2.0], 1.0), ()).unwrap();
    let mut untouched = world.clone();
    assert_eq!(
        message(world.insert(ball(1.0), bad_movers()[0], ())),
        "mover has mass -1: it must be from 1e-18 to 1e18, or infinite"
    );
    assert_eq!(message(world.step(0.0)), "the time step is 0: it must be from 1e-6 to 1e6");
    assert!(
        bad_movers()
            .iter()
            .all(|&bad| world.insert(ball(1.0), bad, ()).is_err()
                && world.set_mover(id, bad).is_err())
    );
    assert!(BAD_STEPS.iter().all(|&bad| world.step(bad).is_err()));
    let outcomes = [
        world.set_collider(id, ball(-1.0)),
        world.set_velocity(id, [f32::NAN, 0.0]),
        world.set_velocity(stale, HERE),
        world.set_groups(stale, Groups::ALL, Groups::ALL),
        world.set_gravity([0.0, f32::NAN]),
        world.set_substeps(0),
        world.tie(Tether::rod(id, id, 1.0)),
        world.tie(Tether::rod(id, stale, 1.0)),
        world.tie(Tether::rope(id, floor, -1.0)),
    ];
    assert!(outcomes.iter().all(Result::is_err));
    [&mut world, &mut untouched].into_iter().for_each(|world| run(world, 60));
    assert_eq!(format!("{world:?}"), format!("{untouched:?}"));
}

#[test]
fn the_stages_refuse_bad_input_on_their_own() {
    let (good, mut contacts) = (Contact2::from_parts(HERE, [1.0, 0.0], 0.5), Contacts::new());
    let bad = [
        Contact2::from_parts(HERE, [2.0, 0.0], 0.5),
        Contact2::from_parts(HERE, [1.0, 0.0], f32::NAN),
    ];
    let error =
        contacts.update([(0, 1, good), (2, 2, good), (0, 2, bad[0]), (1, 2, bad[1])]).unwrap_err();
    assert_eq!((error.index(), contacts.current()), (Some(1), &[(0, 1)][..]));

    let (mut solver, fine) = (Solver::new(4).unwrap(), Mover::new(HERE, 1.0));
    for bad in bad_movers() {
        let mut movers = [fine, bad];
        assert_eq!(
            solver.solve(&mut movers, &mut contacts, &mut [], TICK).unwrap_err().index(),
            Some(1)
        );
        assert!(movers[0] == fine && movers[1].advance(TICK).is_err());
    }
    assert_eq!(
        message(solver.solve(&mut [fine], &mut contacts, &mut [], TICK)),
        "contact 0 names mover 1: there are only 1"
    );
    assert!(
        solver.solve(&mut [fine; 2], &mut contacts, &mut [Tether::rod(0, 2, 1.0)], TICK).is_err()
    );
    assert!(
        BAD_STEPS
            .iter()
            .all(|&bad| solver.solve(&mut [fine; 2], &mut contacts, &mut [], bad).is_err())
    );
    assert!(Solver::new(0).is_err() && { fine }.accelerate([f32::NAN, 0.0], TICK).is_err());
}

#[test]
fn the_wildest_numbers_that_are_allowed_never_become_ones_that_are_not() {
    let mut random = Random::new(6);
    let mut pick = |choices: &[f32]| choices[random.below(choices.len())];
    for _ in 0..40 {
        let (numbers, sizes) = ([0.0, 1.0, -1.0, 1e-30, 1e18, -1e18], [0.0, 1e-30, 1.0, 1e18]);
        let mut world = Physics::default();
        world.set_gravity([pick(&numbers), pick(&numbers)]).unwrap();
        for number in 0..12 {
            let mover = Mover::new(
                [pick(&numbers), pick(&numbers)],
                pick(&[1e-18, 1.0, 1e18, f32::INFINITY]),
            );
            let mover = mover
                .with_velocity([pick(&numbers), pick(&numbers)])
                .with_friction(pick(&[0.0, 1e6]))
                .with_bounce(pick(&[0.0, 1.0]));
            if number % 2 == 0 {
                world.insert(ball(pick(&sizes)), mover, ())
            } else {
                world.insert(crate_of(pick(&sizes)), mover, ())
            }
            .unwrap();
        }
        let ids: Vec<_> = world.iter().map(|(id, ..)| id).collect();
        world.tie(Tether::rod(ids[0], ids[1], pick(&sizes))).unwrap();
        for _ in 0..20 {
            world.step(pick(&[1e-6, TICK, 1e6])).unwrap();
            assert!(ids.iter().all(|&id| world.mover(id).unwrap().advance(TICK).is_ok()));
            assert!(world.contacts().iter().all(|touch| touch.impulse.is_finite()));
        }
    }
}
