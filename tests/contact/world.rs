//! The whole step: piles, bullets, seams and events.

use crate::common::random::Random;
use crate::common::scenes::crush::Crush;
use crate::*;

fn settle(crush: &Crush, algorithm: Algorithm, ticks: usize) -> Vec<[f32; 2]> {
    let (mut world, ids) = crush.world(algorithm);
    (0..ticks).for_each(|_| world.step(TICK).unwrap());
    ids.iter().map(|&id| position(&world, id)).collect()
}

#[test]
fn a_pile_stays_in_its_bin_with_little_overlap() {
    let crush = Crush::pile(400);
    let centres = settle(&crush, Algorithm::Auto, 400);
    let inside = Aabb2::new(HERE, crush.walls[2].max());
    assert!(
        centres.iter().all(|&centre| inside.contains(centre)) && crush.deepest(&centres) < 0.05
    );
}

#[test]
fn every_algorithm_gives_the_same_bits() {
    let crush = Crush::pile(150);
    let expected = settle(&crush, Algorithm::BruteForce, 200);
    assert!(Algorithm::all().all(|algorithm| settle(&crush, algorithm, 200) == expected));
}

#[test]
fn a_bullet_at_10000_a_tick_stops_at_a_thin_wall() {
    let wall = Aabb2::new([4321.0, -50.0], [4321.1, 50.0]);
    let slanted =
        sectorgrid::Polygon::new([[4321.0, 0.0], [4321.1, 50.0], [4321.1, -50.0]]).unwrap();
    for (wall, radius) in
        [(sectorgrid::Collider::from(wall), 0.05), (slanted.into(), 0.05), (wall.into(), 0.0)]
    {
        let mut world = Physics::default();
        let wall = world.insert(wall, Mover::immovable(HERE), ()).unwrap();
        let bullet = world
            .insert(ball(radius), Mover::new(HERE, 0.01).with_velocity([1e4 / TICK, 0.0]), ())
            .unwrap();
        run(&mut world, 1);
        assert_eq!(world.contacts().began(), [(wall, bullet)]);
        run(&mut world, 5);
        assert_close(position(&world, bullet), [4321.0 - radius, 0.0], 0.01);
    }
}

#[test]
fn fast_bodies_whose_paths_cross_at_different_times_fly_on() {
    let mut world = Physics::default();
    let flights = [([-500.0, 0.0], [6e4, 0.0]), ([0.0, -490.0], [0.0, 6e4]), ([9.0, 2.1], HERE)];
    let ids = flights.map(|(at, velocity)| {
        world.insert(ball(1.0), Mover::new(at, 1.0).with_velocity(velocity), ()).unwrap()
    });
    run(&mut world, 1);
    assert_eq!(ids.map(|id| velocity(&world, id)), flights.map(|flight| flight.1));
    assert!(world.contacts().current().is_empty());
}

#[test]
fn no_blow_sends_a_body_through_a_wall() {
    let (mut world, mut random) = (Physics::default(), Random::new(8));
    for side in [-20.0, 20.0] {
        world
            .insert(Aabb2::around([side, 0.0], [0.05, 20.05]), Mover::immovable(HERE), ())
            .unwrap();
        world
            .insert(Aabb2::around([0.0, side], [20.05, 0.05]), Mover::immovable(HERE), ())
            .unwrap();
    }
    let ids: Vec<_> = (0..60)
        .map(|number| {
            let at = [(number % 8) as f32 * 4.0 - 14.0, (number / 8) as f32 * 4.0 - 14.0];
            let mover = Mover::new(at, random.between(0.1, 50.0)).with_bounce(random.fraction());
            if number % 2 == 0 {
                world.insert(ball(0.6), mover, ())
            } else {
                world.insert(crate_of(0.4), mover, ())
            }
            .unwrap()
        })
        .collect();
    for tick in 0..600 {
        world.set_velocity(ids[tick % 60], random.direction().map(|part| part * 3e3)).unwrap();
        run(&mut world, 1);
        assert!(ids.iter().all(|&id| crate_of(20.0).contains(position(&world, id))), "tick {tick}");
    }
}

#[test]
fn nothing_catches_on_the_seams_between_tiles() {
    for (is_box, speed) in
        [(true, 0.5), (true, 5.0), (true, 80.0), (false, 0.5), (false, 5.0), (false, 80.0)]
    {
        let mut world = Physics::default();
        world.set_gravity([0.0, -10.0]).unwrap();
        (-2..400).for_each(|x| {
            _ = world.insert(crate_of(0.5), Mover::immovable([x as f32, -0.5]), ()).unwrap()
        });
        let mover = Mover::new([0.0, 0.5], 1.0).with_velocity([speed, 0.0]);
        let id = if is_box {
            world.insert(crate_of(0.5), mover, ())
        } else {
            world.insert(ball(0.5), mover, ())
        }
        .unwrap();
        for _ in 0..240 {
            run(&mut world, 1);
            assert_close([position(&world, id)[1]], [0.5], 0.02);
        }
        assert_close([velocity(&world, id)[0]], [speed], 0.03 * speed);
    }
}

#[test]
fn a_touch_begins_once_and_ends_once() {
    for ending in 0..3 {
        let (mut world, floor) = on_a_floor(0.0);
        let id = world.insert(ball(0.5), Mover::new([0.0, 2.0], 1.0), ()).unwrap();
        let mut events = [Vec::new(), Vec::new()];
        for tick in 0..130 {
            match (tick, ending) {
                (120, 0) => world.remove(id).unwrap(),
                (120, 1) => world.set_groups(id, Groups::bit(1), Groups::NONE).unwrap(),
                (120, _) => world.set_mover(id, Mover::new([0.0, 9.0], 1.0)).unwrap(),
                _ => {}
            }
            run(&mut world, 1);
            events[0].extend(world.contacts().began().iter().map(|&pair| (tick, pair)));
            events[1].extend(world.contacts().ended().iter().map(|&pair| (tick, pair)));
        }
        // A fall of 1.5 takes √0.3 seconds, which is in the 33rd tick.
        assert_eq!(events, [[(32, (floor, id))], [(120, (floor, id))]]);
    }
}

#[test]
fn a_lift_carries_its_load_and_bodies_on_one_spot_part() {
    let (mut world, lift) = on_a_floor(0.0);
    world.set_velocity(lift, [0.0, 2.0]).unwrap();
    let [a, b] =
        [(); 2].map(|()| world.insert(ball(0.5), Mover::new([0.0, 0.5], 1.0), ()).unwrap());
    run(&mut world, 120);
    assert_close(
        [position(&world, lift)[1], position(&world, a)[1], position(&world, b)[1]],
        [4.0, 4.5, 4.5],
        0.01,
    );
    assert_close([position(&world, b)[0] - position(&world, a)[0]], [1.0], 0.05);
}

#[test]
fn pixels_work_as_metres_do() {
    let crush = Crush::pile(60);
    let mut large = crush.clone();
    let scaled = |point: [f32; 2]| point.map(|value| value * 64.0);
    large
        .walls
        .iter_mut()
        .for_each(|wall| *wall = Aabb2::new(scaled(wall.min()), scaled(wall.max())));
    large
        .discs
        .iter_mut()
        .for_each(|disc| *disc = Disc::new(scaled(disc.centre()), disc.radius() * 64.0));
    large.gravity = scaled(large.gravity);
    assert!(settle(&crush, Algorithm::Auto, 200).into_iter().map(scaled).eq(settle(
        &large,
        Algorithm::Auto,
        200
    )));
}
