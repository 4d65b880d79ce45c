//! A small strategy game, in which the visitor commands the blue army. One `Crowd` moves every
//! unit, and answers the queries that select and aim.

mod combat;
mod drawing;
mod orders;
mod terrain;
mod unit;
mod world;

use sectorgrid::{Error, movement::*, prelude::*};

use super::{Entry, Range, Scene, Setup, Started, Table};
use crate::common::canvas::Canvas;
use crate::common::failure::Failure;
use crate::legend::Key;
use crate::sim::Army;
use crate::tools::{Command, Gesture, Tool};
use unit::{FLYER, SOLDIER, TANK, Unit};
use world::World;

pub const ENTRY: Entry = Entry {
    name: "army",
    about: "You command blue: take the red fort. Enemies block each other, tanks are too wide for \
            the footbridges, and a gate opens only to its owner.",
    overlays: &["routes", "none"],
    tools: &[
        Tool::Select,
        Tool::Send,
        Tool::AttackMove,
        Tool::Patrol,
        Tool::Build,
        Tool::Gate,
        Tool::Demolish,
    ],
    has_algorithm: false,
    sector_size: None,
    population: Some(Range::whole(10, 600, 20_000)),
    ticks_a_second: 60,
    start,
};

struct Game {
    world: World,
    /// The command that chose it.
    formation: Command,
}

fn start(setup: &Setup) -> Started {
    Ok(Box::new(Game { world: World::new(setup.population)?, formation: Command::Loose }))
}

impl Game {
    fn count(&self, army: Army, test: impl Fn(AgentId, &Unit) -> bool) -> usize {
        self.world.crowd.iter().filter(|&(id, _, unit)| unit.army == army && test(id, unit)).count()
    }
}

impl Scene for Game {
    fn bounds(&self) -> Aabb2 {
        self.world.tiles.layout().bounds()
    }

    fn population(&self) -> usize {
        self.world.crowd.len()
    }

    fn tick(&mut self) -> Result<(), Error> {
        let World { tiles, crowd, combat, .. } = &mut self.world;
        combat.tick(crowd, tiles)?;
        crowd.step(1.0 / ENTRY.ticks_a_second as f32)
    }

    fn apply(&mut self, gesture: &Gesture) -> Result<(), Failure> {
        match gesture.tool {
            Tool::Select => orders::select(&mut self.world.crowd, gesture),
            Tool::Build | Tool::Gate => self.world.build(gesture)?,
            Tool::Demolish => self.world.demolish(gesture)?,
            _ => orders::send(&mut self.world.crowd, gesture, self.formation)?,
        }
        Ok(())
    }

    fn commands(&self) -> Vec<(Command, Option<bool>)> {
        let formations = [Command::Loose, Command::Line, Command::Column];
        let formations = formations.map(|command| (command, Some(command == self.formation)));
        [(Command::Stop, None), (Command::Hold, None)].into_iter().chain(formations).collect()
    }

    fn command(&mut self, command: Command) -> Result<(), Failure> {
        match command {
            Command::Stop => orders::stop(&mut self.world.crowd)?,
            Command::Hold => orders::hold(&mut self.world.crowd)?,
            Command::Loose | Command::Line | Command::Column => self.formation = command,
        }
        Ok(())
    }

    fn preview(&self, canvas: &mut Canvas, gesture: &Gesture) {
        drawing::preview(canvas, &self.world, gesture);
    }

    fn outcome(&self) -> Option<String> {
        match Army::BOTH.map(|army| self.count(army, |_, _| true)) {
            [_, 0] => Some("Red won: your army has fallen.".into()),
            [0, blue] => Some(format!("You won, with {blue} left.")),
            _ => None,
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, overlay: &str) {
        drawing::draw(canvas, &self.world, overlay == "routes");
    }

    fn legend(&self, overlay: &str) -> Vec<Key> {
        drawing::legend(overlay)
    }

    fn tables(&self) -> Vec<Table> {
        let crowd = &self.world.crowd;
        let counts = [
            ("soldiers", self.count(Army::Blue, |_, unit| *unit.kind == SOLDIER)),
            ("tanks", self.count(Army::Blue, |_, unit| *unit.kind == TANK)),
            ("flyers", self.count(Army::Blue, |_, unit| *unit.kind == FLYER)),
            ("selected", self.count(Army::Blue, |_, unit| unit.is_selected)),
            (
                "on the move",
                self.count(Army::Blue, |id, _| crowd.status(id) == Some(Status::Moving)),
            ),
            ("holding", self.count(Army::Blue, |id, _| crowd.status(id) == Some(Status::Holding))),
            ("firing", self.count(Army::Blue, |_, unit| unit.aim.is_some())),
            ("stopped short", self.count(Army::Blue, |id, _| crowd.stopped_short(id))),
            ("buildings", self.world.buildings.len()),
            ("enemies", self.count(Army::Red, |_, _| true)),
        ];
        vec![
            Table::of_counts("Your army", &counts),
            Table::of_layer("Crowd", crowd.stats(), &ENTRY),
        ]
    }
}
