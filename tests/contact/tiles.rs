//! Walls that are flush act as one.

use crate::common::random::Random;
use crate::*;
use sectorgrid::{Collider, ErrorKind, Polygon};

/// Walls of 1 × 1 on every whole square in these boxes.
fn tiled(slabs: &[Aabb2], wall: Mover) -> Physics<()> {
    let layout = Layout::new([-32.0; 2], [1.0; 2], [64; 2]).unwrap();
    let grid = Grid::from_fn(layout, |at| {
        slabs.iter().any(|slab| slab.contains(layout.sector_centre(at)))
    });
    let mut world = Physics::default();
    world.set_tiles(&grid, wall, |_, &is_wall| is_wall.then_some(())).unwrap();
    world
}

fn whole(slabs: &[Aabb2], wall: Mover) -> Physics<()> {
    let mut world = Physics::default();
    slabs.iter().for_each(|&slab| _ = world.insert(slab, wall, ()).unwrap());
    world
}

fn floor() -> Physics<()> {
    tiled(&[Aabb2::new([-32.0, -2.0], [32.0, 0.0])], Mover::immovable(HERE))
}

fn shapes(size: f32) -> [Collider; 4] {
    let polygon =
        |corners: &[[f32; 2]]| Polygon::new(corners.iter().map(|at| at.map(|x| x * size)));
    let diamond = polygon(&[[0.0, -1.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]]).unwrap();
    let wedge = polygon(&[[-1.0, -1.0], [1.0, -1.0], [0.3, 1.0]]).unwrap();
    [crate_of(size).into(), ball(size).into(), diamond.into(), wedge.into()]
}

#[test]
fn a_body_that_is_pressed_on_tiles_slides_as_on_a_slab() {
    for shape in shapes(0.4).into_iter().chain([ball(0.0).into()]) {
        let (mut world, height) = (floor(), -shape.aabb().min()[1]);
        let id = world.insert(shape, Mover::new([0.0, height], 1.0), ()).unwrap();
        for _ in 0..300 {
            world.set_velocity(id, [3.0, -3.0]).unwrap();
            run(&mut world, 1);
        }
        assert_close(position(&world, id), [15.0, height], 0.01);
    }
}

#[test]
fn no_seam_turns_a_bounce() {
    for shape in shapes(0.25) {
        for start in 0..200 {
            let mut world = tiled(&[Aabb2::new([-2.0, -1.0], [6.0, 0.0])], Mover::immovable(HERE));
            let at = [start as f32 / 200.0, 1.0 + (start % 7) as f32 * 0.023];
            let mover = Mover::new(at, 1.0).with_velocity([10.0, -10.0]).with_bounce(1.0);
            let id = world.insert(shape, mover, ()).unwrap();
            run(&mut world, 12);
            assert_close(velocity(&world, id), [10.0, 10.0], 1e-3);
            assert_close(position(&world, id), [at[0] + 2.0, 2.5 - at[1]], 1e-3);
        }
    }
}

#[test]
fn a_body_inside_a_block_leaves_it_by_the_nearest_side() {
    let mut random = Random::new(3);
    for side in [2.0, 7.0] {
        for shape in &shapes(0.4)[..2] {
            for _ in 0..30 {
                let mut world = tiled(&[Aabb2::new(HERE, [side; 2])], Mover::immovable(HERE));
                let [x, y] = [(); 2].map(|()| random.between(0.0, side));
                let id = world.insert(*shape, Mover::new([x, y], 1.0), ()).unwrap();
                run(&mut world, 60);
                let exits = [
                    (x, [-0.4, y]),
                    (side - x, [side + 0.4, y]),
                    (y, [x, -0.4]),
                    (side - y, [x, side + 0.4]),
                ];
                let (_, nearest) = exits.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
                assert_close(position(&world, id), nearest, 0.01);
                assert_eq!(velocity(&world, id), HERE);
            }
        }
    }
}

#[test]
fn any_scene_on_tiles_ends_as_on_the_same_walls_in_one_piece() {
    for seed in 0..200 {
        let mut random = Random::new(seed);
        let mut slabs = vec![
            Aabb2::new([-9.0, -9.0], [9.0, -7.0]),
            Aabb2::new([-9.0, 8.0], [9.0, 9.0]),
            Aabb2::new([-9.0, -7.0], [-8.0, 8.0]),
            Aabb2::new([7.0, -7.0], [9.0, 8.0]),
        ];
        for _ in 0..4 {
            let low = [(); 2].map(|()| random.below(14) as f32 - 8.0);
            slabs.push(Aabb2::new(low, low.map(|x| x + 1.0 + random.below(4) as f32)));
        }
        let wall = Mover::immovable(HERE).with_friction(0.5);
        let mut worlds = [tiled(&slabs, wall), whole(&slabs, wall)];
        let mut bodies = Vec::new();
        while bodies.len() < [1, 4][seed as usize / 2 % 2] {
            let shape = shapes(random.between(0.1, 1.2))[random.below(4)];
            let at = [(); 2].map(|()| random.between(-7.0, 7.0));
            let mover = Mover::new(at, random.between(0.5, 5.0))
                .with_velocity(random.direction().map(|part| part * 15.0))
                .with_friction([0.0, 0.4][random.below(2)])
                .with_bounce([0.0, 0.0, 0.7][random.below(3)]);
            if worlds[1].touching(shape.moved_by(at), Groups::ALL).count() == 0 {
                bodies.push(worlds.each_mut().map(|world| world.insert(shape, mover, ()).unwrap()));
            }
        }
        for world in &mut worlds {
            world.set_gravity([0.0, -10.0 * (seed % 2) as f32]).unwrap();
            run(world, 90);
        }
        for [a, b] in bodies {
            let (found, expected) = (position(&worlds[0], a), position(&worlds[1], b));
            let apart = (found[0] - expected[0]).hypot(found[1] - expected[1]);
            assert!(apart < 0.05, "seed {seed}: {found:?} is not {expected:?}");
        }
    }
}

