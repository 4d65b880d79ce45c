//! Acceleration, turn rates, facing and pauses.

use super::*;

fn sent(crowd: &mut Crowd<()>, agent: Agent, order: Order) -> AgentId {
    let id = crowd.insert(agent, ()).unwrap();
    crowd.order([id], order).unwrap();
    id
}

fn speed(crowd: &Crowd<()>, id: AgentId) -> f32 {
    Vec2::from(crowd.agent(id).unwrap().velocity()).length()
}

#[test]
fn speed_grows_by_the_acceleration_and_a_stop_is_at_once() {
    let mut crowd = open([99, 20]);
    let agent = |y| Agent::new([5.0, y], RADIUS, SPEED).with_acceleration(2.0);
    let ids = [
        sent(&mut crowd, agent(5.0), Order::to([90.0, 5.0])),
        crowd.insert(agent(15.0), ()).unwrap(),
    ];
    crowd.steer(ids[1], [SPEED, 0.0]).unwrap();
    for step in 1..60 {
        crowd.step(STEP).unwrap();
        assert!(
            ids.iter()
                .all(|&id| (speed(&crowd, id) - SPEED.min(2.0 * STEP * step as f32)).abs() < 1e-3)
        );
    }
    crowd.stop(ids[0]).and(crowd.pause(ids[1])).and(crowd.step(STEP)).unwrap();
    assert_eq!(ids.map(|id| speed(&crowd, id)), [0.0; 2]);
    crowd.set_acceleration(ids[1], 40.0).and(crowd.resume(ids[1])).and(crowd.step(STEP)).unwrap();
    assert!((speed(&crowd, ids[1]) - 40.0 * STEP).abs() < 1e-3);
}

#[test]
fn a_large_slow_unit_gets_going_within_a_second() {
    let mut crowd = open([30, 10]);
    let id = sent(&mut crowd, Agent::new([5.0; 2], 1.0, 1.0), Order::to([25.0, 5.0]));
    run(&mut crowd, 1.0);
    assert!(speed(&crowd, id) > 0.9);
}

#[test]
fn shoot_and_scoot_loses_no_ground() {
    let mut crowd = open([99, 10]);
    let id = sent(
        &mut crowd,
        Agent::new([5.0; 2], RADIUS, SPEED).with_acceleration(1000.0),
        Order::to([90.0, 5.0]),
    );
    for _ in 0..20 {
        run(&mut crowd, 6.0 * STEP);
        crowd.pause(id).unwrap();
        let stood = at(&crowd, id);
        run(&mut crowd, 6.0 * STEP);
        assert!(at(&crowd, id) == stood && crowd.is_paused(id));
        crowd.resume(id).unwrap();
    }
    assert!(at(&crowd, id).x - 5.0 > 23.5);
    crowd.pause(id).and(crowd.send([id], [90.0, 5.0])).unwrap();
    assert!(crowd.is_paused(id));
    crowd.send([id], [5.0; 2]).unwrap();
    assert!(!crowd.is_paused(id));
}

#[test]
fn a_tank_drives_where_it_faces_and_turns_on_the_spot_in_a_corridor() {
    for (height, goal) in [(30, [12.0, 25.0]), (30, [21.0, 3.5]), (2, [5.0, 1.0])] {
        let mut crowd = open([40, height]);
        let tank = Agent::new([20.0, 1.0], 0.9, 3.0).with_turn_rate(2.0).with_velocity([3.0, 0.0]);
        let id = sent(&mut crowd, tank, Order::to(goal).facing([0.0, -1.0]));
        let (mut facing, straight) = (Vec2::X, at(&crowd, id).distance(goal.into()));
        arrive_watched(&mut crowd, &[id], straight / 3.0 + 5.0, |crowd| {
            let agent = crowd.agent(id).unwrap();
            let (now, velocity) = (Vec2::from(agent.facing()), Vec2::from(agent.velocity()));
            assert!(
                facing.perp_dot(now).abs() <= (2.0 * STEP).sin() + 1e-5 && facing.dot(now) > 0.0
            );
            assert!(now.perp_dot(velocity).abs() < 0.1 && now.dot(velocity) >= 0.0, "{agent:?}");
            facing = now;
        });
        assert!(facing.distance(Vec2::NEG_Y) < 1e-3 && furthest(&crowd, &[id], goal) < 0.1);
    }
}

#[test]
fn a_group_faces_the_way_that_it_came() {
    let mut crowd = open([60; 2]);
    let ids = squad(&mut crowd, [28.0, 50.0], 25);
    crowd.send(ids.iter().copied(), [30.0, 10.0]).unwrap();
    arrive(&mut crowd, &ids, 14.0);
    assert!(ids.iter().all(|&id| crowd.agent(id).unwrap().facing()[1] < -0.98));
}

#[test]
fn bad_rates_are_refused() {
    let mut crowd = open([9; 2]);
    let (id, agent) = (add(&mut crowd, [4.0; 2]), Agent::new([4.0; 2], RADIUS, SPEED));
    for rate in [f32::NAN, 0.0, -1.0, f32::INFINITY] {
        assert!(crowd.set_acceleration(id, rate).unwrap_err().to_string().contains("acceleration"));
        assert!(
            crowd
                .insert(agent.with_turn_rate(rate), ())
                .unwrap_err()
                .to_string()
                .contains("turn rate")
        );
    }
    assert!(crowd.insert(agent.with_facing([0.0; 2]), ()).is_err());
    assert_eq!((crowd.agent(id), crowd.len()), (Some(agent), 1));
}

#[test]
fn one_who_stands_faces_as_it_is_told_at_its_turn_rate() {
    type Stand = fn(&mut Crowd<()>, AgentId) -> Result<(), sectorgrid::Error>;
    let stands: [Stand; 5] = [
        Crowd::pause,
        Crowd::hold,
        Crowd::stop,
        |crowd, id| crowd.steer(id, [0.0; 2]),
        |crowd, id| crowd.send([id], [12.0, 5.0]),
    ];
    for (stand, turn_rate) in
        stands.into_iter().flat_map(|stand| [(stand, None), (stand, Some(0.2))])
    {
        let mut crowd = open([99, 10]);
        let id = sent(&mut crowd, Agent::new([5.0; 2], RADIUS, SPEED), Order::to([90.0, 5.0]));
        crowd
            .set_turn_rate(id, turn_rate)
            .and(crowd.step(STEP))
            .and(crowd.face(id, [0.0, 3.0]))
            .unwrap();
        assert_eq!(crowd.agent(id).unwrap().facing(), [1.0, 0.0]);
        stand(&mut crowd, id).unwrap();
        run(&mut crowd, 9.0);
        let stood = at(&crowd, id);
        crowd.face(id, [0.0, 3.0]).unwrap();
        for second in 1..12 {
            run(&mut crowd, 1.0);
            let angle =
                turn_rate.map_or(9.0, |rate| rate * second as f32).min(std::f32::consts::FRAC_PI_2);
            let facing = Vec2::from(crowd.agent(id).unwrap().facing());
            assert!(
                facing.distance(Vec2::from_angle(angle)) < 1e-3 && at(&crowd, id) == stood,
                "{facing} at {second}"
            );
        }
        assert!([[0.0; 2], [f32::NAN; 2]].into_iter().all(|bad| crowd.face(id, bad).is_err()));
    }
}
