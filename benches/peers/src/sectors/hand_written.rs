//! What a competent programmer writes in an hour: reused buffers, casts instead of `floor`, half
//! the neighbours for pairs, and one branch a test. It checks nothing, and has no groups.

use super::{Frame, RANGE};
use crate::common::scenes::SECTOR;
use crate::race::{Answer, Entrant, entrant};
use sectorgrid::{Body, Ray2};

const NAME: &str = "hand-written";

/// Sums numbers so that it matters which place each is in.
pub fn weigh(numbers: impl Iterator<Item = usize>) -> Answer {
    let mut answer = Answer::default();
    for (place, number) in numbers.enumerate() {
        answer.count += number as u64;
        answer.ids += (place * number) as u64;
    }
    answer
}

#[inline(always)]
pub fn distance_squared(a: [f32; 2], b: [f32; 2]) -> f32 {
    (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])
}

/// A ray with its direction normalised once. It culls in `f32` and decides in `f64`, so that it
/// agrees with sectorgrid on grazing shots.
#[derive(Clone, Copy)]
pub struct Shot {
    pub origin: [f32; 2],
    pub direction: [f32; 2],
    pub length: f32,
    ray: Ray2,
}

impl Shot {
    #[inline(always)]
    pub fn new(ray: &Ray2) -> Self {
        Self { origin: ray.origin(), direction: ray.direction(), length: ray.length(), ray: *ray }
    }

    #[inline(always)]
    pub fn cast(&self, body: &Body) -> Option<f32> {
        let [x, y] = [0, 1].map(|i| body.position()[i] - self.origin[i]);
        let across = x * self.direction[1] - y * self.direction[0];
        let room = body.radius() * body.radius() - across * across;
        if room < -0.1 {
            return None;
        }
        let (along, half) = (x * self.direction[0] + y * self.direction[1], room.abs().sqrt());
        if room < 0.1 || (along + half).abs() < 0.1 || (along - half - self.length).abs() < 0.1 {
            return self.ray.cast(*body);
        }
        (along + half >= 0.0 && along - half <= self.length).then_some((along - half).max(0.0))
    }
}

struct Cells<T> {
    side: usize,
    cells: Vec<T>,
}

impl<T: Default + Clone> Cells<T> {
    fn new(frame: &Frame) -> Self {
        let side = frame.layout().columns() as usize;
        Self { side, cells: vec![T::default(); side * side] }
    }

    #[inline(always)]
    fn line(&self, value: f32) -> usize {
        ((value * (1.0 / SECTOR)) as i32).clamp(0, self.side as i32 - 1) as usize
    }

    #[inline(always)]
    fn index(&self, [x, y]: [f32; 2]) -> usize {
        self.line(y) * self.side + self.line(x)
    }

    #[inline(always)]
    fn around(&self, [x, y]: [f32; 2], range: f32, mut visit: impl FnMut(usize)) {
        let (left, right) = (self.line(x - range), self.line(x + range));
        for row in self.line(y - range)..self.line(y + range) + 1 {
            (row * self.side + left..row * self.side + right + 1).for_each(&mut visit);
        }
    }
}

type Buckets = Cells<Vec<(Body, u32)>>;

fn buckets(ask: impl Fn(&Buckets, &Frame) -> Answer + 'static) -> Entrant<Frame> {
    let refill = |grid: &mut Buckets, frame: &Frame| {
        grid.cells.iter_mut().for_each(Vec::clear);
        for (&body, id) in frame.bodies().iter().zip(0..) {
            let index = grid.index(body.position());
            grid.cells[index].push((body, id));
        }
    };
    entrant(NAME, Buckets::new, refill, move |grid, frame| ask(grid, frame))
}

pub fn recount() -> Entrant<Frame> {
    let count = |grid: &mut Cells<u32>, frame: &Frame| {
        grid.cells.fill(0);
        let (origin, size) = (frame.layout().origin(), frame.layout().sector_size());
        let (side, scale) = (grid.side as u32, size.map(f32::recip));
        for point in frame.points() {
            let [x, y] = [0, 1].map(|i| ((point[i] - origin[i]) * scale[i]) as i32 as u32);
            if x < side && y < side {
                grid.cells[(y * side + x) as usize] += 1;
            }
        }
    };
    entrant("plain loop", Cells::new, count, |grid, _| {
        weigh(grid.cells.iter().map(|&count| count as usize))
    })
}

