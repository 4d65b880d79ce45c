//! sectorgrid, through its public API.

use super::{Frame, K, RANGE};
use crate::race::{Answer, Entrant, entrant};
use sectorgrid::prelude::*;

const ENDLESS: f32 = f32::INFINITY;

type Precise = PreciseGrid<u32>;

fn packed<B: 'static>(
    name: &'static str,
    buffers: B,
    ask: impl Fn(&PackedGrid, &mut B, &Frame) -> Answer + 'static,
) -> Entrant<Frame> {
    entrant(
        name,
        |frame: &Frame| (PackedGrid::new(frame.layout()), buffers),
        |(grid, _), frame| grid.rebuild(frame.bodies().iter().copied()).unwrap(),
        move |(grid, buffers), frame| ask(grid, buffers, frame),
    )
    .ours()
}

/// The memory includes the game's own list of ids.
fn precise(ask: impl Fn(&Precise, &Frame) -> Answer + 'static) -> Entrant<Frame> {
    let make = |frame: &Frame| {
        let mut grid = Precise::new(frame.layout());
        let ids: Vec<_> = frame
            .bodies()
            .iter()
            .zip(0..)
            .map(|(&body, place)| grid.insert(body, place).unwrap())
            .collect();
        (grid, ids)
    };
    let upkeep = |(grid, ids): &mut (Precise, Vec<BodyId>), frame: &Frame| {
        for (&id, body) in ids.iter().zip(frame.bodies()) {
            grid.move_to(id, body.position()).unwrap();
        }
    };
    entrant("precise", make, upkeep, move |(grid, _), frame| ask(grid, frame)).ours()
}

fn distances<Id>(hits: impl IntoIterator<Item = Hit<Id>>) -> Answer {
    let mut answer = Answer::default();
    hits.into_iter().for_each(|hit| answer.add_distance(hit.distance));
    answer
}

pub fn recount() -> Entrant<Frame> {
    entrant(
        "recount",
        |frame: &Frame| Grid::<CrowdSector>::new(frame.layout()),
        |crowd, frame| assert_eq!(crowd.recount(frame.points().iter().copied()), Ok(0)),
        |crowd, _| {
            super::hand_written::weigh(
                crowd.as_slice().iter().map(|sector| sector.count() as usize),
            )
        },
    )
    .ours()
}

pub fn moves() -> Entrant<Frame> {
    precise(|grid, frame| {
        let mut answer = Answer::default();
        for &asker in frame.askers().iter().take(100) {
            answer.count += grid.touching(Disc::new(asker, RANGE), Groups::ALL).count() as u64;
        }
        answer
    })
}

pub fn neighbours() -> Vec<Entrant<Frame>> {
    let packed = packed("packed", (), |grid, (), frame| {
        let mut answer = Answer::default();
        for &asker in frame.askers() {
            for id in grid.touching(Disc::new(asker, RANGE), frame.groups) {
                answer.add_id(id);
            }
        }
        answer
    });
    let precise = precise(|grid, frame| {
        let mut answer = Answer::default();
        for &asker in frame.askers() {
            for id in grid.touching(Disc::new(asker, RANGE), frame.groups) {
                answer.add_id(grid[id] as usize);
            }
        }
        answer
    });
    vec![packed, precise]
}

pub fn total() -> Entrant<Frame> {
    packed("packed", (), |grid, (), frame| {
        let mut answer = Answer::default();
        for &asker in frame.askers() {
            for _ in grid.touching(Disc::new(asker, RANGE), Groups::ALL) {
                answer.count += 1;
            }
        }
        answer
    })
}

pub fn listed_pairs() -> Entrant<Frame> {
    packed("packed", Vec::new(), |grid, pairs, _| {
        pairs.clear();
        grid.for_each_pair(Groups::ALL, Groups::ALL, |a, b| pairs.push((a as u32, b as u32)));
        super::hand_written::weigh_pairs(pairs)
    })
}

fn count_batch(name: &'static str, batch: Batch<u32>) -> Entrant<Frame> {
    packed(name, batch, |grid, counts, _| {
        grid.count_neighbours(Groups::ALL, Groups::ALL, RANGE, counts);
        super::hand_written::weigh(counts.iter().map(|&count| count as usize))
    })
}

pub fn counts() -> Vec<Entrant<Frame>> {
    let visited = packed("visited", Batch::new(), |grid, counts, _| {
        grid.map_neighbours(Groups::ALL, Groups::ALL, RANGE, counts, |_, neighbours| {
            neighbours.len()
        });
        super::hand_written::weigh(counts.iter().copied())
    });
    vec![count_batch("batch", Batch::new()), visited]
}

