//! One number for the state of a battle, to compare runs and machines.

use sectorgrid::Area;

use super::{Battle, Ordnance};
use crate::common::checksum::Checksum;

impl Battle {
    pub fn checksum(&self) -> u64 {
        let mut sum = Checksum::EMPTY;
        for wide in [self.ticks, self.random.state()] {
            sum.add([wide as u32, (wide >> 32) as u32]);
        }
        sum.add([self.units.len(), self.vips.len(), self.hazards.len()].map(|len| len as u32));
        sum.add(self.casualties.into_iter().flatten().chain(self.vips_lost).chain(self.captures));
        for (_, _, post) in self.posts.iter() {
            sum.add([post.holder.map_or(0, |army| 1 + army as u32), post.control as u32]);
        }
        for (_, viewer) in self.fog.iter() {
            sum.add_point(viewer.position());
        }
        self.troops.velocities().for_each(|(_, velocity)| sum.add_point(velocity));
        for unit in &self.units {
            sum.add_point(unit.position);
            sum.add([
                unit.number,
                unit.army as u32,
                unit.health,
                unit.reload,
                unit.is_guard.into(),
            ]);
        }
        for (_, body, vip) in self.vips.iter() {
            sum.add_point(body.position());
            sum.add([vip.army as u32, vip.health]);
        }
        for (_, hazard, ordnance) in self.hazards.iter() {
            let kind = match *ordnance {
                Ordnance::Bomb => 0,
                Ordnance::Slime(army) => 1 + army as u32,
            };
            sum.add_point(hazard.area().centre());
            sum.add([kind, hazard.fuse(), hazard.active_ticks()]);
        }
        sum.0
    }
}