/// Each sector has a `Vec` of members, and each member knows its sector and its place.
pub struct SwapRemove {
    grid: Cells<Vec<u32>>,
    members: Vec<([f32; 2], u32, u32)>,
}

pub fn moves() -> Entrant<Frame> {
    let make = |frame: &Frame| {
        let mut state = SwapRemove { grid: Cells::new(frame), members: Vec::new() };
        for (&point, id) in frame.points().iter().zip(0..) {
            let cell = state.grid.index(point);
            state.members.push((point, cell as u32, state.grid.cells[cell].len() as u32));
            state.grid.cells[cell].push(id);
        }
        state
    };
    let upkeep = |SwapRemove { grid, members }: &mut SwapRemove, frame: &Frame| {
        for (id, &point) in frame.points().iter().enumerate() {
            let (cell, (_, old, place)) = (grid.index(point), members[id]);
            members[id].0 = point;
            if cell != old as usize {
                grid.cells[old as usize].swap_remove(place as usize);
                if let Some(&moved) = grid.cells[old as usize].get(place as usize) {
                    members[moved as usize].2 = place;
                }
                members[id] = (point, cell as u32, grid.cells[cell].len() as u32);
                grid.cells[cell].push(id as u32);
            }
        }
    };
    entrant(NAME, make, upkeep, |SwapRemove { grid, members }, frame| {
        let mut answer = Answer::default();
        for &asker in frame.askers().iter().take(100) {
            let is_near =
                |id: &&u32| distance_squared(members[**id as usize].0, asker) <= RANGE * RANGE;
            grid.around(asker, RANGE, |cell| {
                answer.count += grid.cells[cell].iter().filter(is_near).count() as u64
            });
        }
        answer
    })
}

#[inline(always)]
fn each_neighbour(grid: &Buckets, asker: [f32; 2], mut visit: impl FnMut(u32)) {
    grid.around(asker, RANGE, |cell| {
        for &(body, id) in &grid.cells[cell] {
            if distance_squared(body.position(), asker) <= RANGE * RANGE {
                visit(id);
            }
        }
    });
}

pub fn neighbours() -> Entrant<Frame> {
    buckets(|grid, frame| {
        let mut answer = Answer::default();
        for &asker in frame.askers() {
            each_neighbour(grid, asker, |id| answer.add_id(id as usize));
        }
        answer
    })
}

pub fn counts() -> Entrant<Frame> {
    buckets(|grid, frame| {
        weigh(frame.askers().iter().map(|&asker| {
            let mut count = 0;
            each_neighbour(grid, asker, |_| count += 1);
            count - 1
        }))
    })
}

impl<T> Cells<Vec<T>> {
    /// Visits each member with the later ones of its cell, and with those of four cells beside it.
    #[inline(always)]
    fn each_with_later(&self, mut meet: impl FnMut(&T, &[T])) {
        for (index, cell) in self.cells.iter().enumerate() {
            let (x, y) = (index % self.side, index / self.side);
            for (place, member) in cell.iter().enumerate() {
                meet(member, &cell[place + 1..]);
            }
            for (x, y) in [(x + 1, y), (x.wrapping_sub(1), y + 1), (x, y + 1), (x + 1, y + 1)] {
                if x < self.side && y < self.side {
                    cell.iter().for_each(|member| meet(member, &self.cells[y * self.side + x]));
                }
            }
        }
    }
}

pub fn pairs() -> Entrant<Frame> {
    buckets(|grid, _| {
        let mut answer = Answer::default();
        grid.each_with_later(|(body, id), others| {
            for (other, other_id) in others {
                let reach = body.radius() + other.radius();
                if distance_squared(body.position(), other.position()) <= reach * reach {
                    answer.add_id((id ^ other_id) as usize);
                }
            }
        });
        answer
    })
}

pub fn weigh_pairs(pairs: &[(u32, u32)]) -> Answer {
    let ids = pairs.iter().map(|&(a, b)| u64::from(a ^ b)).sum();
    Answer { count: pairs.len() as u64, ids, distance: 0.0 }
}

