//! A frame is a list of journeys, with any edits between them. Our paths are also pulled taut.

use super::astar::AStar;
use crate::race::{Answer, Entrant, Frames, Timed, Track, entrant};
use sectorgrid::{movement::*, prelude::*};
use std::rc::Rc;

const RADIUS: f32 = 0.4;

pub enum Task {
    Query([Coord; 2]),
    Edit(Vec<(Coord, u8)>),
}

#[derive(Clone)]
struct Frame {
    costs: Rc<Grid<u8>>,
    tasks: Rc<[Task]>,
}

impl Frames for Frame {
    fn step(&mut self) {}

    fn population(&self) -> usize {
        self.costs.layout().sector_count()
    }
}

pub fn race(track: &mut Track, name: &str, costs: &Grid<u8>, tasks: impl FnOnce() -> Vec<Task>) {
    let frame = || Frame { costs: costs.clone().into(), tasks: tasks().into() };
    track.race(&format!("paths on {name}"), Timed::Queries, frame, vec![ours(), peer()]);
}

/// The upkeep, which is not timed, puts the map back as it was.
fn ours() -> Entrant<Frame> {
    entrant(
        "PathFinder",
        |Frame { costs, .. }: &Frame| {
            let map = NavGrid::from_fn(costs.layout(), RADIUS, |at| costs[at]).unwrap();
            (map.clone(), map, PathFinder::new())
        },
        |(start, map, _), _| map.clone_from(start),
        |(_, map, finder), frame| {
            let mut answer = Answer::default();
            for task in &*frame.tasks {
                match task {
                    Task::Query(ends) => {
                        let [from, to] = ends.map(|end| map.layout().sector_centre(end));
                        finder
                            .find(map, from, to, RADIUS)
                            .inspect(|path| answer.add_distance(path.cost()));
                    }
                    Task::Edit(costs) => map.set_costs(costs.iter().copied()).unwrap(),
                }
            }
            answer
        },
    )
    .ours()
}

fn peer() -> Entrant<Frame> {
    entrant(
        "pathfinding",
        |frame: &Frame| [(); 2].map(|()| AStar::new(&frame.costs)),
        |[start, map], _| map.clone_from(start),
        |[_, map], frame| {
            let mut answer = Answer::default();
            for task in &*frame.tasks {
                match task {
                    &Task::Query(ends) => {
                        _ = map.find(ends).inspect(|&cost| answer.add_distance(cost))
                    }
                    Task::Edit(costs) => {
                        costs.iter().for_each(|&(at, cost)| map.set_cost(at, cost))
                    }
                }
            }
            answer
        },
    )
    .capped()
}
