//! What a step costs, in time and in memory.

use super::dodgy::Dodgy;
use crate::common::allocator::live_bytes;
use crate::common::scenes::crowds::stages::{self, Gait, Stage, Task};
use crate::common::scenes::crowds::{Ours, Walkers};
use crate::race::{Answer, Entrant, Frames, Timed, Track, entrant};
use glam::{Vec2, vec2};
use sectorgrid::{movement::*, prelude::*};
use std::rc::Rc;

const STEP: f32 = Gait::UNITS.time_step;

#[derive(Clone)]
struct Frame {
    stage: Rc<Stage>,
    steps: u32,
}

impl Frames for Frame {
    fn step(&mut self) {
        self.steps += 1;
    }

    fn population(&self) -> usize {
        self.stage.agents().count()
    }
}

fn stepping<W: Walkers + 'static>(name: &'static str, make: fn(&Stage) -> W) -> Entrant<Frame> {
    let make = move |frame: &Frame| make(&frame.stage);
    entrant(name, make, |walkers, _| walkers.step(STEP), |_, _| Answer::default())
}

pub fn race(track: &mut Track, walls: &Grid<bool>) {
    let (count, side) = if track.is_timed { (100_000, 500) } else { (4000, 100) };
    let open = Stage::open(Gait::UNITS, [side; 2]).walls;
    let stage = Rc::new(stages::horde(Gait::UNITS, &open, count));
    let entrants = vec![
        stepping("Crowd", Ours::start).ours(),
        stepping("dodgy_2d", Dodgy::<10>::start),
        stepping("on two threads", on_two_threads),
        stepping("with a giant", with_a_giant),
        stepping("at rest", at_rest),
        stepping("in eight classes", in_classes),
        stepping("in formations of 50", in_formations),
    ];
    let frame = || Frame { stage: stage.clone(), steps: 0 };
    track.race("a step on open ground", Timed::Upkeep, frame, entrants);
    if track.holds("progress and memory") {
        let (progress, bytes) = (progress(&stage), bytes_of_an_agent(&stage));
        println!("\nin 100 steps they get {:.0}% as far as they would alone", 100.0 * progress);
        println!("an agent takes {bytes} bytes, besides the map and the routes");
    }

    let stage = || stages::horde(Gait::UNITS, walls, count / 5);
    let entrants = vec![chase("a goal that stands", 0.0).ours(), chase("a goal that moves", 4.0)];
    let frame = || Frame { stage: stage().into(), steps: 0 };
    track.race("zombies among rooms", Timed::Upkeep, frame, entrants);

    let stage = || stages::horde(Gait::UNITS, walls, count / 50);
    let entrants = vec![pairs("by orders to chase", true).ours(), pairs("by goals", false)];
    let frame = || Frame { stage: stage().into(), steps: 0 };
    track.race("half hunt the other half", Timed::Upkeep, frame, entrants);
}

fn on_two_threads(stage: &Stage) -> Ours {
    let mut ours = Ours::start(stage);
    ours.crowd.set_parallel(true);
    ours
}

/// It has twenty times the radius of the others, and crosses the map.
fn with_a_giant(stage: &Stage) -> Ours {
    let (mut stage, middle) = (stage.clone(), Vec2::from(stage.walls.layout().bounds().centre()));
    stage.squads.push(stages::Squad {
        places: vec![middle],
        radius: 8.0,
        task: Task::Go(vec2(9.0, 9.0)),
    });
    Ours::start(&stage)
}

/// Each class has a terrain that is a wall to it alone, in one corner.
fn in_classes(stage: &Stage) -> Ours {
    let mut ours = Ours::start(stage);
    let classes: [ClassId; 8] = std::array::from_fn(|nth| {
        let wall = 2 + nth as u8;
        let class = MoveClass::new(|terrain| u8::from(terrain != wall));
        ours.crowd.set_cost([nth as i32, 0], wall).expect("it is on the map");
        ours.crowd.add_class(class).expect("there is room")
    });
    for &id in &ours.ids {
        ours.crowd.set_class(id, classes[ours.crowd[id] % 8]).expect("the class is there");
    }
    ours
}

