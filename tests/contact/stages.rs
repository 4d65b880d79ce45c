//! The stages on their own, as a game with its own bodies would put them together.

use crate::*;

#[test]
fn the_stages_put_together_by_hand_hold_a_stack() {
    let mut movers: Vec<_> =
        (0..6).map(|level| Mover::new([0.0, level as f32 - 0.5], 1.0)).collect();
    movers[0] = Mover::immovable([0.0, -0.5]);
    let shape = |mover: &Mover| Aabb2::around(mover.position(), [0.5; 2]);
    let mut broad = BroadPhase2::default();
    let ids: Vec<_> = (0..6)
        .map(|place| broad.insert(Proxy::moving(shape(&movers[place])), place).unwrap())
        .collect();
    let (mut contacts, mut solver) = (Contacts::new(), Solver::new(8).unwrap());
    for _ in 0..600 {
        ids.iter().zip(&movers).for_each(|(&id, mover)| broad.set_aabb(id, shape(mover)).unwrap());
        broad.update_pairs();
        let pairs = broad.pairs().current().iter().map(|&(a, b)| (broad[a], broad[b]));
        contacts
            .update(pairs.filter_map(|(a, b)| {
                Some((a, b, Contact2::between(shape(&movers[a]), shape(&movers[b]))?))
            }))
            .unwrap();
        movers.iter_mut().for_each(|mover| mover.accelerate([0.0, -10.0], TICK).unwrap());
        solver.solve(&mut movers, &mut contacts, &mut [], TICK).unwrap();
        movers.iter_mut().for_each(|mover| mover.advance(TICK).unwrap());
    }
    assert_close([movers[5].position()[1], movers[5].velocity()[1]], [4.5, 0.0], 0.02);
    // Each bears those above it, and is warm started from that.
    for (touch, above) in contacts.iter().zip([5.0, 4.0, 3.0, 2.0, 1.0]) {
        assert_close([touch.impulse], [above * 10.0 * TICK], 0.005);
    }
    assert_eq!((contacts.current().len(), contacts.began().len()), (5, 0));
}

#[test]
fn contacts_come_in_any_order_and_keep_their_impulses() {
    let up = |depth: f32| Contact2::from_parts(HERE, [0.0, 1.0], depth);
    let mut contacts = Contacts::new();
    contacts.update([(2, 1, up(0.0)), (0, 1, up(0.0)), (2, 1, up(0.01))]).unwrap();
    assert_eq!(contacts.began(), [(0, 1), (1, 2)]);
    let contact = contacts.get(2, 1).unwrap().contact;
    assert_eq!((contact.normal, contact.depth), ([0.0, -1.0], 0.01));

    let mut movers = [
        Mover::immovable(HERE),
        Mover::new(HERE, 2.0).with_velocity([0.0, -3.0]),
        Mover::new(HERE, 1.0),
    ];
    contacts.update([(0, 1, up(0.0))]).unwrap();
    Solver::new(50).unwrap().solve(&mut movers, &mut contacts, &mut [], TICK).unwrap();
    contacts.update([(0, 1, up(0.0)), (0, 2, up(0.0))]).unwrap();
    assert_close([0, 1].map(|place| contacts.iter().nth(place).unwrap().impulse), [6.0, 0.0], 0.1);
    assert_eq!((contacts.began(), contacts.ended()), (&[(0, 2)][..], &[][..]));
}

#[test]
fn a_free_fall_is_semi_implicit_euler_over_the_substeps() {
    let (mut world, _) = on_a_floor(0.0);
    world.set_substeps(2).unwrap();
    let id = world.insert(ball(1.0), Mover::new([0.0, 100.0], 1.0), ()).unwrap();
    world.step(1.0).unwrap();
    assert_eq!(
        (position(&world, id), velocity(&world, id)),
        ([0.0, 100.0 - 2.5 - 5.0], [0.0, -10.0])
    );
}
