//! Orders and arrivals.

use bevy::prelude::*;
use sectorgrid::movement::{self, Agent, Status};
use sectorgrid::prelude::*;
use sectorgrid_bevy::*;

use crate::game::*;

const GOAL: Vec2 = vec2(4.0, 0.0);

#[test]
fn each_order_gets_one_arrival_even_if_it_repeats_the_last() {
    let mut game = Game::new();
    let walker = game.spawn((WALKER, Order::GoTo(GOAL)));
    game.steps(15); // 4 units take at least 16 steps.
    assert_eq!(game.arrivals(), []);
    game.steps(32);
    assert_eq!(game.arrivals(), [(walker, GOAL, false)]);

    game.entity(walker).insert(at(0.0, 0.0));
    game.steps(160);
    assert!(game.position(walker).distance(GOAL) < 0.5, "it walks back");
    assert_eq!(game.arrivals(), []);

    game.entity(walker).insert(Order::GoTo(GOAL));
    game.steps(16);
    assert_eq!(game.arrivals(), [(walker, GOAL, false)]);
}

#[test]
fn an_order_that_is_replaced_gets_no_arrival() {
    let mut game = Game::new();
    let walker = game.spawn((WALKER, Order::GoTo(GOAL)));
    game.steps(8);
    *game.entity(walker).get_mut::<Order>().unwrap() = Order::GoTo(-GOAL);
    game.steps(48);
    assert_eq!(game.arrivals(), [(walker, -GOAL, false)]);
}

#[test]
fn a_group_settles_round_its_goal_exactly_as_if_sent_in_one_call() {
    let starts: Vec<_> =
        (0..25).map(|n| vec2((n % 5) as f32, (n / 5) as f32) * 1.5 - 12.0).collect();
    let mut crowd = movement::Crowd::new(map());
    let ids: Vec<_> =
        starts.iter().map(|&at| crowd.insert(Agent::new(at, 0.5, 4.0), ()).unwrap()).collect();
    crowd.send(ids.iter().copied(), GOAL).unwrap();

    let mut game = Game::new();
    let goals = [GOAL, vec2(GOAL.x, -0.0)].into_iter().cycle();
    let spawn = |(start, goal): (&Vec2, _)| (WALKER, at(start.x, start.y), Order::GoTo(goal));
    let mut squad: Vec<_> = starts.iter().zip(goals).map(|it| game.spawn(spawn(it))).collect();
    for _ in 0..240 {
        game.frame(1);
        crowd.step(1.0 / 16.0).unwrap();
    }
    for (&entity, (_, position)) in squad.iter().zip(crowd.positions()) {
        assert_eq!(game.position(entity), Vec2::from(position));
        // 25 discs of radius 0.5 have the area of one of radius 2.5.
        assert!(game.position(entity).distance(GOAL) < 2.5 * 1.5);
    }
    let mut arrived: Vec<_> = game.arrivals().iter().map(|&(agent, ..)| agent).collect();
    arrived.sort();
    squad.sort();
    assert_eq!(arrived, squad);
}

#[test]
fn an_agent_that_cannot_reach_its_goal_stops_short() {
    let mut game = Game::new();
    game.crowd().fill(Aabb2::new([2.1, -16.0], [2.9, 16.0]), 0).unwrap();
    let goal = vec2(4.0, 0.5);
    let walker = game.spawn((WALKER, at(-2.0, 0.5), Order::GoTo(goal)));
    game.steps(48);
    assert_eq!(game.arrivals(), [(walker, goal, true)]);
    assert_near(game.position(walker), vec2(2.0 - 0.5, 0.5));
}

#[test]
fn stopping_holding_and_removing_the_order_each_end_a_walk() {
    for (order, status) in [
        (Some(Order::Stop), Status::Idle),
        (Some(Order::Hold), Status::Holding),
        (None, Status::Idle),
    ] {
        let mut game = Game::new();
        let walker = game.spawn((WALKER, Order::GoTo(GOAL)));
        game.steps(8);
        match order {
            Some(order) => _ = game.entity(walker).insert(order),
            None => _ = game.entity(walker).remove::<Order>(),
        }
        game.steps(32);
        assert_eq!((game.status(walker), game.arrivals()), (Some(status), vec![]));
        // It had gone at most 2, and it brakes within its radius.
        assert!((1.0..2.5).contains(&game.position(walker).x));
    }
}

#[test]
fn one_that_stops_gives_way_and_one_that_holds_does_not() {
    for (order, gives_way) in [(Order::Stop, true), (Order::Hold, false)] {
        let mut game = Game::new();
        let stander = game.spawn((WALKER, order));
        game.spawn((WALKER, at(0.5, 0.0)));
        game.steps(16);
        assert_eq!(game.position(stander) != Vec2::ZERO, gives_way);
    }
}

#[test]
fn an_order_from_fixed_update_takes_effect_in_the_same_step() {
    let mut game = Game::new();
    let walker = game.spawn((WALKER, Order::Stop));
    game.add_systems(FixedUpdate, |mut order: Single<&mut Order>| {
        order.set_if_neq(Order::Steer(vec2(0.0, 2.0)));
    });
    game.frame(3);
    assert_near(game.position(walker), vec2(0.0, 3.0 * 2.0 / 16.0));
}
