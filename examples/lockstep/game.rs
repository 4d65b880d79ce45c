//! The game: two kings herd sheep into a pen, and drop slime on each other, while wolves
//! chase them through a fence. It knows nothing of networks.

use sectorgrid::{Error, movement::*, prelude::*};
use serde::{Deserialize, Serialize};

use crate::checksum::Checksum;

const SHEEP: usize = 300;
const WOLVES: usize = 40;
const TICK: f32 = 1.0 / 60.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub way: [i8; 2],
    pub drops_slime: bool,
}

#[derive(Serialize)]
pub struct Game {
    world: Physics<()>,
    slimes: HazardGrid<()>,
    pens: ZoneGrid<(), ProxyId>,
    kings: [ProxyId; 2],
    wolves: Crowd<()>,
    /// Whichever king is nearer.
    prey: GoalId,
    pub penned: u32,
}

impl Game {
    pub fn new() -> Result<Self, Error> {
        let layout = Layout::covering(Aabb2::around([0.0, 0.0], [30.0, 30.0]), 4.0)?;
        let (mut world, mut pens) = (Physics::default(), ZoneGrid::new(layout, 0.5)?);
        let king = |x| world.insert(Disc::new([0.0, 0.0], 2.0), Mover::new([x, 0.0], 50.0), ());
        let [left, right] = [-14.0, 14.0].map(king);
        for number in 0..SHEEP {
            let at = [number % 20, number / 20].map(|step| step as f32 * 1.1 - 9.0);
            world.insert(Disc::new([0.0, 0.0], 0.5), Mover::new(at, 1.0), ())?;
        }
        pens.insert(Zone::new(Aabb2::new([-30.0, 9.0], [30.0, 30.0])), ())?;
        let slimes = HazardGrid::new(layout, 2.0)?;

        let tiles = Layout::covering(layout.bounds(), 1.0)?;
        let is_open = |tile: Coord| tile.y != 18 || tile.x % 20 == 10;
        let mut wolves = Crowd::new(NavGrid::from_fn(tiles, 0.4, |tile| is_open(tile).into())?);
        let prey = wolves.insert_goal([[0.0, 0.0]])?;
        for _ in 0..WOLVES {
            let wolf = wolves.insert(Agent::new([0.0, -18.0], 0.4, 9.0), ())?;
            wolves.follow([wolf], prey)?;
        }
        Ok(Self { world, slimes, pens, kings: [left?, right?], wolves, prey, penned: 0 })
    }

    pub fn tick(&mut self, inputs: impl Iterator<Item = Input>) -> Result<(), Error> {
        self.slimes.tick();
        for (king, input) in self.kings.into_iter().zip(inputs) {
            let at = self.world.mover(king).expect("kings never die").position();
            let bites = self.wolves.touching(Disc::new(at, 2.0), Groups::ALL).count().min(1);
            let pace = 12.0 / (1 + bites + self.slimes.hits(Disc::new(at, 2.0)).count()) as f32;
            self.world.set_velocity(king, input.way.map(|part| f32::from(part) * pace))?;
            if input.drops_slime {
                self.slimes.add(Hazard::slime(Disc::new(at, 5.0), 40), ())?;
            }
        }
        self.world.step(TICK)?;
        let kings = self.kings.iter().filter_map(|&king| Some(self.world.mover(king)?.position()));
        self.wolves.move_goal(self.prey, kings)?;
        self.wolves.step(TICK)?;

        let everyone =
            self.world.iter().map(|(id, mover, ())| (id, Body::new(mover.position(), 0.5)));
        self.pens.update(everyone)?;
        for (_, sheep) in self.pens.entered().iter().filter(|(_, id)| !self.kings.contains(id)) {
            self.world.remove(*sheep);
            self.penned += 1;
        }
        Ok(())
    }

    /// A save holds all that decides the game's future, so its hash makes a good checksum.
    pub fn checksum(&self) -> u64 {
        Checksum::of(&postcard::to_stdvec(self).expect("a game can always be saved"))
    }

    /// Field by field, because a derived `Clone` would not reuse the layers' buffers.
    pub fn copy_from(&mut self, other: &Self) {
        self.world.clone_from(&other.world);
        self.slimes.clone_from(&other.slimes);
        self.pens.clone_from(&other.pens);
        self.wolves.clone_from(&other.wolves);
        (self.kings, self.prey, self.penned) = (other.kings, other.prey, other.penned);
    }
}