#[test]
fn a_ramp_of_many_pieces_is_climbed_as_one() {
    let ramp = |from: f32, to: f32| {
        Polygon::new([[from, 0.0], [to, 0.0], [to, to * 0.5], [from, from * 0.5]]).unwrap()
    };
    for shape in shapes(0.4) {
        let ends = [1, 20].map(|pieces| {
            let (mut world, width) = (floor(), 20.0 / pieces as f32);
            world.set_gravity([0.0, -10.0]).unwrap();
            for piece in 0..pieces {
                let piece = ramp(piece as f32 * width, (piece + 1) as f32 * width);
                world.insert(piece, Mover::immovable(HERE), ()).unwrap();
            }
            let mover = Mover::new([-3.0, 0.4], 1.0).with_velocity([10.0, 0.0]);
            let id = world.insert(shape, mover, ()).unwrap();
            let heights =
                (0..180).map(|_| world.step(TICK).map(|()| position(&world, id)[1]).unwrap());
            heights.fold(0.0, f32::max)
        });
        // The foot of the ramp leaves it cos² = 0.8 of its energy, which lifts it by 4.
        assert_close(ends, [4.4; 2], 0.06);
    }
}

#[test]
fn tiles_that_move_together_or_are_only_flush_within_rounding_act_as_one() {
    for (origin, lift) in [(0.0, 1.0), (3000.0, 0.0)] {
        let mut world = Physics::default();
        for column in -9..150 {
            let tile = Mover::immovable([origin + column as f32 * 0.1, -0.05]);
            world.insert(crate_of(0.05), tile.with_velocity([0.0, lift]), ()).unwrap();
        }
        let id = world.insert(crate_of(0.4), Mover::new([origin, 0.4], 1.0), ()).unwrap();
        for _ in 0..120 {
            world.set_velocity(id, [3.0, -3.0]).unwrap();
            run(&mut world, 1);
        }
        assert_close(position(&world, id), [origin + 6.0, 0.4 + 2.0 * lift], 0.02);
    }
}

#[test]
fn a_wall_that_a_body_passes_through_buries_nothing_for_it() {
    let mut world = tiled(&[Aabb2::new(HERE, [2.0, 1.0])], Mover::immovable(HERE));
    world.set_groups(world.tile([32, 32]).unwrap(), Groups::bit(1), Groups::NONE).unwrap();
    let mover = Mover::new([-1.0, 0.5], 1.0).with_velocity([3.0, 0.0]);
    let id = world.insert(ball(0.25), mover, ()).unwrap();
    run(&mut world, 60);
    assert_close(position(&world, id), [0.75, 0.5], 0.01);
}

#[test]
fn a_tile_can_be_dug_out_and_built_again() {
    let mut world = floor();
    world.set_gravity([0.0, -10.0]).unwrap();
    let id = world.insert(ball(0.4), Mover::new([0.5, 0.4], 1.0), ()).unwrap();
    run(&mut world, 10);
    let top = world.tile([32, 31]).unwrap();
    assert_eq!(world.contacts().current(), [(top, id)]);

    assert_eq!(world.set_tile([32, 31], None), Ok(Some(())));
    run(&mut world, 60);
    assert_close(position(&world, id), [0.5, -0.6], 0.01);
    assert_eq!((world.tile([32, 31]), world.contains(top)), (None, false));

    assert_eq!(world.set_tile([32, 31], Some(())), Ok(None));
    run(&mut world, 60);
    assert_close(position(&world, id), [0.5, 0.4], 0.01);

    world.remove(world.tile([32, 31]).unwrap());
    assert_eq!((world.tile([32, 31]), world.set_tile([32, 31], None)), (None, Ok(None)));
    let other = Grid::from_fn(Layout::new(HERE, [1.0; 2], [3, 1]).unwrap(), |_| 0u8);
    world.set_tiles(&other, Mover::immovable([0.0, 5.0]), |_, _| Some(())).unwrap();
    assert_eq!(world.len(), 4);
    assert_eq!(
        world.collider(world.tile([2, 0]).unwrap()),
        Some(Aabb2::new([2.0, 5.0], [3.0, 6.0]).into())
    );
}

#[test]
fn bad_tiles_are_refused_and_change_nothing() {
    let (mut world, grid) =
        (floor(), Grid::<u8>::new(Layout::new(HERE, [1.0; 2], [2; 2]).unwrap()));
    let moving = Mover::immovable(HERE).with_velocity([1.0, 0.0]);
    for mover in [Mover::new(HERE, 1.0), moving, Mover::immovable([f32::NAN; 2])] {
        assert!(world.set_tiles(&grid, mover, |_, _| Some(())).is_err());
    }
    assert_eq!(
        world.set_tile([64, 0], Some(())).unwrap_err().to_string(),
        "tile is for sector (64, 0): it must be inside the layout of 64 × 64"
    );
    assert_eq!(world.len(), 128);
    assert_eq!(
        Physics::default().set_tile([0, 0], Some(())).unwrap_err().kind(),
        ErrorKind::Layout
    );
}
