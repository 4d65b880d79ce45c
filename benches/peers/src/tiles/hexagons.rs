//! Ranges of movement on hexagons against hexx's, and counting on hexagons against squares.

use super::agreement::{to_coord, to_hex};
use crate::common::random::Random;
use crate::race::{Answer, Entrant, Frames, Timed, Track, entrant};
use sectorgrid::{HexLayout, Search, prelude::*};
use std::rc::Rc;

const SIDE: u32 = 250;
const STEPS: u32 = 10;

#[derive(Clone)]
struct Frame {
    /// A tenth of them are mountains.
    mountains: Rc<Grid<bool, HexLayout>>,
    units: Vec<[f32; 2]>,
    random: Random,
}

impl Frames for Frame {
    fn step(&mut self) {
        let mut spots =
            std::iter::repeat_with(|| [(); 2].map(|()| self.random.between(0.0, 214.0)));
        let is_open = |&spot: &[f32; 2]| self.mountains.sector_at(spot) == Some(&false);
        self.units.fill_with(|| spots.find(is_open).unwrap());
    }

    fn population(&self) -> usize {
        self.mountains.layout().sector_count().max(self.units.len())
    }
}

pub fn race(track: &mut Track) {
    let (hexes, mut random) =
        (HexLayout::pointy([0.0; 2], 1.0, [SIDE; 2]).unwrap(), Random::new(6));
    let mountains = Rc::new(Grid::from_fn(hexes, |_| random.chance(0.1)));
    let frame = |units: usize| {
        let mut frame = Frame {
            mountains: mountains.clone(),
            units: vec![[0.0; 2]; units],
            random: Random::new(7),
        };
        frame.step();
        frame
    };
    track.race("100 ranges of movement", Timed::Queries, || frame(100), vec![search(), hexx()]);
    let counters = vec![
        recount("pointy hexagons", hexes).ours(),
        recount("on a cylinder", hexes.wrapping([true, false]).unwrap()).ours(),
        recount("squares", Layout::new([0.0; 2], [1.0; 2], [SIDE; 2]).unwrap()),
    ];
    track.race("recount on hexagons", Timed::Upkeep, || frame(100_000), counters);
}

fn for_each_unit(frame: &Frame, mut list: impl FnMut(Coord, &mut Answer)) -> Answer {
    let mut answer = Answer::default();
    frame
        .units
        .iter()
        .for_each(|&unit| list(frame.mountains.layout().coord_of(unit).unwrap(), &mut answer));
    answer
}

fn number(at: Coord) -> usize {
    (at.y * SIDE as i32 + at.x) as usize
}

fn search() -> Entrant<Frame> {
    let ask = |search: &mut Search, frame: &Frame| {
        for_each_unit(frame, |from, answer| {
            let sectors =
                search.outward(&*frame.mountains, [from], |&mountain| u8::from(!mountain));
            sectors
                .take_while(|&(_, far)| far <= STEPS as f32)
                .for_each(|(at, _)| answer.add_id(number(at)));
        })
    };
    entrant("Search", |_| Search::new(), |_, _| {}, ask).ours()
}

fn hexx() -> Entrant<Frame> {
    let ask = |(): &mut (), frame: &Frame| {
        let extra_cost =
            |hex| (frame.mountains.get(to_coord(hex, false)) == Some(&false)).then_some(0);
        for_each_unit(frame, |from, answer| {
            let field = hexx::algorithms::field_of_movement(to_hex(from, false), STEPS, extra_cost);
            field.into_iter().for_each(|hex| answer.add_id(number(to_coord(hex, false))));
        })
    };
    entrant("hexx", |_| (), |_, _| {}, ask)
}

fn recount(name: &'static str, layout: impl GridLayout + 'static) -> Entrant<Frame> {
    entrant(
        name,
        move |_| Grid::<CrowdSector, _>::new(layout),
        |crowd, frame: &Frame| _ = crowd.recount(frame.units.iter().copied()).unwrap(),
        |crowd, _| {
            let count = crowd.iter().map(|(_, sector)| u64::from(sector.count())).sum();
            Answer { count, ..Answer::default() }
        },
    )
}
