//! Bodies that are pressed against walls by something that nothing stops.

use crate::common::random::Random;
use crate::*;
use sectorgrid::{Collider, Polygon};

/// Unit tiles on every whole square in these boxes.
fn add_tiles(world: &mut Physics<()>, slabs: &[Aabb2], wall: Mover) {
    let layout = Layout::new([-16.0; 2], [1.0; 2], [32; 2]).unwrap();
    let is_wall = |at| slabs.iter().any(|slab| slab.contains(layout.sector_centre(at)));
    world.set_tiles(&Grid::from_fn(layout, is_wall), wall, |_, &is| is.then_some(())).unwrap();
}

fn on_tiles() -> Physics<()> {
    let mut world = Physics::default();
    world.set_gravity([0.0, -10.0]).unwrap();
    add_tiles(&mut world, &[Aabb2::new([-16.0, -1.0], [16.0, 0.0])], Mover::immovable(HERE));
    world
}

/// How a game moves a press.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Drive {
    Velocity,
    Position,
    Weight,
}

impl Drive {
    /// To be called before each step, with where the press should be after it.
    fn take(self, world: &mut Physics<()>, press: ProxyId, to: [f32; 2]) {
        let at = position(world, press);
        let velocity = [0, 1].map(|axis| to[axis] - at[axis]);
        let velocity = velocity.map(|way| if way.abs() < 1e-4 { 0.0 } else { way / TICK });
        let mover = match self {
            Self::Velocity => Mover::immovable(at).with_velocity(velocity),
            Self::Position => Mover::immovable(to),
            Self::Weight => Mover::new(at, 1e9).with_velocity(velocity),
        };
        world.set_mover(press, mover).unwrap();
    }
}

#[test]
fn a_disc_stays_on_the_tiles_that_a_box_comes_down_on() {
    for drive in [Drive::Velocity, Drive::Position, Drive::Weight] {
        let mut world = on_tiles();
        let disc = world.insert(ball(0.4), Mover::new([0.5, 0.4], 1.0), ()).unwrap();
        let shape = Aabb2::new([-4.0, 0.0], [4.0, 4.0]);
        let press = world.insert(shape, Mover::immovable([0.0, 1.0]), ()).unwrap();
        // Down for a second, at rest on the tiles for one, and up again.
        for tick in 0..300 {
            let height = ((tick - 90_i32).abs() - 30).max(0) as f32 * TICK;
            drive.take(&mut world, press, [0.0, height]);
            run(&mut world, 1);
            assert!(position(&world, disc)[1] >= 0.38 - 1e-6, "{drive:?}, tick {tick}");
        }
        assert_close([position(&world, disc)[1]], [0.4], 0.01);
    }
}

/// With its inner radius.
fn any_shape(random: &mut Random) -> (Collider, f32) {
    let size = random.between(0.05, 0.7);
    let polygon = |corners: &[[f32; 2]]| {
        Polygon::new(corners.iter().map(|at| at.map(|x| x * size))).unwrap().into()
    };
    match random.below(9) {
        0..3 => (ball(size).into(), size),
        3..5 => (crate_of(size).into(), size),
        5 => (Aabb2::around(HERE, [0.7, 0.2 * size]).into(), 0.2 * size),
        6 => (polygon(&[[0.0, -1.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]]), 0.71 * size),
        7 => (polygon(&[[-0.87, -0.5], [0.87, -0.5], [0.0, 1.0]]), 0.5 * size),
        _ => (ball(0.0).into(), 0.0),
    }
}

/// A press runs from the middle of a room into a side or a corner, waits there, and goes back.
fn crush(seed: u64) {
    let (mut world, mut random) = (Physics::default(), Random::new(seed));
    let origin = [0.0, 0.0, 900.0][random.below(3)];
    let (has_tiles, material) = (random.chance(0.5), random.fraction());
    let outer = 6.0 + if has_tiles { [1.0, 3.0] } else { [0.02, 1.0] }[random.below(2)];
    let slabs = [
        Aabb2::new([-outer, -outer], [outer, -6.0]),
        Aabb2::new([-outer, 6.0], [outer, outer]),
        Aabb2::new([-outer, -6.0], [-6.0, 6.0]),
        Aabb2::new([6.0, -6.0], [outer, 6.0]),
    ];
    let wall = Mover::immovable([origin; 2]).with_friction(material);
    if has_tiles {
        add_tiles(&mut world, &slabs, wall);
    } else {
        slabs.iter().for_each(|&slab| _ = world.insert(slab, wall, ()).unwrap());
    }
    world.set_gravity([0.0, [0.0, -10.0][random.below(2)]]).unwrap();

    let way = [[0.0, -1.0], [0.0, 1.0], [1.0, 0.0], [-1.0, 0.0], [1.0, -1.0], [-1.0, 1.0]];
    let way: [f32; 2] = way[random.below(6)];
    let half = way
        .map(|part| if part == 0.0 && random.chance(0.4) { 6.0 } else { random.between(0.1, 2.5) });
    let diamond = [[half[0], 0.0], [0.0, half[1]], [-half[0], 0.0], [0.0, -half[1]]];
    let shape: Collider = match random.below(6) {
        0 => ball(half[0].min(half[1])).into(),
        1 => Polygon::new(diamond).unwrap().into(),
        _ => Aabb2::around(HERE, half).into(),
    };
    let drive = [Drive::Velocity, Drive::Velocity, Drive::Position, Drive::Weight][random.below(4)];
    // It stops flush with the wall, short of it, or in it.
    let reach = 6.0 + [0.0, 0.0, -0.1, 0.5][random.below(4)];
    let end = [0, 1].map(|axis| way[axis] * (reach - shape.aabb().max()[axis]));
    let press = world.insert(shape, Mover::immovable([origin; 2]), ()).unwrap();

    let (mut bodies, count) = (Vec::new(), [1, 3, 12][random.below(3)]);
    for _ in 0..count {
        let (shape, radius) = any_shape(&mut random);
        let at = way.map(|part| origin + part * 4.5 + random.between(-0.75, 0.75));
        let mover = Mover::new(at, [0.01, 1.0, 300.0][random.below(3)]).with_friction(material);
        let mover = mover.with_bounce([0.0, 0.0, 0.8][random.below(3)]);
        bodies.push((world.insert(shape, mover, ()).unwrap(), shape, radius));
    }
    let ticks = [2, 9, 40, 150][random.below(4)];
    for tick in 1..2 * ticks + 60 {
        let share = tick.min(2 * ticks + 40 - tick).clamp(0, ticks) as f32 / ticks as f32;
        drive.take(&mut world, press, end.map(|part| origin + part * share));
        run(&mut world, 1);
        for &(id, shape, radius) in &bodies {
            let at = position(&world, id).map(|x| x - origin);
            let placed = world.collider(id).unwrap();
            let walls = world.touching(placed, Groups::ALL).filter(|&wall| wall < press);
            let depth = walls
                .filter_map(|wall| {
                    Contact2::between(world.local_collider(wall)?, shape.moved_by(at))
                })
                .fold(0.0, |most, contact| contact.depth.max(most));
            let rounding = 2e-7 * (origin + 7.0);
            assert!(
                crate_of(6.0 + rounding).contains(at) && depth <= 0.05 * radius + rounding,
                "seed {seed}, tick {tick}, {drive:?}: {shape:?} at {at:?} is {depth} deep"
            );
        }
    }
}

