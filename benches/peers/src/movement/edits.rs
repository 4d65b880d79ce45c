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
    let building = |name, classes: u8| {
        let make = move |Frame { walls, .. }: &Frame| {
            let mut map = NavGrid::from_fn(walls.layout(), 1.5, |at| u8::from(!walls[at])).unwrap();
            // Each has a gate of its own, and every building is a wall to all.
            for gate in 2..=classes {
                let cost = |terrain| u8::from(terrain == 1 || terrain == gate);
                map.add_class(MoveClass::new(cost)).unwrap();
            }
            map
        };
        let place = |map: &mut NavGrid, frame: &Frame| {
            map.fill(Aabb2::around(frame.spot, [1.5; 2]), 0).unwrap()
        };
        entrant(name, make, place, |_, _| Answer::default())
    };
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
        vec![building("NavGrid", 1).ours(), building("under eight classes", 8), field],
    );
}
