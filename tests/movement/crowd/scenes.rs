//! Small forms of the scenes in benches/peers, held to the same marks.

use crate::common::random::Random;
use crate::common::scenes::crowds::stages::{self, Gait, Stage, Task};
use crate::common::scenes::crowds::watch::{Faults, MAX_JITTER, Watch};
use crate::common::scenes::crowds::{Ours, Walkers, trials};
use glam::{Vec2, vec2};
use sectorgrid::prelude::*;

const UNITS: Gait = Gait::UNITS;

#[track_caller]
fn clean<T>((figures, faults): (T, Faults)) -> T {
    assert!(faults.overlap <= 0.6 && faults.wall_entry < 1e-4, "{faults:?}");
    assert!(faults.reversals as f32 <= MAX_JITTER * faults.moves as f32, "{faults:?}");
    figures
}

fn gaits() -> impl Iterator<Item = Gait> {
    let sizes = [(0.4, 20.0), (0.25, 10.0), (0.45, 10.0), (0.35, 30.0), (0.25, 60.0), (0.45, 60.0)];
    sizes.into_iter().map(|(radius, rate)| Gait { radius, time_step: 1.0 / rate, ..UNITS })
}

#[test]
fn a_crowd_flows_through_a_door_at_any_size_and_rate() {
    for gait in gaits() {
        // Wider agents pass in proportion to the area that they take.
        let share = (UNITS.radius / gait.radius).powi(2).min(1.0);
        let narrow = clean(trials::door::<Ours>(gait, 60, 1));
        assert!(narrow.flow >= 2.3 * share && narrow.longest_pause <= 2.0, "{gait:?} {narrow:?}");
        let wide = clean(trials::door::<Ours>(gait, 150, 3));
        assert!(wide.flow >= 10.0 * share && wide.longest_pause <= 1.0, "{gait:?} {wide:?}");
    }
}

#[test]
fn two_squads_swap_rooms_at_any_size_and_rate() {
    for gait in gaits() {
        for (count, wide, long, limit) in [(1, 1, 1, 20.0), (20, 1, 1, 45.0), (60, 4, 30, 70.0)] {
            let time = clean(trials::swap::<Ours>(gait, count, wide, long));
            assert!(time <= limit, "{count} of {gait:?} took {time}");
        }
    }
}

/// Stragglers end up inside the other squad, and must not keep it from settling.
#[test]
fn a_squad_that_is_pushed_back_onto_the_goal_of_another_gets_out() {
    let gait = Gait { radius: 0.45, time_step: 0.1, ..UNITS };
    for count in [299, 301] {
        let time = clean(trials::swap::<Ours>(gait, count, 4, 30));
        assert!(time <= 180.0, "{count} took {time}");
    }
}

#[test]
fn agents_on_a_circle_swap_sides() {
    for (count, limit) in [(2, 6.0), (8, 9.0), (60, 20.0)] {
        let time = clean(trials::circle::<Ours>(UNITS, count));
        assert!(time <= limit, "{count} took {time}");
    }
}

#[test]
fn two_streams_cross() {
    let [time, drift] = clean(trials::cross::<Ours>(UNITS, 125));
    assert!(time <= 2.0 && drift <= 8.0, "{time} {drift}");
}

#[test]
fn a_gathering_comes_to_rest_in_a_round_patch() {
    for away in [0.0, 40.0] {
        let (figures @ [time, radius], faults) = trials::gather::<Ours>(UNITS, 400, away);
        assert!(
            time <= 20.0 + away / 2.0 && radius <= 1.3 && faults.last_overlap <= 0.2,
            "{figures:?} {faults:?}"
        );
    }
}

#[test]
fn a_tank_is_hardly_slowed_by_those_who_are_idle() {
    assert!(clean(trials::tank::<Ours>(UNITS)) <= 1.5);
}

#[test]
fn a_line_that_holds_is_neither_moved_nor_passed() {
    assert_eq!(clean(trials::line::<Ours>(UNITS, 150, 25.0)), [0, 0]);
    let charge = Gait { speed: 60.0, ..UNITS };
    assert_eq!(trials::line::<Ours>(charge, 150, 5.0).0, [0, 0]);
}

#[test]
fn a_squad_that_is_parked_on_a_door_lets_others_through() {
    for (count, door, limit) in [(1, 0, 25.0), (30, 2, 60.0)] {
        let time = clean(trials::parked::<Ours>(UNITS, count, door));
        assert!(time <= limit, "{count} took {time}");
    }
}

#[test]
fn squads_that_share_narrow_doors_all_arrive() {
    let layout = Layout::new([0.0; 2], [1.0; 2], [66, 66]).unwrap();
    let is_wall =
        |at: Coord| (at.x % 13 == 0 || at.y % 13 == 0) && at.x % 13 != 4 && at.y % 13 != 9;
    for seed in 1..=5 {
        let stage = stages::squads(UNITS, &Grid::from_fn(layout, is_wall), 5, seed);
        let [on_time, all] = clean(trials::squads::<Ours>(&stage));
        assert!(on_time >= 0.95 && all < 300.0, "seed {seed}: {on_time} {all}");
    }
}

#[test]
fn a_squad_that_comes_along_a_wall_gathers_in_the_corner_without_a_tail() {
    let (file, corner) = ((0..60).map(|nth| vec2(20.0 + nth as f32, 0.4)), Vec2::splat(0.4));
    let stage = Stage::open(UNITS, [90, 30]).with(file, Task::Go(corner));
    let mut watch = Watch::<Ours>::new(&stage);
    assert!(
        watch.until(90.0, |watch| (0..60).all(|agent| watch.walkers.has_arrived(agent))) < 90.0
    );
    // A quarter of a disc has twice the radius of a whole one.
    let spread = trials::spread(&watch.positions, corner, UNITS.radius) / 2.0;
    assert!(spread < 1.6, "{spread}");
}

