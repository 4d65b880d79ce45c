//! A user's own sector, against the shipped counter and against raw slices.

use crate::common::scenes::{Random, SECTOR};
use crate::race::{Answer, Entrant, Frames, Timed, Track, entrant};
use sectorgrid::prelude::*;

#[derive(Clone)]
struct Frame {
    layout: Layout,
    points: Vec<[f32; 2]>,
    random: Random,
}

impl Frames for Frame {
    fn step(&mut self) {
        let side = self.layout.bounds().size()[0];
        self.points.fill_with(|| [(); 2].map(|()| self.random.between(0.0, side)));
    }

    fn population(&self) -> usize {
        self.points.len().max(self.layout.sector_count())
    }
}

#[derive(Default)]
struct Mine {
    gold: u32,
    diggers: CrowdSector,
}

impl Sector for Mine {}

pub fn race(track: &mut Track, side: u32, bodies: usize) {
    let frame = |side: u32, bodies: usize| {
        let layout = Layout::new([0.0; 2], [SECTOR; 2], [side; 2]).unwrap();
        Frame { layout, points: vec![[0.0; 2]; bodies], random: Random::new(1) }
    };
    let counting = || frame((bodies / 4).isqrt() as u32, bodies);
    track.race("counting into your own sector", Timed::Upkeep, counting, counters());
    track.race("diffusion", Timed::Upkeep, || frame(side, 0), vec![neighbourhoods(), slices()]);
}

fn counters() -> Vec<Entrant<Frame>> {
    fn counter<S: Sector + 'static>(
        name: &'static str,
        count: impl Fn(&mut Grid<S>, &[[f32; 2]]) + 'static,
        read: fn(&S) -> u32,
    ) -> Entrant<Frame> {
        let weigh = move |grid: &mut Grid<S>, _: &Frame| Answer {
            ids: grid.as_slice().iter().zip(0..).map(|(own, at)| u64::from(read(own)) * at).sum(),
            ..Answer::default()
        };
        let make = |frame: &Frame| Grid::new(frame.layout);
        entrant(name, make, move |grid, frame| count(grid, &frame.points), weigh)
    }
    let accumulate = |mines: &mut Grid<Mine>, points: &[[f32; 2]]| {
        mines.clear();
        mines.accumulate(points.iter().map(|&at| (at, 1)), |mine, gold| mine.gold += gold).unwrap();
    };
    let field = |mines: &mut Grid<Mine>, points: &[[f32; 2]]| {
        mines.field_mut(|mine| &mut mine.diggers).recount(points.iter().copied()).unwrap();
    };
    let recount = |crowd: &mut Grid<CrowdSector>, points: &[[f32; 2]]| {
        crowd.recount(points.iter().copied()).unwrap();
    };
    let one_by_one = |mines: &mut Grid<Mine>, points: &[[f32; 2]]| {
        mines.clear();
        for &at in points {
            if let Some(mine) = mines.sector_at_mut(at) {
                mine.gold += 1;
            }
        }
    };
    vec![
        counter("accumulate", accumulate, |mine| mine.gold).ours(),
        counter("recount of a field", field, |mine| mine.diggers.count()).ours(),
        counter("recount", recount, CrowdSector::count),
        counter("a loop of sector_at_mut", one_by_one, |mine| mine.gold),
    ]
}

/// The source and the target. The source stays as it is, so that both entrants agree inside the
/// border.
fn grids(frame: &Frame) -> [Grid<f32>; 2] {
    let mut random = frame.random.clone();
    [Grid::from_fn(frame.layout, |_| random.fraction()), Grid::new(frame.layout)]
}

fn sum_inside([_, target]: &mut [Grid<f32>; 2], _: &Frame) -> Answer {
    let (mut answer, side) = (Answer::default(), target.layout().columns() as usize);
    let inside = target.rows().take(side - 1).skip(1).flat_map(|row| &row[1..side - 1]);
    inside.for_each(|&smell| answer.add_distance(smell));
    answer
}

fn neighbourhoods() -> Entrant<Frame> {
    let diffuse = |[source, target]: &mut [Grid<f32>; 2], _: &Frame| {
        let spread =
            source.map_neighbourhoods(&0.0, target, |[[_, s, _], [w, here, e], [_, n, _]]| {
                0.6 * here + 0.1 * (s + w + e + n)
            });
        spread.unwrap();
    };
    entrant("map_neighbourhoods", grids, diffuse, sum_inside).ours()
}

fn slices() -> Entrant<Frame> {
    let diffuse = |[source, target]: &mut [Grid<f32>; 2], frame: &Frame| {
        let side = frame.layout.columns() as usize;
        for y in 1..side - 1 {
            let row = |y: usize| &source.as_slice()[y * side..][..side];
            let (low, middle, high) = (row(y - 1), row(y), row(y + 1));
            let target = &mut target.as_mut_slice()[y * side..][..side];
            for x in 1..side - 1 {
                target[x] =
                    0.6 * middle[x] + 0.1 * (low[x] + middle[x - 1] + middle[x + 1] + high[x]);
            }
        }
    };
    entrant("raw slices, without the border", grids, diffuse, sum_inside)
}