/// It holds only ids and positions, and knows the one radius.
pub fn listed_pairs() -> Entrant<Frame> {
    type State = (Cells<Vec<(u32, [f32; 2])>>, Vec<(u32, u32)>);
    let refill = |(grid, _): &mut State, frame: &Frame| {
        grid.cells.iter_mut().for_each(Vec::clear);
        for (&position, id) in frame.points().iter().zip(0..) {
            let index = grid.index(position);
            grid.cells[index].push((id, position));
        }
    };
    entrant(
        NAME,
        |frame| (Cells::new(frame), Vec::new()),
        refill,
        |(grid, pairs), frame| {
            let reach = 2.0 * frame.bodies()[0].radius();
            pairs.clear();
            grid.each_with_later(|&(id, position), others| {
                for &(other, at) in others {
                    if distance_squared(position, at) <= reach * reach {
                        pairs.push((id, other));
                    }
                }
            });
            weigh_pairs(pairs)
        },
    )
}

/// Looks in a box that doubles until it holds the nearest.
pub fn nearest() -> Entrant<Frame> {
    buckets(|grid, frame| {
        let mut answer = Answer::default();
        for &asker in frame.askers() {
            let (mut range, mut best) = (SECTOR / 4.0, f32::INFINITY);
            while best > range * range {
                range *= 2.0;
                grid.around(asker, range, |cell| {
                    for (body, _) in &grid.cells[cell] {
                        best = best.min(distance_squared(body.position(), asker));
                    }
                });
            }
            answer.add_distance(best.sqrt());
        }
        answer
    })
}

/// Lists a body in every cell that it reaches, and walks the cells along the ray.
pub fn rays() -> Entrant<Frame> {
    // A rim of cells on every side holds the parts of bodies that stick out.
    let make = |frame: &Frame| {
        let side = frame.layout().columns() as usize + 2;
        Buckets { side, cells: vec![Vec::new(); side * side] }
    };
    let refill = |grid: &mut Buckets, frame: &Frame| {
        let mut cells = std::mem::take(&mut grid.cells);
        cells.iter_mut().for_each(Vec::clear);
        for &body in frame.bodies() {
            grid.around(body.position().map(|x| x + SECTOR), body.radius(), |cell| {
                cells[cell].push((body, 0))
            });
        }
        grid.cells = cells;
    };
    entrant(NAME, make, refill, |grid, frame| {
        let mut answer = Answer::default();
        for shot in frame.rays.iter().map(Shot::new) {
            let start = shot.origin.map(|x| x + SECTOR);
            let mut cell = start.map(|x| grid.line(x));
            let stride = shot.direction.map(|part| SECTOR / part.abs());
            let mut next = [0, 1].map(|i| {
                let edge = (cell[i] + usize::from(shot.direction[i] >= 0.0)) as f32 * SECTOR;
                (edge - start[i]).abs() / shot.direction[i].abs()
            });
            let mut best = f32::INFINITY;
            while cell[0] < grid.side && cell[1] < grid.side {
                for (body, _) in &grid.cells[cell[1] * grid.side + cell[0]] {
                    best = shot.cast(body).map_or(best, |distance| best.min(distance));
                }
                let axis = usize::from(next[1] < next[0]);
                if next[axis] > best.min(shot.length) {
                    break;
                }
                cell[axis] = cell[axis].wrapping_add_signed(if shot.direction[axis] >= 0.0 {
                    1
                } else {
                    -1
                });
                next[axis] += stride[axis];
            }
            if best.is_finite() {
                answer.add_distance(best);
            }
        }
        answer
    })
}

pub fn every_ray() -> Entrant<Frame> {
    let prepare = |shots: &mut Vec<Shot>, frame: &Frame| {
        shots.clear();
        shots.extend(frame.rays.iter().map(Shot::new));
    };
    entrant(
        "every ray, every body",
        |_| Vec::new(),
        prepare,
        |shots, frame| {
            let mut answer = Answer::default();
            for body in frame.bodies() {
                shots
                    .iter()
                    .filter_map(|shot| shot.cast(body))
                    .for_each(|distance| answer.add_distance(distance));
            }
            answer
        },
    )
}
