//! Asking the world, and changing it in bulk. Expected values come from plain loops.

use crate::common::random::Random;
use crate::*;
use sectorgrid::{Collider, Polygon};
use std::collections::BTreeMap;

fn any_shape(random: &mut Random) -> Collider {
    let [a, b] = [(); 2].map(|()| random.between(0.1, 1.5));
    match random.below(3) {
        0 => Disc::new([b, 0.0], a).into(),
        1 => Aabb2::new([-a, 0.0], [b, a]).into(),
        _ => Polygon::new([[-a, -b], [b, -a], [0.0, a + b]]).unwrap().into(),
    }
}

#[test]
fn queries_see_the_true_shapes_after_any_step() {
    for (seed, algorithm) in Algorithm::all().enumerate() {
        let (mut world, mut random) = (Physics::new(algorithm), Random::new(seed as u64));
        let point = |random: &mut Random| [(); 2].map(|()| random.between(-20.0, 20.0));
        for number in 0..150 {
            let mover = Mover::new(point(&mut random), [0.1, 50.0, f32::INFINITY][number % 3]);
            let mover = mover.with_velocity(point(&mut random)).with_bounce(1.0);
            let id = world.insert(any_shape(&mut random), mover, ()).unwrap();
            world.set_groups(id, Groups::bit(number as u32 % 2), Groups::ALL).unwrap();
        }
        for tick in 0..300 {
            let groups = [Groups::ALL, Groups::bit(1)][tick % 2];
            let bodies = world.iter().map(|(id, ..)| (id, world.collider(id).unwrap()));
            let bodies = bodies.filter(|&(id, _)| world.groups(id).unwrap().0.intersects(groups));

            let shape = any_shape(&mut random).moved_by(point(&mut random));
            let found: Vec<_> = world.touching(shape, groups).collect();
            let touching =
                bodies.clone().filter(|&(_, own)| Contact2::between(own, shape).is_some());
            assert_eq!(found, touching.map(|(id, _)| id).collect::<Vec<_>>());

            let ray = Ray2::between(point(&mut random), point(&mut random));
            let ray = ray.with_radius([0.0, 0.0, 0.6][tick % 3]);
            let (shot, motion) =
                (Disc::new(ray.origin(), ray.radius()), ray.direction().map(|x| x * ray.length()));
            let shooter = found.first().copied();
            let distances: BTreeMap<_, _> = bodies
                .filter(|&(id, _)| Some(id) != shooter)
                .filter_map(|(id, own)| {
                    Some((id, Impact2::between(shot, motion, own, HERE)?.time * ray.length()))
                })
                .collect();
            let hit = world.first_hit_where(ray, groups, |id| Some(id) != shooter);
            assert_eq!(hit.is_some(), !distances.is_empty());
            if let Some(hit) = hit {
                let least = distances.values().copied().fold(f32::INFINITY, f32::min);
                assert_close([hit.distance, distances[&hit.id]], [least; 2], 1e-3);
            }
            run(&mut world, usize::from(tick % 10 == 9));
        }
        let nowhere = [f32::NAN; 2];
        assert_eq!(world.touching(Disc::new(nowhere, 9.0), Groups::ALL).count(), 0);
        assert_eq!(world.first_hit(Ray2::new(nowhere, [1.0, 0.0]), Groups::ALL), None);
    }
}

#[test]
fn a_local_collider_goes_back_unchanged() {
    let (mut world, mut random) = (Physics::default(), Random::new(1));
    for _ in 0..9 {
        let shape = any_shape(&mut random);
        let id = world.insert(shape, Mover::new([1234.5, 0.1], 1.0), ()).unwrap();
        world.set_collider(id, world.local_collider(id).unwrap()).unwrap();
        assert_eq!(world.local_collider(id), Some(shape));
        assert_eq!(world.collider(id), Some(shape.moved_by([1234.5, 0.1])));
    }
}

#[test]
fn bulk_writes_take_every_good_item_and_name_the_first_bad_one() {
    let (mut world, floor) = on_a_floor(0.0);
    let [a, stale, b, c] = [0.0, 2.0, 4.0, 6.0]
        .map(|x| world.insert(ball(0.5), Mover::new([x, 9.0], 1.0), ()).unwrap());
    world.remove(stale);
    let error = world.set_velocities([a, stale, b].map(|id| (id, [1.0, 2.0]))).unwrap_err();
    assert_eq!(error.index(), Some(1));
    assert!(world.velocities().eq([(floor, HERE), (a, [1.0, 2.0]), (b, [1.0, 2.0]), (c, HERE)]));

    let error =
        world.steer_all(|id, mover, ()| if id == b { [f32::NAN; 2] } else { mover.position() });
    assert_eq!(error.unwrap_err().index(), Some(1));
    assert!(world.velocities().eq([
        (floor, HERE),
        (a, [0.0, 9.0]),
        (b, [1.0, 2.0]),
        (c, [6.0, 9.0])
    ]));
    assert!(world.positions().eq([
        (floor, HERE),
        (a, [0.0, 9.0]),
        (b, [4.0, 9.0]),
        (c, [6.0, 9.0])
    ]));
}

#[test]
fn tethers_stay_sorted_under_any_order_of_changes() {
    let (mut world, mut random, mut model) = (Physics::default(), Random::new(7), BTreeMap::new());
    let mut ids = [(); 9].map(|()| world.insert(ball(0.0), Mover::new(HERE, 1.0), ()).unwrap());
    for turn in 0..2000 {
        let (place, other) = (random.below(9), ids[random.below(9)]);
        let ends = (ids[place].min(other), ids[place].max(other));
        match random.below(20) {
            0 => run(&mut world, 1),
            1 => {
                world.remove(ids[place]);
                model.retain(|&(a, b), _| a != ids[place] && b != ids[place]);
                ids[place] = world.insert(ball(0.0), Mover::new(HERE, 1.0), ()).unwrap();
            }
            2..9 => assert_eq!(
                world.untie(ids[place], other).map(|old| old.length()),
                model.remove(&ends)
            ),
            _ if ends.0 == ends.1 => {}
            _ => {
                world.tie(Tether::rope(ids[place], other, turn as f32)).unwrap();
                model.insert(ends, turn as f32);
            }
        }
        assert!(world.tethers().map(|tether| (tether.ends(), tether.length())).eq(model.clone()));
    }
}

#[test]
fn a_body_that_is_given_as_a_collider_keeps_its_groups() {
    let (mut world, [three, five]) = (Physics::default(), [3, 5].map(Groups::bit));
    let body = Body::new(HERE, 0.5).in_groups(three);
    for collider in [body.into(), Collider::from(body).moved_by([0.1, 0.0])] {
        let id = world.insert(collider, Mover::new(HERE, 1.0), ()).unwrap();
        assert_eq!(world.groups(id), Some((three, Groups::ALL)));
        assert!(world.touching(body, three).eq([id]));

        world.set_groups(id, three, five).unwrap();
        world.set_collider(id, body.in_groups(five)).unwrap();
        assert_eq!(world.groups(id), Some((five, five)));
        world.set_collider(id, ball(2.0)).unwrap();
        assert_eq!(world.groups(id), Some((five, five)));
    }
}
