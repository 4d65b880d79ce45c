//! A bad value gets an error that names it, and nothing is lost.

use super::*;
use sectorgrid::{Error, ErrorKind};

#[track_caller]
fn refused<T>(outcome: Result<T, Error>, kind: ErrorKind, start: &str) {
    let error = outcome.err().expect("it was taken");
    assert!(error.kind() == kind && error.to_string().starts_with(start), "{error}");
}

#[test]
fn a_bad_value_changes_nothing() {
    use ErrorKind::*;
    let mut crowd = two_rooms(&[9]);
    let (id, nan, good) =
        (add(&mut crowd, [5.0; 2]), [f32::NAN, 0.0], Agent::new([5.0; 2], RADIUS, SPEED));
    let goal = crowd.insert_goal([[50.0, 5.0]]).unwrap();
    crowd.follow([id], goal).unwrap();
    run(&mut crowd, 1.0);
    let mut untouched = crowd.clone();

    refused(
        crowd.insert(Agent::new(nan, RADIUS, SPEED), ()),
        Coordinate,
        "agent has position (NaN, 0)",
    );
    refused(
        crowd.insert(Agent::new([5.0; 2], 1.6, SPEED), ()),
        Extent,
        "agent has radius 1.6: the map's largest is 1.5",
    );
    refused(crowd.insert(Agent::new([5.0; 2], RADIUS, -1.0), ()), Setting, "agent has speed -1");
    refused(crowd.insert(good.with_mass(0.0), ()), Setting, "agent has mass 0");
    refused(crowd.insert(good.with_velocity(nan), ()), Coordinate, "agent has velocity");
    refused(crowd.insert(good.in_groups(Groups::NONE), ()), Setting, "agent is in no group");
    refused(crowd.move_to(id, nan), Coordinate, "agent has position");
    refused(crowd.set_radius(id, f32::NAN), Extent, "agent has radius NaN");
    refused(crowd.set_speed(id, f32::INFINITY), Setting, "agent has speed inf");
    refused(crowd.steer(id, nan), Coordinate, "agent has wanted velocity");
    refused(crowd.shove(id, nan, 1.0), Coordinate, "the shove has offset");
    refused(crowd.shove(id, [1.0; 2], -1.0), Duration, "the shove has duration -1");
    refused(crowd.send([id], nan), Coordinate, "the goal has position");
    refused(crowd.send_to_nearest([id], [nan; 0]), Capacity, "the list of goals is empty");
    refused(crowd.send_to_nearest([id], [nan; 2]), Coordinate, "goal 0 has position");
    refused(
        crowd.move_goal(goal, std::iter::repeat([1.0; 2])),
        Capacity,
        "the list of goals is too long",
    );
    refused(crowd.insert_goal([[1.0; 2], nan]), Coordinate, "goal 1 has position");
    refused(crowd.follow([id], GoalId::default()), StaleId, "goal");
    refused(crowd.hold(AgentId::default()), StaleId, "agent");
    refused(crowd.set_time_gap(f32::NAN), Duration, "the time gap is NaN");
    refused(crowd.set_cost([60, 0], 0), Coordinate, "cost is for sector (60, 0)");
    for time_step in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        refused(crowd.step(time_step), Duration, "the time step is");
    }
    for crowd in [&mut crowd, &mut untouched] {
        run(crowd, 3.0);
    }
    assert_eq!(format!("{crowd:?}"), format!("{untouched:?}"));
}

#[test]
fn a_group_with_a_stale_id_is_sent_all_the_same() {
    let mut crowd = two_rooms(&[]);
    let [a, gone, b] = [5.0, 7.0, 9.0].map(|x| add(&mut crowd, [x, 5.0]));
    crowd.remove(gone);
    let error = crowd.send([a, gone, b, a], [9.0, 15.0]).unwrap_err();
    assert_eq!((error.kind(), error.index()), (ErrorKind::StaleId, Some(1)));
    arrive(&mut crowd, &[a, b], 5.0);

    let error =
        crowd.steer_each([(a, [f32::NAN; 2]), (gone, [1.0; 2]), (b, [1.0; 2])]).unwrap_err();
    assert_eq!(
        (error.index(), crowd.status(a), crowd.status(b)),
        (Some(0), Some(Status::Arrived), Some(Status::Steered))
    );
    assert_eq!((crowd.remove(gone), crowd.agent(gone), crowd.get(gone)), (None, None, None));
}

#[test]
fn an_agent_that_fits_nowhere_is_refused_or_waits_for_room() {
    let mut crowd = crowd_on([9, 2], |_, _| 1);
    refused(
        crowd.insert(Agent::new([5.0, 1.0], 1.1, SPEED), ()),
        ErrorKind::Extent,
        "agent has radius 1.1: it fits nowhere",
    );
    let id = add(&mut crowd, [5.0, 1.0]);
    crowd.send([id], [0.5, 0.5]).and(crowd.fill(crowd.map().layout().bounds(), 0)).unwrap();
    run(&mut crowd, 1.0);
    assert_eq!(crowd.agent(id).unwrap().position(), [5.0, 1.0]);
    crowd.set_cost([0, 0], 1).unwrap();
    arrive(&mut crowd, &[id], 1.0);
}

#[test]
fn extreme_values_that_are_taken_leave_everyone_on_the_map() {
    for size in [1e-6, 1.0, 1e12] {
        let layout = Layout::new([0.0; 2], [size; 2], [20, 20]).unwrap();
        let mut crowd = Crowd::new(
            NavGrid::from_fn(layout, size, |at| u8::from(at.x != 9 || at.y == 3)).unwrap(),
        );
        let mut ids = Vec::new();
        for radius in [0.0, 0.4 * size, size] {
            for (speed, mass) in [(0.0, 1e18), (1e-30, 1.0), (1e9, 1e-18), (1e9, 1e18)] {
                ids.extend([(); 4].map(|()| {
                    crowd
                        .insert(
                            Agent::new([size; 2], radius, speed)
                                .with_mass(mass)
                                .with_velocity([1e18; 2]),
                            (),
                        )
                        .unwrap()
                }));
            }
        }
        for (round, time_step) in [1e-6, 1e6, 1.0].repeat(8).into_iter().enumerate() {
            crowd.set_time_gap([0.0, 1e6][round % 2]).unwrap();
            for (nth, &id) in ids.iter().enumerate() {
                match (nth + round / 3) % 5 {
                    0 => crowd.send([id], [1e18, -1e18]),
                    1 => crowd.steer(id, [-1e18, 1e18]),
                    2 => crowd.shove(id, [1e18, 1e-30], 0.0),
                    3 => crowd.send([id], [15.0 * size; 2]),
                    _ => crowd.hold(id),
                }
                .unwrap();
            }
            crowd.step(time_step).unwrap();
            assert!(
                crowd.iter().all(|(_, agent, ())| crowd.map().fits(agent.body().disc())),
                "{size}, round {round}"
            );
            #[cfg(feature = "serde")]
            postcard::from_bytes::<Crowd<()>>(&postcard::to_stdvec(&crowd).unwrap()).unwrap();
        }
    }
}
