//! Fog of war for two teams of viewers, who all move in every frame.

use super::{open_spot, redraw};
use crate::common::scenes::{Random, SECTOR};
use crate::race::{Answer, Entrant, Frames, Timed, Track, entrant};
use sectorgrid::prelude::*;
use std::rc::Rc;

/// In sectors.
pub const RANGE: usize = 8;

/// A viewer's team is its place, modulo 2.
#[derive(Clone)]
pub struct Frame {
    pub walls: Rc<Grid<bool>>,
    pub positions: Vec<[f32; 2]>,
    velocities: Vec<[f32; 2]>,
}

impl Frames for Frame {
    fn step(&mut self) {
        for (position, velocity) in self.positions.iter_mut().zip(&mut self.velocities) {
            for axis in 0..2 {
                let mut next = *position;
                next[axis] += velocity[axis];
                match self.walls.sector_at(next) {
                    Some(false) => *position = next,
                    _ => velocity[axis] = -velocity[axis],
                }
            }
        }
    }

    fn population(&self) -> usize {
        self.positions.len()
    }
}

pub fn race(track: &mut Track, name: &str, walls: &Grid<bool>, viewers: usize) {
    // The slower pace is that of the other races.
    for percent in [5, 25] {
        let frame = frame(walls, viewers, percent);
        let mut entrants = vec![fog("Fog", RANGE, sight).ours(), redraw::bits()];
        entrants.extend((!walls.as_slice().contains(&true)).then(redraw::bytes));
        track.race(&format!("fog on {name} at {percent}%"), Timed::Upkeep, || frame, entrants);
    }
}

/// Each range against one that is a sector shorter, to show any step in the cost. They see
/// different things, so no answers are compared.
pub fn race_ranges(track: &mut Track, name: &str, walls: &Grid<bool>, viewers: usize) {
    for range in [16, 32] {
        let entrants = vec![
            fog("Fog", range, |_, _| Answer::default()).ours(),
            fog("a sector less", range - 1, |_, _| Answer::default()),
        ];
        let title = format!("fog on {name} at range {range}");
        track.race(&title, Timed::Upkeep, || frame(walls, viewers, 25), entrants);
    }
}

/// The top speed is in hundredths of a sector a frame.
fn frame(walls: &Grid<bool>, viewers: usize, percent: u32) -> Frame {
    let (mut random, speed) = (Random::new(3), percent as f32 / 100.0 * SECTOR);
    let mut spot =
        |_| open_spot(walls, &mut random).map(|at| at + random.between(-0.49, 0.49) * SECTOR);
    let positions = (0..viewers).map(&mut spot).collect();
    let velocities = (0..viewers).map(|_| random.in_disc().map(|part| part * speed)).collect();
    Frame { walls: walls.clone().into(), positions, velocities }
}

/// Sums up what each team knows of each sector.
pub fn answer(frame: &Frame, sight: impl Fn(usize, Coord) -> Sight) -> Answer {
    let mut answer = Answer::default();
    for (number, at) in frame.walls.layout().coords().enumerate() {
        for team in 0..2 {
            (0..sight(team, at) as usize).for_each(|_| answer.add_id(2 * number + team));
        }
    }
    answer
}

fn sight(fog: &Fog, frame: &Frame) -> Answer {
    answer(frame, |team, at| fog.grid(team as u8).unwrap()[at].sight())
}

fn fog(name: &'static str, range: usize, answer: fn(&Fog, &Frame) -> Answer) -> Entrant<Frame> {
    entrant(
        name,
        move |frame: &Frame| {
            let mut fog = Fog::new(frame.walls.layout(), 2).unwrap();
            fog.set_walls(|at| frame.walls[at]);
            let viewer = |(place, &at)| Viewer::new(at, (place % 2) as u8, range as f32 * SECTOR);
            let viewers = frame.positions.iter().enumerate().map(viewer);
            let ids: Vec<ViewerId> = viewers.map(|viewer| fog.insert(viewer).unwrap()).collect();
            (fog, ids)
        },
        |(fog, ids), frame| {
            ids.iter().zip(&frame.positions).for_each(|(&id, &at)| fog.move_to(id, at).unwrap());
        },
        move |(fog, _), frame| answer(fog, frame),
    )
}
