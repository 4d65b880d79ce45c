//! `PreciseGrid` against the hand-written incremental grid. In every frame both move everyone
//! first, and both add up the slots of the ids that they find.

use super::plain_grid::{self, PlainGrid};
use super::{Frame, RANGE};
use crate::common::scenes::{SECTOR, Scene, Spread};
use crate::race::{Answer, Entrant, Timed, Track, entrant};
use sectorgrid::prelude::*;
use slotmap::Key;

const HALVES: [Groups; 2] = [Groups::bit(0), Groups::bit(1)];

pub fn race(track: &mut Track, (spread, name): (Spread, &str), count: usize) {
    let scene = |radius: f32| Scene::new(spread, count, radius);
    let mut race = |job: &str, scene: &dyn Fn() -> Scene, entrants| {
        track.race(
            &format!("{name} precise: {job}"),
            Timed::Both,
            || Frame::new(scene()),
            entrants,
        );
    };
    race("moves", &|| scene(0.0), neighbours(count));
    race("a tenth ask for neighbours", &|| scene(0.0), neighbours(10));
    race("all ask for neighbours", &|| scene(0.0), neighbours(1));
    race("pairs", &|| scene(8.0), pairs());
    race("nearest", &|| scene(0.0).with_every(2, |body, _| body.in_groups(HALVES[1])), nearest());
}

fn ours(ask: impl Fn(&PreciseGrid<()>, &Frame) -> Answer + 'static) -> Entrant<Frame> {
    let make = |frame: &Frame| {
        let mut grid = PreciseGrid::new(frame.layout());
        let ids: Vec<_> =
            frame.bodies().iter().map(|&body| grid.insert(body, ()).unwrap()).collect();
        (grid, ids)
    };
    let upkeep = |(grid, ids): &mut (PreciseGrid<()>, Vec<BodyId>), frame: &Frame| {
        for (&id, &position) in ids.iter().zip(frame.points()) {
            grid.move_to(id, position).unwrap();
        }
    };
    entrant("precise", make, upkeep, move |(grid, _), frame| ask(grid, frame)).ours()
}

fn plain(ask: impl Fn(&PlainGrid, &Frame) -> Answer + 'static) -> Entrant<Frame> {
    let make = |frame: &Frame| {
        let mut grid = PlainGrid::new(frame.layout().columns() as usize, SECTOR);
        let insert = |body: &Body| {
            let (position, radius, groups) = (body.position(), body.radius(), body.groups().bits());
            grid.insert(plain_grid::Body { position, radius, groups })
        };
        let ids: Vec<_> = frame.bodies().iter().map(insert).collect();
        (grid, ids)
    };
    let upkeep = |(grid, ids): &mut (PlainGrid, Vec<plain_grid::Id>), frame: &Frame| {
        for (&id, &position) in ids.iter().zip(frame.points()) {
            grid.move_to(id, position).unwrap();
        }
    };
    entrant("plain grid", make, upkeep, move |(grid, _), frame| ask(grid, frame))
}

/// Counted from 0, as the plain grid's are.
#[inline(always)]
fn slot(id: BodyId) -> usize {
    id.data().as_ffi() as u32 as usize - 1
}

/// Every `nth` body asks.
fn neighbours(nth: usize) -> Vec<Entrant<Frame>> {
    let ours = ours(move |grid, frame| {
        let mut answer = Answer::default();
        for &asker in frame.askers().iter().step_by(nth) {
            for id in grid.touching(Disc::new(asker, RANGE), Groups::ALL) {
                answer.add_id(slot(id));
            }
        }
        answer
    });
    let plain = plain(move |grid, frame| {
        let mut answer = Answer::default();
        for &asker in frame.askers().iter().step_by(nth) {
            grid.touching(asker, RANGE, u32::MAX, |id| answer.add_id(id.slot as usize));
        }
        answer
    });
    vec![ours, plain]
}

fn pairs() -> Vec<Entrant<Frame>> {
    let ours = ours(|grid, _| {
        let mut answer = Answer::default();
        grid.for_each_pair(Groups::ALL, Groups::ALL, |a, b| answer.add_id(slot(a) ^ slot(b)));
        answer
    });
    let plain = plain(|grid, _| {
        let mut answer = Answer::default();
        grid.for_each_pair(|a, b| answer.add_id((a.slot ^ b.slot) as usize));
        answer
    });
    vec![ours, plain]
}

/// Each of one half looks for the nearest of the other.
fn nearest() -> Vec<Entrant<Frame>> {
    fn add_up(frame: &Frame, distance: impl Fn([f32; 2]) -> f32) -> Answer {
        let mut answer = Answer::default();
        frame.askers().iter().step_by(2).for_each(|&asker| answer.add_distance(distance(asker)));
        answer
    }
    vec![
        ours(|grid, frame| {
            add_up(frame, |at| grid.nearest(at, f32::INFINITY, HALVES[0]).unwrap().distance)
        }),
        plain(|grid, frame| add_up(frame, |at| grid.nearest(at, HALVES[0].bits()).unwrap().1)),
    ]
}
