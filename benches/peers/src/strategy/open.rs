//! An `OpenGrid` of clusters spread over ±1e6, against a `PreciseGrid` of them side by side.

use crate::common::scenes::{Random, SECTOR};
use crate::race::{Answer, Entrant, Frames, Timed, Track, entrant};
use glam::Vec2;
use sectorgrid::prelude::*;

/// There are this many clusters, squared.
const ACROSS: usize = 5;
/// The spacing of `f32` near 1e6. On multiples of it, both worlds have the same distances.
const STEP: f32 = 1.0 / 16.0;
const RAY_LENGTH: f32 = 4.0 * SECTOR;
const RAYS: usize = 10_000;
/// Room for a ray or a search that starts at a cluster's edge to find nobody of the next.
const MARGIN: f32 = 3.0 * SECTOR;

#[derive(Clone)]
struct Frame {
    layout: Layout,
    cluster_radius: f32,
    body_radius: f32,
    /// Of each cluster, side by side and then far apart.
    centres: Vec<[Vec2; 2]>,
    walkers: Vec<Walker>,
    /// Of each body, side by side and then far apart.
    positions: [Vec<Vec2>; 2],
}

#[derive(Clone)]
struct Walker {
    cluster: usize,
    offset: Vec2,
    velocity: Vec2,
    aim: Vec2,
}

impl Frame {
    /// Round clusters with four bodies to a sector.
    fn new(count: usize, body_radius: f32) -> Self {
        let mut random = Random::new(4);
        let sectors = (count / (ACROSS * ACROSS)) as f32 / 4.0;
        let cluster_radius = (sectors / std::f32::consts::PI).sqrt() * SECTOR;
        let half_plot = ((cluster_radius + MARGIN) / SECTOR).ceil();
        let columns = 2 * half_plot as u32 * ACROSS as u32;
        let centre = |cluster: usize| {
            let near = [cluster % ACROSS, cluster / ACROSS].map(|n| (2 * n + 1) as f32 * half_plot);
            let far = [(); 2].map(|()| (random.between(-1e6, 1e6) / SECTOR).round());
            [near, far].map(|sector| Vec2::from(sector) * SECTOR)
        };
        let centres: Vec<_> = (0..ACROSS * ACROSS).map(centre).collect();
        let snap = |way: [f32; 2], length: f32| (Vec2::from(way) * length / STEP).round() * STEP;
        let walker = |_| Walker {
            cluster: random.below(centres.len()),
            offset: snap(random.in_disc(), cluster_radius),
            velocity: snap(random.in_disc(), 0.05 * SECTOR),
            aim: random.direction().into(),
        };
        let walkers = (0..count).map(walker).collect();
        let layout = Layout::new([0.0; 2], [SECTOR; 2], [columns; 2]).unwrap();
        let positions = Default::default();
        let mut frame = Self { layout, cluster_radius, body_radius, centres, walkers, positions };
        frame.step();
        frame
    }
}

impl Frames for Frame {
    fn step(&mut self) {
        for walker in &mut self.walkers {
            if (walker.offset + walker.velocity).length() > self.cluster_radius {
                walker.velocity = -walker.velocity;
            } else {
                walker.offset += walker.velocity;
            }
        }
        self.positions = [0, 1].map(|world| {
            self.walkers.iter().map(|one| self.centres[one.cluster][world] + one.offset).collect()
        });
    }

    fn population(&self) -> usize {
        self.walkers.len()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Job {
    Move,
    Neighbours,
    Nearest,
    Pairs,
    Rays,
}

pub fn race(track: &mut Track, count: usize) {
    for (job, name, radius) in [
        (Job::Move, "move", 0.0),
        (Job::Neighbours, "neighbours (queries only)", 0.0),
        (Job::Nearest, "nearest (queries only)", 0.0),
        (Job::Pairs, "pairs (queries only)", 8.0),
        (Job::Rays, "rays (queries only)", 2.0),
    ] {
        let open = |_: &Frame| OpenGrid::with_sector_size([SECTOR; 2]).unwrap();
        let entrants = vec![
            layer("PreciseGrid", job, |frame| PreciseGrid::new(frame.layout)).ours(),
            layer("OpenGrid", job, open).ours(),
        ];
        let timed = if job == Job::Move { Timed::Upkeep } else { Timed::Queries };
        track.race(&format!("open world {name}"), timed, || Frame::new(count, radius), entrants);
    }
}

fn layer<const OPEN: bool>(
    name: &'static str,
    job: Job,
    make: fn(&Frame) -> PreciseGrid<(), OPEN>,
) -> Entrant<Frame> {
    let world = usize::from(OPEN);
    entrant(
        name,
        move |frame: &Frame| {
            let mut grid = make(frame);
            let insert = |(place, &at): (usize, &Vec2)| {
                let body = Body::new(at, frame.body_radius).in_groups(half(place));
                grid.insert(body, ()).unwrap()
            };
            let ids: Vec<BodyId> = frame.positions[world].iter().enumerate().map(insert).collect();
            (grid, ids)
        },
        move |(grid, ids), frame| {
            let moves = ids.iter().zip(&frame.positions[world]);
            moves.for_each(|(&id, &at)| grid.move_to(id, at).unwrap());
        },
        move |(grid, _), frame| ask(grid, job, frame),
    )
}

fn half(place: usize) -> Groups {
    Groups::bit(place as u32 % 2)
}

fn ask<const OPEN: bool>(grid: &PreciseGrid<(), OPEN>, job: Job, frame: &Frame) -> Answer {
    let (mut answer, everyone) = (Answer::default(), &frame.positions[usize::from(OPEN)]);
    // Both grids issue the same ids.
    let number = |id: BodyId| slotmap::Key::data(&id).as_ffi() as u32 as usize;
    match job {
        Job::Move | Job::Neighbours => {
            let askers = if job == Job::Move { 1000 } else { everyone.len() };
            for &at in everyone.iter().take(askers) {
                for id in grid.touching(Disc::new(at, SECTOR), Groups::ALL) {
                    answer.add_id(number(id));
                }
            }
        }
        Job::Nearest => {
            let hits =
                everyone.iter().step_by(2).flat_map(|&at| grid.nearest(at, f32::INFINITY, half(1)));
            hits.for_each(|hit| answer.add_distance(hit.distance));
        }
        Job::Pairs => {
            grid.for_each_pair(Groups::ALL, Groups::ALL, |a, b| {
                answer.add_id(number(a) + number(b))
            });
        }
        Job::Rays => {
            for (place, (&at, walker)) in everyone.iter().zip(&frame.walkers).enumerate().take(RAYS)
            {
                let ray = Ray2::new(at, walker.aim).up_to(RAY_LENGTH);
                if let Some(hit) = grid.first_hit(ray, half(place + 1)) {
                    answer.add_distance(hit.distance);
                }
            }
        }
    }
    answer
}
