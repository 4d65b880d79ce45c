//! The scenes that judge a `Crowd`: a door, a swap through a passage, and a circle.

use sectorgrid::{Error, movement::*, prelude::*};

use super::{Entry, Range, Scene, Started, Table, losses, routes};
use crate::common::canvas::{Canvas, Colour};
use crate::common::crowd_picture::{self, GROUND, SHADOW, TEAMS, TEXT, WALL};
use crate::common::scenes::crowds::stages::{self, Gait, Stage};
use crate::common::scenes::crowds::{Ours, Walkers};
use crate::legend::Key;
use crate::tools::Tool;
use crate::weapons::Weapons;

const GAIT: Gait = Gait::UNITS;
const ROUTE: Colour = TEXT.with_opacity(0.4);

pub const DOOR: Entry = Entry {
    name: "door",
    about: "A crowd queues at a door three tiles wide, and settles round its goal.",
    overlays: &["none", "routes"],
    tools: &[Tool::Attack],
    has_algorithm: false,
    sector_size: None,
    population: Some(Range::whole(1, 300, 3000)),
    ticks_a_second: 40,
    start: |setup| {
        let side = (setup.population.isqrt() as u32 + 13).max(30);
        start(stages::door(GAIT, setup.population, 3, side))
    },
};

pub const SWAP: Entry = Entry {
    name: "swap",
    about: "Two squads swap rooms through one passage.",
    population: Some(Range::whole(2, 200, 800)),
    start: |setup| {
        let mut stage = stages::swap(GAIT, setup.population.div_ceil(2), 4, 10);
        stage.squads[1].places.truncate(setup.population / 2);
        start(stage)
    },
    ..DOOR
};

pub const CIRCLE: Entry = Entry {
    name: "circle",
    about: "Everyone on a circle makes for the point opposite.",
    population: Some(Range::whole(2, 100, 1000)),
    start: |setup| start(stages::circle(GAIT, setup.population)),
    ..DOOR
};

struct Trial {
    stage: Stage,
    /// Each payload is the number of a squad.
    crowd: Crowd<usize>,
    walls: Vec<Aabb2>,
    steps: u32,
}

fn start(stage: Stage) -> Started {
    let (crowd, tiles) = (Ours::start(&stage).crowd, stage.walls.layout());
    let walls = tiles.coords().filter(|&at| stage.walls[at]).map(|at| tiles.sector_bounds(at));
    Ok(Box::new(Trial { walls: walls.collect(), stage, crowd, steps: 0 }))
}

impl Trial {
    fn arrived(&self) -> usize {
        self.crowd
            .positions()
            .filter(|&(id, _)| self.crowd.status(id) == Some(Status::Arrived))
            .count()
    }

    /// Each agent of the circle is a squad of its own, so neighbours share a colour.
    fn team_of(&self, squad: usize) -> usize {
        squad / self.stage.squads.len().div_ceil(TEAMS.len())
    }
}

impl Scene for Trial {
    fn bounds(&self) -> Aabb2 {
        self.stage.walls.layout().bounds()
    }

    fn population(&self) -> usize {
        self.crowd.len()
    }

    fn suffer(&mut self, weapons: &Weapons) -> usize {
        losses(self, |Self { crowd, .. }| {
            let struck =
                crowd.iter().filter(|(_, agent, _)| weapons.strike(agent.body()).is_some());
            for id in Vec::from_iter(struck.map(|(id, ..)| id)) {
                crowd.remove(id);
            }
        })
    }

    fn tick(&mut self) -> Result<(), Error> {
        self.steps += 1;
        self.crowd.step(GAIT.time_step)
    }

    fn outcome(&self) -> Option<String> {
        let (count, seconds) = (self.crowd.len(), self.steps as f32 * GAIT.time_step);
        match self.arrived() {
            _ if count == 0 => Some("Nobody is left.".into()),
            arrived if arrived < count => None,
            _ => Some(format!("Everyone arrived, in {seconds:.0} s of game time.")),
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, overlay: &str) {
        canvas.rectangle(self.bounds().min(), self.bounds().max(), GROUND);
        crowd_picture::draw_walls(canvas, &self.walls, WALL);
        if overlay == "routes" {
            routes::draw(canvas, &self.crowd, |_| Some(ROUTE));
        }
        crowd_picture::draw_agents(canvas, &self.crowd, |&squad| {
            Some((TEAMS[self.team_of(squad)], SHADOW))
        });
    }

    fn legend(&self, overlay: &str) -> Vec<Key> {
        let teams = &TEAMS[..=self.team_of(self.stage.squads.len() - 1)];
        let names = [
            ["red on the move", "red has arrived"],
            ["blue on the move", "blue has arrived"],
            ["green on the move", "green has arrived"],
            ["yellow on the move", "yellow has arrived"],
        ];
        let colours = teams.as_flattened().iter().zip(names.as_flattened());
        let mut keys: Vec<_> = colours.map(|(&colour, text)| Key::disc(colour, text)).collect();
        keys.extend([Key::disc(SHADOW, "the way it faces"), Key::area(GROUND, "ground")]);
        if !self.walls.is_empty() {
            keys.push(Key::area(WALL, "wall"));
        }
        if overlay == "routes" {
            keys.push(Key::line(ROUTE, "route"));
        }
        keys
    }

    fn tables(&self) -> Vec<Table> {
        let arrived = self.arrived();
        vec![
            Table::of_counts(
                "Orders",
                &[("on the move", self.crowd.len() - arrived), ("arrived", arrived)],
            ),
            Table::of_layer("Crowd", self.crowd.stats(), &DOOR),
        ]
    }
}