#[test]
fn nothing_is_pressed_into_the_walls_of_a_room() {
    (0..60).for_each(crush);
}

#[test]
fn a_body_under_a_press_leaves_by_a_side_that_is_open() {
    let mut world = on_tiles();
    world.insert(Aabb2::new([-1.0, 0.0], [0.0, 9.0]), Mover::immovable(HERE), ()).unwrap();
    let disc = world.insert(ball(0.4), Mover::new([0.5, 0.4], 1.0), ()).unwrap();
    let press = Aabb2::new(HERE, [4.0, 9.0]);
    let press = world.insert(press, Mover::immovable([0.0, 1.0]), ()).unwrap();
    run(&mut world, 1);
    Drive::Position.take(&mut world, press, HERE);
    run(&mut world, 90);
    assert_close(position(&world, disc), [4.4, 0.4], 0.02);
}

#[test]
fn a_body_that_is_put_deep_in_walls_leaves_through_them() {
    let block = [Aabb2::new(HERE, [7.0; 2])];
    for way in ["teleported", "built over", "made solid"] {
        let mut world = Physics::default();
        let (inside, wall) = (Mover::new([3.5, 4.5], 1.0), Mover::immovable(HERE));
        let id = world.insert(ball(0.4), inside, ()).unwrap();
        match way {
            "teleported" => world.set_mover(id, inside.with_position([-5.0, 0.0])).unwrap(),
            "made solid" => world.set_groups(id, Groups::bit(0), Groups::NONE).unwrap(),
            _ => run(&mut world, 2),
        }
        add_tiles(&mut world, &block, wall);
        run(&mut world, 2);
        match way {
            "teleported" => world.set_mover(id, inside).unwrap(),
            _ => world.set_groups(id, Groups::bit(0), Groups::ALL).unwrap(),
        }
        run(&mut world, 60);
        assert_close(position(&world, id), [3.5, 7.4], 0.01);
    }
}

#[test]
fn a_body_slides_over_the_seams_of_a_floor_that_is_raised_by_hand() {
    let mut world = Physics::default();
    let tiles: Vec<_> = (-2..9)
        .map(|x| Aabb2::new([x as f32, -1.0], [x as f32 + 1.0, 0.0]))
        .map(|tile| world.insert(tile, Mover::immovable(HERE), ()).unwrap())
        .collect();
    let mover = Mover::new([0.0, 0.4], 1.0).with_velocity([3.0, 0.0]);
    let id = world.insert(crate_of(0.4), mover, ()).unwrap();
    for tick in 0..120 {
        let height = tick as f32 * 0.05;
        tiles.iter().for_each(|&tile| Drive::Position.take(&mut world, tile, [0.0, height]));
        run(&mut world, 1);
    }
    assert_close(position(&world, id), [6.0, 6.35], 0.02);
}

#[test]
fn a_plank_is_not_knocked_through_a_wall_that_moves() {
    for (speed, drift) in [(15.0, 0.1), (60.0, -0.5), (900.0, 2.0), (900.0, -2.0)] {
        let mut world = Physics::default();
        let wall = Mover::immovable(HERE).with_velocity([drift, 1.0]);
        let wall = world.insert(Aabb2::new([0.0, -9.0], [0.1, 9.0]), wall, ()).unwrap();
        let plank = Mover::new([-0.2, 0.0], 1.0);
        let plank = world.insert(Aabb2::around(HERE, [0.1, 2.0]), plank, ()).unwrap();
        let hammer = Mover::new([-0.75, 0.0], 10.0).with_velocity([speed, 0.0]);
        world.insert(ball(0.4), hammer, ()).unwrap();
        for _ in 0..60 {
            run(&mut world, 1);
            let gap = position(&world, wall)[0] - position(&world, plank)[0] - 0.1;
            assert!(gap >= -0.005 - 1e-6, "{gap} at {speed}");
        }
    }
}
