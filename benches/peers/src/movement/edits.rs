//! Placing a building of 3 × 3 on a map of three widths, beside one rebuild of a flow field.

use crate::common::scenes::Random;
use crate::race::{Answer, Frames, Timed, Track, entrant};
use crate::strategy::open_spot;
use sectorgrid::{movement::*, prelude::*};
use std::rc::Rc;

#[derive(Clone)]
struct Frame {
    walls: Rc<Grid<bool>>,
    spot: [f32; 2],
    random: Random,
}

impl Frames for Frame {
    fn step(&mut self) {
        self.spot = open_spot(&self.walls, &mut self.random);
    }

    fn population(&self) -> usize {
        self.walls.layout().sector_count()
    }
}

pub fn race(track: &mut Track, name: &str, costs: &Grid<u8>) {
    let (walls, mut random) = (costs.map(|&cost| cost == 0), Random::new(4));
    let frame = || Frame { spot: open_spot(&walls, &mut random), walls: walls.into(), random };
    let building = entrant(
        "NavGrid",
        |Frame { walls, .. }: &Frame| {
            NavGrid::from_fn(walls.layout(), 1.5, |at| u8::from(!walls[at])).unwrap()
        },
        |map, frame| map.fill(Aabb2::around(frame.spot, [1.5; 2]), 0).unwrap(),
        |_, _| Answer::default(),
    );
    let field = entrant(
        "FlowField",
        |frame: &Frame| FlowField::new(frame.walls.layout()),
        |field, frame| field.rebuild([frame.spot], |at| u8::from(!frame.walls[at])).unwrap(),
        |_, _| Answer::default(),
    );
    track.race(
        &format!("a building on {name}"),
        Timed::Upkeep,
        frame,
        vec![building.ours(), field],
    );
}
