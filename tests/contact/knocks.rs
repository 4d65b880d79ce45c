//! Blows, spawns and uneven steps: nothing passes a wall, and no energy comes from nowhere.

use crate::common::random::Random;
use crate::*;
use sectorgrid::{Collider, Polygon};

fn wall(world: &mut Physics<()>, low: [f32; 2], high: [f32; 2]) -> ProxyId {
    world.insert(Aabb2::new(low, high), Mover::immovable(HERE), ()).unwrap()
}

fn fastest(world: &Physics<()>) -> f32 {
    world.velocities().map(|(_, [x, y])| x.hypot(y)).fold(0.0, f32::max)
}

#[test]
fn a_plank_is_not_knocked_through_a_door() {
    for (speed, gap) in [(15.0, 0.05), (60.0, 0.05), (900.0, 0.05), (15.0, 0.3), (900.0, 2.0)] {
        let mut world = Physics::default();
        wall(&mut world, [0.0, 0.5], [0.1, 9.0]);
        wall(&mut world, [0.0, -9.0], [0.1, -0.5]);
        let plank = Mover::new([-0.1 - gap, 0.0], 1.0);
        let plank = world.insert(Aabb2::around(HERE, [0.1, 5.0]), plank, ()).unwrap();
        world
            .insert(ball(0.4), Mover::new([-4.0, 0.0], 10.0).with_velocity([speed, 0.0]), ())
            .unwrap();
        for _ in 0..60 {
            run(&mut world, 1);
            assert!(position(&world, plank)[0] <= -0.095, "at {speed}");
        }
        assert_close(position(&world, plank), [-0.1, 0.0], 0.005);
    }
}

#[test]
fn nothing_ends_a_step_deeper_in_a_wall_than_the_slop() {
    for seed in 0..12 {
        let (mut world, mut random) = (Physics::default(), Random::new(seed));
        world.set_substeps(1 + seed as u32 % 4).unwrap();
        let origin = [0.0, 700.0][seed as usize % 2];
        // Thin walls in pieces all round, and a sharp wedge and a post inside.
        let mut walls: Vec<Collider> = vec![
            Polygon::new([[-6.0, -6.0], [6.0, -6.0], [6.0, -4.5]]).unwrap().into(),
            Polygon::new([[-6.0, -6.0], [2.0, -3.0], [1.9, -2.9]]).unwrap().into(),
            Disc::new([3.0, 3.0], 0.3).into(),
        ];
        for (piece, side) in (-6..6).flat_map(|piece| [(piece as f32, -6.0), (piece as f32, 6.0)]) {
            walls.push(Aabb2::new([piece, side], [piece + 1.0, side * 1.002]).into());
            walls.push(Aabb2::new([side, piece], [side * 1.002, piece + 1.0]).into());
        }
        walls
            .iter()
            .for_each(|&wall| _ = world.insert(wall, Mover::immovable([origin; 2]), ()).unwrap());
        let triangle = Polygon::new([[-0.5, -0.3], [0.5, -0.3], [0.0, 0.6]]).unwrap();
        let shapes: [(Collider, f32); 6] = [
            (ball(0.4).into(), 0.4),
            (ball(0.0).into(), 0.0),
            (crate_of(0.3).into(), 0.3),
            (Aabb2::around(HERE, [0.02, 1.0]).into(), 0.02),
            (Aabb2::around(HERE, [1.0, 0.1]).into(), 0.1),
            (triangle.into(), 0.3),
        ];
        let bodies: Vec<_> = (0..24)
            .map(|number| {
                let (shape, radius) = shapes[number % 6];
                let at = [random.between(-4.5, 1.0), random.between(-1.0, 4.5)].map(|x| x + origin);
                let mover = Mover::new(at, [0.01, 1.0, 300.0][random.below(3)]);
                let mover = mover.with_bounce([0.0, 0.8][random.below(2)]).with_friction(0.2);
                (world.insert(shape, mover, ()).unwrap(), shape, radius)
            })
            .collect();
        for tick in 0..300 {
            let speed = [5.0, 80.0, 4000.0][random.below(3)];
            world
                .set_velocity(bodies[tick % 24].0, random.direction().map(|part| part * speed))
                .unwrap();
            world.step([TICK, TICK, 0.1, 0.001][random.below(4)]).unwrap();
            for &(id, shape, radius) in &bodies {
                let at = position(&world, id).map(|x| x - origin);
                let contacts =
                    walls.iter().filter_map(|&wall| Contact2::between(wall, shape.moved_by(at)));
                let depth = contacts.fold(0.0, |most, contact| contact.depth.max(most));
                assert!(
                    crate_of(6.0).contains(at) && depth <= 0.05 * radius + 2e-7 * (origin + 7.0),
                    "seed {seed}, tick {tick}: {shape:?} at {at:?} is {depth} deep"
                );
            }
        }
    }
}