pub fn pairs() -> Vec<Entrant<Frame>> {
    let packed = packed("packed", (), |grid, (), _| {
        let mut answer = Answer::default();
        grid.for_each_pair(Groups::ALL, Groups::ALL, |a, b| answer.add_id(a ^ b));
        answer
    });
    let precise = precise(|grid, _| {
        let mut answer = Answer::default();
        grid.for_each_pair(Groups::ALL, Groups::ALL, |a, b| {
            answer.add_id((grid[a] ^ grid[b]) as usize)
        });
        answer
    });
    vec![packed, precise]
}

fn nearest_batch(name: &'static str, batch: Batch<Option<Hit<usize>>>) -> Entrant<Frame> {
    packed(name, batch, |grid, hits, frame| {
        grid.nearest_batch(frame.askers().iter().copied(), ENDLESS, frame.groups, hits);
        distances(hits.iter().flatten().copied())
    })
}

pub fn nearest() -> Vec<Entrant<Frame>> {
    vec![
        packed("packed", (), |grid, (), frame| {
            distances(
                frame
                    .askers()
                    .iter()
                    .filter_map(|&asker| grid.nearest(asker, ENDLESS, frame.groups)),
            )
        }),
        nearest_batch("batch", Batch::new()),
        precise(|grid, frame| {
            distances(
                frame
                    .askers()
                    .iter()
                    .filter_map(|&asker| grid.nearest(asker, ENDLESS, frame.groups)),
            )
        }),
    ]
}

fn k_nearest_batch(name: &'static str, batch: Batch<Vec<Hit<usize>>>) -> Entrant<Frame> {
    packed(name, batch, |grid, hits, frame| {
        grid.k_nearest_batch(frame.askers().iter().copied(), K, ENDLESS, Groups::ALL, hits);
        distances(hits.iter().flatten().copied())
    })
}

pub fn k_nearest() -> Vec<Entrant<Frame>> {
    let single = packed("packed", Vec::new(), |grid, hits, frame| {
        let mut answer = Answer::default();
        for &asker in frame.askers() {
            grid.k_nearest(asker, K, ENDLESS, Groups::ALL, hits);
            hits.iter().for_each(|hit| answer.add_distance(hit.distance));
        }
        answer
    });
    vec![single, k_nearest_batch("batch", Batch::new())]
}

fn ray_batch(name: &'static str, batch: Batch<Option<Hit<usize>>>) -> Entrant<Frame> {
    packed(name, batch, |grid, hits, frame| {
        grid.first_hit_batch(frame.rays.iter().copied(), Groups::ALL, hits);
        distances(hits.iter().flatten().copied())
    })
}

pub fn rays() -> Vec<Entrant<Frame>> {
    vec![
        packed("packed", (), |grid, (), frame| {
            distances(frame.rays.iter().filter_map(|&ray| grid.first_hit(ray, Groups::ALL)))
        }),
        ray_batch("batch", Batch::new()),
        precise(|grid, frame| {
            distances(frame.rays.iter().filter_map(|&ray| grid.first_hit(ray, Groups::ALL)))
        }),
    ]
}

pub fn stamps() -> Entrant<Frame> {
    entrant(
        "stamped",
        |frame: &Frame| RayGrid::new(frame.layout(), frame.bodies()[0].radius()).unwrap(),
        |shots, frame| {
            shots.clear();
            for &ray in &frame.rays {
                shots.put(ray, ()).unwrap();
            }
        },
        |shots, frame| {
            let mut answer = Answer::default();
            for &body in frame.bodies() {
                for hit in shots.hits(body) {
                    answer.add_distance(hit.distance);
                }
            }
            answer
        },
    )
    .ours()
}

/// Each batch on all threads, beside itself on one.
pub fn threads() -> [(&'static str, Vec<Entrant<Frame>>); 4] {
    let (all, one) = ("all threads", "one thread");
    [
        ("counts", vec![count_batch(all, Batch::parallel()), count_batch(one, Batch::new())]),
        ("nearest", vec![nearest_batch(all, Batch::parallel()), nearest_batch(one, Batch::new())]),
        (
            "8-nearest",
            vec![k_nearest_batch(all, Batch::parallel()), k_nearest_batch(one, Batch::new())],
        ),
        ("rays", vec![ray_batch(all, Batch::parallel()), ray_batch(one, Batch::new())]),
    ]
}
