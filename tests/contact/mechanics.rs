//! Results from mechanics.

use crate::common::random::Random;
use crate::*;

#[test]
fn momentum_is_kept() {
    let (mut world, mut random) = (Physics::default(), Random::new(5));
    for number in 0..100 {
        let at = [(number % 10) as f32 * 3.0, (number / 10) as f32 * 3.0];
        let mover = Mover::new(at, random.between(0.1, 30.0))
            .with_velocity(at.map(|x| 5.0 - x * 0.4 + random.fraction()));
        let mover = mover.with_friction(random.fraction()).with_bounce(random.fraction());
        if number % 2 == 0 {
            world.insert(ball(1.0), mover, ())
        } else {
            world.insert(crate_of(1.0), mover, ())
        }
        .unwrap();
    }
    let ids: Vec<_> = world.iter().map(|(id, ..)| id).collect();
    world.tie(Tether::rod(ids[0], ids[1], 4.0)).unwrap();
    let total = |world: &Physics<()>, of: &dyn Fn([f32; 2]) -> f32| {
        world.iter().map(|(_, mover, _)| mover.mass() * of(mover.velocity())).sum::<f32>()
    };
    let totals = |world: &Physics<()>| {
        ([total(world, &|v| v[0]), total(world, &|v| v[1])], total(world, &|[x, y]| x * x + y * y))
    };
    let (momentum, energy) = totals(&world);
    run(&mut world, 300);
    assert_close(totals(&world).0, momentum, 0.05);
    assert!(totals(&world).1 < 0.8 * energy);
}

#[test]
fn equal_masses_that_bounce_fully_swap_velocities() {
    for (speed, other) in [(3.0, 0.0), (7.0, -2.0), (6e4, -100.0)] {
        let mut world = Physics::default();
        let [a, b] = [(0.0, speed), (5.03, other)].map(|(x, speed)| {
            world
                .insert(
                    ball(0.5),
                    Mover::new([x, 0.0], 2.0).with_velocity([speed, 0.0]).with_bounce(1.0),
                    (),
                )
                .unwrap()
        });
        run(&mut world, 120);
        assert_close(
            [velocity(&world, a)[0], velocity(&world, b)[0]],
            [other, speed],
            1e-5 * speed,
        );
    }
}

#[test]
fn a_box_stops_after_v_squared_over_2_mu_g() {
    for (speed, friction) in [(10.0, 0.5), (4.0, 0.2), (30.0, 0.9)] {
        let (mut world, _) = on_a_floor(friction);
        let mover = Mover::new([0.0, 0.5], 3.0).with_velocity([speed, 0.0]).with_friction(friction);
        let id = world.insert(crate_of(0.5), mover, ()).unwrap();
        run(&mut world, 300);
        let expected = speed * speed / (2.0 * friction * 10.0);
        assert_close([position(&world, id)[0]], [expected], 0.02 * expected);
        assert_close(velocity(&world, id), HERE, 1e-4);
    }
}

#[test]
fn a_stack_of_20_stands_for_1000_ticks_and_the_floor_bears_its_weight() {
    let (mut world, floor) = on_a_floor(0.5);
    let place = |level: usize| [(level % 3) as f32 * 0.1, level as f32 + 0.5];
    let stack: Vec<_> = (0..20)
        .map(|level| {
            world
                .insert(crate_of(0.5), Mover::new(place(level), 2.0).with_friction(0.5), ())
                .unwrap()
        })
        .collect();
    run(&mut world, 1000);
    for (level, &id) in stack.iter().enumerate() {
        assert_close(position(&world, id), place(level), 0.05);
        assert_close(velocity(&world, id), HERE, 0.01);
    }
    let weight = 20.0 * 2.0 * 10.0 * TICK;
    assert_close([world.contacts().get(stack[0], floor).unwrap().impulse], [weight], 0.02 * weight);
}

#[test]
fn a_ball_bounces_to_e_squared_of_its_height_and_comes_to_rest() {
    let (mut world, _) = on_a_floor(0.0);
    let id = world.insert(ball(0.5), Mover::new([0.0, 20.5], 1.0).with_bounce(0.5), ()).unwrap();
    run(&mut world, 125);
    let heights =
        (0..120).map(|_| world.step(TICK).map(|()| position(&world, id)[1] - 0.5).unwrap());
    assert_close([heights.fold(0.0, f32::max)], [5.0], 0.15);
    run(&mut world, 400);
    assert_close([position(&world, id)[1], velocity(&world, id)[1]], [0.5, 0.0], 0.002);
}

