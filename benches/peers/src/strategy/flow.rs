//! A whole flow field, to a new goal in each frame.

use super::{DIAGONAL, STRAIGHT, open_spot};
use crate::common::scenes::{Random, SECTOR};
use crate::race::{Answer, Entrant, Frames, Timed, Track, entrant};
use pathfinding::prelude::dijkstra_all;
use sectorgrid::prelude::*;
use std::collections::HashMap;
use std::rc::Rc;

#[derive(Clone)]
struct Frame {
    walls: Rc<Grid<bool>>,
    goal: [f32; 2],
    random: Random,
}

impl Frames for Frame {
    fn step(&mut self) {
        self.goal = open_spot(&self.walls, &mut self.random);
    }

    fn population(&self) -> usize {
        self.walls.layout().sector_count()
    }
}

pub fn race(track: &mut Track, name: &str, walls: &Grid<bool>) {
    let mut random = Random::new(2);
    let frame = Frame { goal: open_spot(walls, &mut random), walls: walls.clone().into(), random };
    track.race(&format!("flow field on {name}"), Timed::Upkeep, || frame, vec![ours(), peer()]);
}

fn ours() -> Entrant<Frame> {
    entrant(
        "FlowField",
        |frame: &Frame| FlowField::new(frame.walls.layout()),
        |field, frame| field.rebuild([frame.goal], |at| u8::from(!frame.walls[at])).unwrap(),
        |field, _| {
            let (layout, mut answer) = (field.layout(), Answer::default());
            let distances =
                layout.coords().flat_map(|at| field.distance_at(layout.sector_centre(at)));
            distances.for_each(|distance| answer.add_distance(distance));
            answer
        },
    )
    .ours()
}

/// Nodes are numbers in a map with a rim of walls, which is made once and is not timed.
fn peer() -> Entrant<Frame> {
    entrant(
        "pathfinding",
        |frame: &Frame| {
            let side = frame.walls.layout().columns() as i32 + 2;
            let is_open = |n: i32| frame.walls.get([n % side - 1, n / side - 1]) == Some(&false);
            (side, (0..side * side).map(is_open).collect::<Vec<_>>(), HashMap::new())
        },
        |(side, open, ways), frame| {
            let (side, goal) = (*side, frame.walls.layout().coord_of(frame.goal).unwrap());
            let is_open = |node: i32| open[node as usize];
            *ways = dijkstra_all(&((goal.y + 1) * side + goal.x + 1), |&node: &i32| {
                let (mut next, mut len) = ([(0, 0); 8], 0);
                for (step, turn) in [(1, side), (side, -1), (-1, -side), (-side, 1)] {
                    if is_open(node + step) {
                        (next[len], len) = ((node + step, STRAIGHT), len + 1);
                        if is_open(node + turn) && is_open(node + step + turn) {
                            (next[len], len) = ((node + step + turn, DIAGONAL), len + 1);
                        }
                    }
                }
                next.into_iter().take(len)
            });
        },
        |(_, _, ways), _| {
            // It leaves out the goal.
            let mut answer = Answer { count: 1, ..Answer::default() };
            let length = |&(_, cost): &(i32, u32)| cost as f32 / STRAIGHT as f32 * SECTOR;
            ways.values().for_each(|way| answer.add_distance(length(way)));
            answer
        },
    )
}