#[test]
fn nothing_is_moved_by_a_bullet_that_never_reached_it() {
    for (is_wall, rise, bounce) in
        [(true, 0.0, 0.0), (true, 0.1, 0.0), (true, 0.0, 1.0), (false, 0.0, 0.0)]
    {
        let mut world = Physics::default();
        let bullet =
            Mover::new(HERE, 1.0).with_velocity([3000.0, 3000.0 * rise]).with_bounce(bounce);
        let bullet = world.insert(ball(0.1), bullet, ()).unwrap();
        let disc = world.insert(ball(0.5), Mover::new([3.0, 3.0 * rise], 1.0), ()).unwrap();
        let shield = Mover::new(HERE, if is_wall { f32::INFINITY } else { 1e6 });
        let shield = world.insert(Aabb2::new([1.0, -50.0], [2.0, 50.0]), shield, ()).unwrap();
        run(&mut world, 1);
        assert_eq!((position(&world, disc), velocity(&world, disc)), ([3.0, 3.0 * rise], HERE));
        assert_eq!(world.contacts().began(), [(bullet, shield)]);
    }
}

#[test]
fn a_near_miss_turns_nobody() {
    for start in 0..40 {
        let mut world = Physics::default();
        let still = world.insert(ball(0.5), Mover::new(HERE, 1.0), ()).unwrap();
        let mover =
            Mover::new([-3.0 + start as f32 * 0.0125, 1.02], 1.0).with_velocity([30.0, 0.0]);
        let fast = world.insert(ball(0.5), mover, ()).unwrap();
        run(&mut world, 12);
        assert_eq!([still, fast].map(|id| velocity(&world, id)), [HERE, [30.0, 0.0]]);
    }
}

#[test]
fn bodies_on_one_spot_part_slowly_and_stay_put() {
    for (count, shape) in
        [(5, Collider::from(ball(0.5))), (5, crate_of(0.5).into()), (40, ball(0.5).into())]
    {
        let mut world = Physics::default();
        (0..count).for_each(|_| {
            _ = world.insert(shape, Mover::new(HERE, 1.0).with_bounce(0.5), ()).unwrap()
        });
        for _ in 0..240 {
            let before: Vec<_> = world.positions().collect();
            run(&mut world, 1);
            for ((_, [x, y]), (_, now)) in before.into_iter().zip(world.positions()) {
                assert!((now[0] - x).hypot(now[1] - y) <= 0.2 * 0.5 + 1e-6);
            }
            assert_eq!(fastest(&world), 0.0);
        }
        assert!(world.contacts().iter().all(|touch| touch.contact.depth < 0.01));
        assert!(world.positions().all(|(_, [x, y])| x.hypot(y) < (count as f32).sqrt()));
    }
}

#[test]
fn a_stack_and_a_chain_stay_at_rest_whatever_the_time_step() {
    let (mut world, floor) = on_a_floor(0.5);
    let mut above = floor;
    for level in 0..10 {
        world.insert(crate_of(0.5), Mover::new([9.0, level as f32 + 0.5], 1.0), ()).unwrap();
        let link =
            world.insert(ball(0.1), Mover::new([0.0, -2.0 * (level + 1) as f32], 1.0), ()).unwrap();
        world.tie(Tether::rod(above, link, 2.0)).unwrap();
        above = link;
    }
    run(&mut world, 600);
    let (start, mut random) = (world.clone(), Random::new(2));
    let uneven: Vec<_> = (0..200).map(|_| random.between(0.3, 1.5) * TICK).collect();
    // Longer steps make softer springs, so the stack sags: by 0.0024 at a tick, and a fall that far
    // gives a speed of 0.22.
    for (steps, most) in [
        (&[1e-4][..], 0.01),
        (&[1e-6; 5], 0.01),
        (&uneven, 0.1),
        (&[1e-4; 100], 0.01),
        (&[1e-3; 2000], 0.22),
        (&[0.1], 1.0),
    ] {
        world.clone_from(&start);
        for &step in steps.iter().chain(&[TICK; 30]) {
            world.step(step).unwrap();
            assert!(fastest(&world) < most, "{} after {:?}", fastest(&world), &steps[..1]);
        }
    }
}