/// Each is of neighbours who share a goal.
fn in_formations(stage: &Stage) -> Ours {
    let mut ours = Ours::new(stage);
    for (agents, squad) in stage.numbered() {
        let Task::Go(goal) = squad.task else { continue };
        let mut agents = Vec::from_iter(agents);
        agents.sort_by_key(|&agent| {
            let at = ours.position(agent);
            ((at / 16.0).as_ivec2().to_array(), at.x.to_bits())
        });
        for (company, nth) in agents.chunks(50).zip(0..) {
            // Those who are given the very same order would be one formation.
            let order =
                Order::to(goal + vec2(nth as f32 * 0.01, 0.0)).in_formation(Formation::rows(7));
            ours.crowd
                .order(company.iter().map(|&agent| ours.ids[agent]), order)
                .expect("it is good");
        }
    }
    ours
}

fn at_rest(stage: &Stage) -> Ours {
    let mut ours = Ours::new(stage);
    (0..3).for_each(|_| ours.step(STEP));
    ours
}

/// Everyone follows a player, who walks across the map at this speed.
fn chase(name: &'static str, speed: f32) -> Entrant<Frame> {
    let make = |frame: &Frame| {
        let Ours { mut crowd, ids } = Ours::new(&frame.stage);
        let [from, to] = [0, 1].map(|squad| frame.stage.squads[squad].places[0]);
        let way =
            PathFinder::new().find(crowd.map(), from, to, 0.4).expect("there is a way").clone();
        let goal = crowd.insert_goal([from]).expect("it is a point");
        crowd.follow(ids, goal).expect("the ids are fresh");
        (crowd, goal, way)
    };
    let step = move |(crowd, goal, way): &mut (Crowd<usize>, GoalId, Path), frame: &Frame| {
        let player = along(way.points(), frame.steps as f32 * STEP * speed);
        crowd.move_goal(*goal, [player]).and(crowd.step(STEP)).expect("the input is good");
    };
    entrant(name, make, step, |_, _| Answer::default())
}

/// Every other agent hunts the next, by an order or by a goal that the game moves.
fn pairs(name: &'static str, is_ordered: bool) -> Entrant<Frame> {
    let make = move |frame: &Frame| {
        let (Ours { mut crowd, ids }, mut goals) = (Ours::start(&frame.stage), Vec::new());
        for &[hunter, prey] in ids.as_chunks().0 {
            if is_ordered {
                crowd.order([hunter], Order::chase(prey, 1.0)).expect("the order is good");
            } else {
                let goal = crowd.insert_goal([[0.0; 2]]).expect("it is a point");
                crowd.follow([hunter], goal).expect("the id is fresh");
                goals.push((goal, prey));
            }
        }
        (crowd, goals)
    };
    let step = |(crowd, goals): &mut (Crowd<usize>, Vec<(GoalId, AgentId)>), _: &Frame| {
        for &(goal, prey) in goals.iter() {
            let at = crowd.body(prey).expect("nobody is removed").position();
            crowd.move_goal(goal, [at]).expect("it is a point");
        }
        crowd.step(STEP).expect("the time step is in range");
    };
    entrant(name, make, step, |_, _| Answer::default())
}

fn along(points: &[[f32; 2]], mut distance: f32) -> Vec2 {
    points[1..].iter().fold(Vec2::from(points[0]), |from, &to| {
        let reached = from.move_towards(to.into(), distance);
        distance = (distance - from.distance(reached)).max(0.0);
        reached
    })
}

/// How much nearer their goals they get in 100 steps, over how much they would alone.
fn progress(stage: &Stage) -> f32 {
    let (mut ours, free) = (Ours::start(stage), 100.0 * STEP * stage.gait.speed);
    (0..100).for_each(|_| ours.step(STEP));
    let (mut gained, mut alone) = (0.0, 0.0);
    for (agent, (start, squad)) in stage.agents().enumerate() {
        let Task::Go(goal) = squad.task else { continue };
        gained += f64::from(start.distance(goal) - ours.position(agent).distance(goal));
        alone += f64::from(start.distance(goal).min(free));
    }
    (gained / alone) as f32
}

/// They are steered, and so have no routes.
fn bytes_of_an_agent(stage: &Stage) -> isize {
    let map = NavGrid::new(stage.walls.layout(), stage.gait.radius).expect("a stage is a map");
    let before = live_bytes();
    let mut crowd = Crowd::new(map);
    for (at, squad) in stage.agents() {
        let Task::Go(goal) = squad.task else { continue };
        let id = crowd.insert(Agent::new(at, squad.radius, stage.gait.speed), ()).expect("it fits");
        crowd.steer(id, goal - at).expect("it is a velocity");
    }
    (0..100).for_each(|_| crowd.step(STEP).expect("the time step is in range"));
    (live_bytes() - before) / crowd.len() as isize
}
