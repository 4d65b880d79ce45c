//! Agents of several classes on one map.

use super::*;

const MUD: u8 = 3;
const WATER: u8 = 200;
const GATE: u8 = 201;
const FLYERS: Groups = Groups::bit(1);

fn walking(open: u8) -> MoveClass {
    MoveClass::new(|terrain| if terrain == open { 1 } else { terrain * u8::from(terrain < WATER) })
}

/// A wall at x = 30, with a gate at y = 10 and a gap at y = 110. Gives the class of the gate's owner.
fn fort() -> (Crowd<()>, ClassId) {
    let mut crowd = crowd_on([60, 112], |x, y| match (x, y) {
        (30, 9..12) => GATE,
        (30, ..110) => 0,
        _ => 1,
    });
    crowd.redefine_class(ClassId::DEFAULT, walking(1)).unwrap();
    let owner = crowd.add_class(walking(GATE)).unwrap();
    (crowd, owner)
}

fn add_of(crowd: &mut Crowd<()>, at: [f32; 2], class: ClassId) -> AgentId {
    crowd.insert(Agent::new(at, RADIUS, SPEED).in_class(class), ()).unwrap()
}

#[test]
fn the_owner_takes_its_gate_and_the_enemy_goes_round_under_one_order() {
    let (mut crowd, owner) = fort();
    let ids = [add_of(&mut crowd, [18.0, 10.5], owner), add(&mut crowd, [18.0, 12.5])];
    crowd.send(ids, [43.0, 10.5]).unwrap();
    let own = arrive(&mut crowd, &ids[..1], 25.0 / SPEED + 1.0);
    assert!(own + arrive(&mut crowd, &ids, 55.0) > 198.0 / SPEED);
    assert!(furthest(&crowd, &ids, [43.0, 10.5]) < 1.5);
}

#[test]
fn an_enemy_is_never_pushed_through_a_gate() {
    let (mut crowd, owner) = fort();
    let enemies = squad(&mut crowd, [27.0, 9.0], 9);
    let owners = squad(&mut crowd, [14.0, 6.0], 100);
    for &id in &owners {
        crowd.set_class(id, owner).and(crowd.set_mass(id, 50.0)).unwrap();
    }
    enemies.iter().for_each(|&id| {
        crowd.steer(id, [SPEED, 0.0]).and(crowd.shove(id, [9.0, 0.0], 0.1)).unwrap()
    });
    crowd.send(owners.iter().copied(), [45.0, 10.5]).unwrap();
    arrive_watched(&mut crowd, &owners, 60.0, |crowd| {
        assert!(enemies.iter().all(|&id| at(crowd, id).x < 30.0));
    });
}

#[test]
fn a_new_ally_turns_to_the_gate_and_one_who_loses_it_is_put_out() {
    let (mut crowd, _) = fort();
    let ids = squad(&mut crowd, [18.0, 9.0], 16);
    crowd.send(ids.iter().copied(), [43.0, 10.5]).unwrap();
    run(&mut crowd, 2.0);
    crowd.redefine_class(ClassId::DEFAULT, walking(GATE)).unwrap();
    arrive(&mut crowd, &ids, 14.0);
    let guard = add(&mut crowd, [30.3, 10.5]);
    crowd.redefine_class(ClassId::DEFAULT, walking(1)).unwrap();
    assert!(at(&crowd, guard).distance([29.6, 10.5].into()) < 1e-3);
}

#[test]
fn a_flyer_goes_straight_is_found_like_any_other_and_lands_on_the_nearest_shore() {
    let mut crowd =
        crowd_on(
            [60, 40],
            |x, y| if (20..40).contains(&x) { WATER } else { u8::from(x != 10 || y > 35) },
        );
    let [walkers, flyers] =
        [walking(1), MoveClass::new(|_| 1)].map(|class| crowd.add_class(class).unwrap());
    let sentry = add_of(&mut crowd, [15.0, 5.0], walkers);
    crowd.hold(sentry).unwrap();
    let mut flock = squad(&mut crowd, [2.0, 4.0], 9);
    for &id in &flock {
        crowd
            .set_class(id, flyers)
            .and(crowd.set_groups(id, FLYERS))
            .and(crowd.set_passes_through(id, !FLYERS))
            .unwrap();
    }
    crowd.send(flock.iter().copied(), [34.0, 5.0]).unwrap();
    arrive(&mut crowd, &flock, 32.0 / SPEED + 2.0);
    assert_eq!(crowd.touching(Aabb2::new([14.0, 0.0], [38.0, 9.0]), Groups::ALL).count(), 10);

    // Flyers that hold are obstacles to their own kind.
    let hawk = flock.pop().unwrap();
    flock.iter().for_each(|&id| crowd.hold(id).unwrap());
    crowd.move_to(hawk, [25.0, 5.0]).and(crowd.send([hawk], [38.0, 5.0])).unwrap();
    arrive(&mut crowd, &[hawk], 6.0);
    crowd.set_class(hawk, walkers).unwrap();
    assert!(at(&crowd, hawk).distance([40.4, 5.0].into()) < 0.02);
    run(&mut crowd, 3.0);
    assert!(crowd.stopped_short(hawk) && crowd.agent(hawk).unwrap().class() == walkers);
}

#[test]
fn terrain_sets_the_speed() {
    let mut crowd = crowd_on([80, 3], |x, _| if (20..40).contains(&x) { MUD } else { 1 });
    let cart = crowd
        .add_class(walking(1).with_speeds(|terrain| if terrain == MUD { 0.5 } else { 1.5 }))
        .unwrap();
    let id = add_of(&mut crowd, [2.0, 1.5], cart);
    crowd.send([id], [78.0, 1.5]).unwrap();
    let mut checked = 0;
    arrive_watched(&mut crowd, &[id], 22.0, |crowd| {
        let (agent, x) = (crowd.agent(id).unwrap(), at(crowd, id).x);
        let factor = [(6.0..19.0, 1.5), (21.0..39.0, 0.5), (44.0..75.0, 1.5)]
            .into_iter()
            .find(|(span, _)| span.contains(&x));
        if let Some((_, factor)) = factor {
            assert!(
                (agent.velocity()[0] - factor * SPEED).abs() < 0.02 && agent.speed() == SPEED,
                "{agent:?}"
            );
            checked += 1;
        }
    });
    assert!(checked > 300);
}

#[test]
fn a_class_that_the_map_lacks_or_that_has_no_ground_is_refused() {
    let (mut other, owner) = fort();
    let mut crowd = two_rooms(&[5]);
    let (id, agent) = (add(&mut crowd, [5.0; 2]), Agent::new([9.0; 2], RADIUS, SPEED));
    for error in [
        crowd.insert(agent.in_class(owner), ()).unwrap_err(),
        crowd.set_class(id, owner).unwrap_err(),
    ] {
        assert!(error.to_string().starts_with("class 1 is unknown"), "{error}");
    }
    let (boat, id) = (
        other.add_class(MoveClass::new(|terrain| u8::from(terrain == WATER))).unwrap(),
        other.insert(agent, ()).unwrap(),
    );
    assert!(other.set_class(id, boat).unwrap_err().to_string().contains("fits nowhere"));
    assert_eq!((other.agent(id), crowd.len()), (Some(agent), 1));
}