#[test]
fn a_blow_against_a_wall_stops_dead_without_bounce() {
    for (mass, speed, between) in
        [(10.0, 30.0, 1), (10.0, 2.0, 1), (100.0, 30.0, 1), (10.0, 300.0, 1), (10.0, 30.0, 4)]
    {
        let mut world = Physics::default();
        wall(&mut world, [0.0, -5.0], [1.0, 5.0]);
        for place in 0..between {
            world.insert(ball(0.4), Mover::new([-0.4 - 0.8 * place as f32, 0.0], 1.0), ()).unwrap();
        }
        let end = -0.4 - 0.8 * between as f32;
        let hammer = Mover::new([end - 0.77, 0.0], mass).with_velocity([speed, 0.0]);
        let hammer = world.insert(ball(0.4), hammer, ()).unwrap();
        run(&mut world, 30);
        assert!(fastest(&world) < 0.001 * speed, "{} of {speed}, mass {mass}", fastest(&world));
        assert_close(position(&world, hammer), [end, 0.0], 0.02);
    }
}

#[test]
fn a_full_bounce_keeps_its_height() {
    for substeps in [1, 4] {
        let (mut world, _) = on_a_floor(0.0);
        world.set_substeps(substeps).unwrap();
        let id = world.insert(ball(0.5), Mover::new([0.0, 5.5], 1.0).with_bounce(1.0), ()).unwrap();
        // Each fall takes a second, so the tenth peak is in the last two.
        run(&mut world, 19 * 60);
        let heights = (0..120).map(|_| world.step(TICK).map(|()| position(&world, id)[1]).unwrap());
        assert_close([heights.fold(0.0, f32::max) - 0.5], [5.0], 0.05);
    }
}

#[test]
fn a_gas_of_bouncing_bodies_keeps_its_energy() {
    for (gravity, spacing) in [(0.0, 1.1), (0.0, 2.0), (10.0, 2.0)] {
        let (mut world, mut random, side) = (Physics::default(), Random::new(4), 8.0 * spacing);
        world.set_gravity([0.0, -gravity]).unwrap();
        wall(&mut world, [-1.0, -1.0], [side + 1.0, 0.0]);
        wall(&mut world, [-1.0, side], [side + 1.0, side + 1.0]);
        wall(&mut world, [-1.0, 0.0], [0.0, side]);
        wall(&mut world, [side, 0.0], [side + 1.0, side]);
        for number in 0..64 {
            let at = [number % 8, number / 8].map(|place| (place as f32 + 0.5) * spacing);
            let mover = Mover::new(at, random.between(1.0, 5.0)).with_bounce(1.0);
            let mover = mover.with_velocity(random.direction().map(|part| part * 10.0));
            let shape = [Collider::from(ball(0.5)), crate_of(0.4).into()][number % 3 / 2];
            world.insert(shape, mover, ()).unwrap();
        }
        let energy = |world: &Physics<()>| -> f32 {
            let movers =
                world.iter().map(|(_, mover, _)| mover).filter(|mover| mover.mass().is_finite());
            let kinetic = |[x, y]: [f32; 2]| 0.5 * (x * x + y * y);
            movers
                .map(|mover| {
                    mover.mass() * (kinetic(mover.velocity()) + gravity * mover.position()[1])
                })
                .sum()
        };
        let before = energy(&world);
        run(&mut world, 600);
        assert_close([energy(&world) / before], [1.0], 0.03);
    }
}

#[test]
fn a_row_of_touching_balls_hands_a_blow_to_the_last() {
    let mut world = Physics::default();
    let ids = [-2.0, 0.0, 1.0, 2.0, 3.0]
        .map(|x| world.insert(ball(0.5), Mover::new([x, 0.0], 1.0).with_bounce(1.0), ()).unwrap());
    world.set_velocity(ids[0], [5.0, 0.0]).unwrap();
    run(&mut world, 30);
    assert_close(ids.map(|id| velocity(&world, id)[0]), [0.0, 0.0, 0.0, 0.0, 5.0], 1e-4);
}