#[test]
fn a_box_holds_on_a_slope_just_if_friction_is_above_its_tangent() {
    for (friction, slides) in [(0.45, true), (0.55, false)] {
        let (mut world, _) = on_a_floor(0.0);
        let ramp = sectorgrid::Polygon::new([[0.0, 0.0], [80.0, 0.0], [80.0, 40.0]]).unwrap();
        world.insert(ramp, Mover::immovable(HERE).with_friction(friction), ()).unwrap();
        let id = world
            .insert(crate_of(0.5), Mover::new([59.5, 30.5], 1.0).with_friction(friction), ())
            .unwrap();
        run(&mut world, 120);
        // The acceleration is g (sin - μ cos), for 2 seconds.
        let speed = if slides { 2.0 * 10.0 * (1.0 - friction * 2.0) / 5f32.sqrt() } else { 0.0 };
        assert_close([velocity(&world, id)[0].hypot(velocity(&world, id)[1])], [speed], 0.01);
    }
}

#[test]
fn a_pendulum_keeps_its_length_and_its_period() {
    let (mut world, _) = on_a_floor(0.0);
    let pivot = world.insert(ball(0.1), Mover::immovable([0.0, 20.0]), ()).unwrap();
    let bob = world.insert(ball(0.5), Mover::new([0.5, 20.0 - 99.75f32.sqrt()], 5.0), ()).unwrap();
    world.tie(Tether::rod(bob, pivot, 10.0)).unwrap();
    // The period is 2π √(10 / 10), or 377 ticks.
    for expected in [0.0, -0.5, 0.0, 0.5] {
        run(&mut world, 94);
        let [x, y] = position(&world, bob);
        assert_close([x, x.hypot(y - 20.0)], [expected, 10.0], 0.01);
    }
}

#[test]
fn a_rope_is_slack_until_its_length_and_then_tows() {
    let mut world = Physics::default();
    let tug =
        world.insert(ball(0.5), Mover::new([2.0, 0.0], 1.0).with_velocity([4.0, 0.0]), ()).unwrap();
    let barge = world.insert(ball(0.5), Mover::new(HERE, 3.0), ()).unwrap();
    world.tie(Tether::rope(tug, barge, 6.0)).unwrap();
    run(&mut world, 55);
    assert_eq!(velocity(&world, barge), HERE);
    run(&mut world, 60);
    let apart = position(&world, tug)[0] - position(&world, barge)[0];
    assert_close(
        [velocity(&world, tug)[0], velocity(&world, barge)[0], apart],
        [1.0, 1.0, 6.0],
        0.01,
    );
    assert!(world.untie(barge, tug).is_some() && world.tethers().count() == 0);
}

#[test]
fn a_slow_body_far_from_the_origin_goes_at_its_speed() {
    for (start, speed) in [(10_000.0_f32, 0.025), (-10_000.0, 0.04), (300.0, -5e-4), (1e6, 0.3)] {
        let mut world = Physics::default();
        world.set_gravity([0.0, -10.0]).unwrap();
        let floor = Aabb2::new([-99.0, -1.0], [99.0, 0.0]);
        world.insert(floor, Mover::immovable([start, 0.0]), ()).unwrap();
        let mut alone = Mover::new([start, 9.0], 1.0).with_velocity([speed, 0.0]);
        let lift = Mover::immovable([start, 50.0]).with_velocity([speed, 0.0]);
        let [slider, lift] = [alone, lift].map(|mover| world.insert(ball(9.0), mover, ()).unwrap());
        for _ in 0..1200 {
            // A mover that is read and written back loses nothing.
            world.set_mover(slider, world.mover(slider).unwrap().with_bounce(0.0)).unwrap();
            run(&mut world, 1);
            alone.advance(TICK).unwrap();
        }
        let ends = [position(&world, slider), position(&world, lift), alone.position()];
        let gone = ends.map(|end| end[0] - start);
        assert_close(gone, [speed * 20.0; 3], start.abs() * f32::EPSILON);
    }
}

#[test]
fn a_stack_far_from_the_origin_comes_to_rest() {
    let mut world = Physics::default();
    world.set_gravity([2.0, -10.0]).unwrap();
    let floor = Mover::immovable([10_000.0; 2]).with_friction(0.5);
    world.insert(Aabb2::new([-9.0, -1.0], [9.0, 0.0]), floor, ()).unwrap();
    for level in 0..5 {
        let mover = Mover::new([10_000.0, 10_000.5 + level as f32], 1.0).with_friction(0.5);
        world.insert(crate_of(0.5), mover, ()).unwrap();
    }
    run(&mut world, 300);
    let rest: Vec<_> = world.positions().collect();
    for _ in 0..600 {
        run(&mut world, 1);
        assert!(world.positions().eq(rest.iter().copied()));
    }
}
