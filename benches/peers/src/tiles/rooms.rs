//! Keeping the rooms true while one wall is built in each frame, anywhere but in a door.

use crate::common::random::Random;
use crate::race::{Answer, Frames, Timed, Track, entrant};
use crate::strategy::open_spot;
use sectorgrid::{Components, prelude::*};

#[derive(Clone)]
struct Frame {
    walls: Grid<bool>,
    built: Coord,
    random: Random,
}

impl Frames for Frame {
    fn step(&mut self) {
        let (walls, layout) = (&self.walls, self.walls.layout());
        let mut spots = std::iter::repeat_with(|| open_spot(walls, &mut self.random));
        let has_room = |&at: &Coord| walls.neighbours(at).filter(|&(_, &wall)| !wall).count() > 2;
        self.built = spots.find_map(|spot| layout.coord_of(spot).filter(has_room)).unwrap();
        self.walls[self.built] = true;
    }

    /// So few that the race is a long one, since each update is so short.
    fn population(&self) -> usize {
        1
    }
}

pub fn race(track: &mut Track, walls: &Grid<bool>) {
    let frame = || Frame { walls: walls.clone(), built: Coord::default(), random: Random::new(5) };
    let label = |frame: &Frame| Components::new(&frame.walls, |&wall| !wall);
    let count = |rooms: &mut Components, _: &Frame| Answer {
        count: rooms.len() as u64,
        ..Answer::default()
    };
    let update = |rooms: &mut Components, frame: &Frame| {
        rooms.update(&frame.walls, [frame.built], |&wall| !wall).unwrap();
    };
    let entrants = vec![
        entrant("Components::update", label, update, count).ours(),
        entrant("Components::new", label, move |rooms, frame| *rooms = label(frame), count),
    ];
    track.race("rooms after one wall", Timed::Upkeep, frame, entrants);
}