#[test]
fn with_a_time_gap_agents_walk_like_people() {
    for (density, recorded) in trials::CORRIDOR_SPEEDS {
        let speed = clean(trials::corridor::<Ours>(density, 120));
        assert!((speed - recorded).abs() <= 0.15, "{speed} at {density}");
    }
    for (count, wide, recorded) in trials::DOOR_FLOWS {
        let flow = clean(trials::door::<Ours>(Gait::PEOPLE, count, wide)).flow;
        assert!((flow / recorded - 1.0).abs() <= 0.25, "{flow} through {wide}");
    }
}

#[test]
fn agents_on_one_spot_spread_into_a_round_patch() {
    for (count, seconds) in [(60, 5.0), (600, 20.0)] {
        let spot = vec2(30.3, 30.6);
        let stage = Stage::open(UNITS, [60, 60]).with(vec![spot; count], Task::Stand);
        let mut watch = Watch::<Ours>::new(&stage);
        watch.until(seconds, |_| false);
        let spread = trials::spread(&watch.positions, spot, UNITS.radius);
        assert!(
            spread <= 1.3 && watch.faults.last_overlap <= 0.2,
            "{count}: {spread} {:?}",
            watch.faults
        );
    }
}

#[test]
fn no_crush_speed_or_time_step_puts_an_agent_in_or_beyond_a_wall() {
    for (seed, time_step) in [(1, 0.05), (2, 0.004), (3, 3.0)] {
        let mut random = Random::new(seed);
        let is_wall =
            |at: Coord| at.x == 20 || Random::new((at.x * 40 + at.y) as u64).below(12) == 0;
        let mut stage = Stage::new(Gait { speed: 60.0, time_step, ..UNITS }, [40, 24], is_wall);
        for radius in [0.0, 0.1, 0.5, 0.7, 1.4] {
            let spots = stages::block(vec2(0.5, 0.5), 24, 480).step_by(23).flat_map(|at| [at; 3]);
            let fits = |&at: &Vec2| {
                crate::common::scenes::crowds::watch::depth_in_walls(
                    &stage.walls,
                    at,
                    0.5f32.max(radius),
                ) == 0.0
            };
            let places = spots.filter(fits).collect();
            stage.squads.push(stages::Squad { places, radius, task: Task::Stand });
        }
        let mut watch = Watch::<Ours>::new(&stage);
        for round in 1..12 {
            let Ours { crowd, ids } = &mut watch.walkers;
            for &id in &*ids {
                let push = vec2(random.between(-30.0, 90.0), random.between(-60.0, 60.0));
                match random.below(4) {
                    0 => crowd.shove(id, push, time_step * 2.0),
                    1 => crowd.send([id], [30.0, 12.0]),
                    _ => crowd.steer(id, push),
                }
                .unwrap();
            }
            watch.until(round as f32 * 8.0 * time_step, |_| false);
        }
        assert!(watch.faults.wall_entry < 1e-5, "{:?}", watch.faults);
        assert_eq!(watch.count(|agent| watch.positions[agent].x > 20.0), 0);
    }
}

/// A tank fills the gap, so the two sides must take turns.
#[test]
fn two_squads_with_tanks_swap_sides_through_a_gap_for_one_tank() {
    use sectorgrid::movement::{Agent, Order};
    for (turn_rate, gap) in [(None, 20), (None, 25), (Some(3.0), 20), (Some(3.0), 25)] {
        let mut crowd = super::crowd_on([72, 48], |x, y| {
            u8::from(!(35..38).contains(&x) || (gap..gap + 3).contains(&y))
        });
        let mut everyone = Vec::new();
        for (camp, ahead) in [(18.0, 1.0), (55.0, -1.0)] {
            let soldiers =
                stages::block(vec2(camp - 4.0, 20.0), 8, 64).map(|at| Agent::new(at, 0.4, 7.0));
            let tanks = [21.0, 24.0, 27.0].map(|y| Agent::new([camp + 7.0 * ahead, y], 1.15, 5.5));
            let tanks = tanks.map(|tank| turn_rate.into_iter().fold(tank, Agent::with_turn_rate));
            let ids =
                Vec::from_iter(soldiers.chain(tanks).map(|agent| crowd.insert(agent, ()).unwrap()));
            crowd.order(ids.clone(), Order::to([camp + 37.0 * ahead, 24.0])).unwrap();
            everyone.extend(ids.into_iter().map(|id| (id, ahead)));
        }
        super::arrive(
            &mut crowd,
            &Vec::from_iter(everyone.iter().map(|own| own.0)),
            if turn_rate.is_some() { 75.0 } else { 50.0 },
        );
        assert!(everyone.iter().all(|&(id, ahead)| (super::at(&crowd, id).x - 36.5) * ahead > 5.0));
    }
}

/// The first of a squad settle at the mouth of a door, with the rest behind them.
#[test]
fn those_who_settle_beside_a_door_do_not_shut_their_own_squad_out() {
    for nth in 0..24 {
        let mut crowd = super::two_rooms(&[25]);
        let ids = super::squad(&mut crowd, [18.0, 21.0], 75);
        crowd.send(ids.clone(), [32.0 + 0.5 * (nth % 6) as f32, 27.0 + (nth / 6) as f32]).unwrap();
        super::arrive(&mut crowd, &ids, 60.0);
    }
}
