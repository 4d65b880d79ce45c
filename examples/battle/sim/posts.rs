//! Capture points, in a `ZoneGrid`. Armies march on those that they do not hold.

use glam::Vec2;
use sectorgrid::{Error, prelude::*};
use serde::{Deserialize, Serialize};

use super::{Army, Battle};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Post {
    pub holder: Option<Army>,
    /// From `-FULL`, where blue takes it, to `FULL`, where red does.
    pub control: i32,
}

impl Post {
    pub const RADIUS: f32 = 5.0;
    pub const FULL: i32 = 60;
    /// Control shifts by an army's lead in units each tick, up to this.
    const FASTEST: i32 = 6;
}

impl Battle {
    pub fn add_post(&mut self, centre: Vec2, holder: Option<Army>) -> Result<ZoneId, Error> {
        let control = holder.map_or(0, |army| pull(army) * Post::FULL);
        self.posts.insert(Zone::new(Disc::new(centre, Post::RADIUS)), Post { holder, control })
    }

    pub fn posts_held(&self, army: Army) -> usize {
        self.posts.iter().filter(|(_, _, post)| post.holder == Some(army)).count()
    }

    pub(super) fn contest_posts(&mut self) -> Result<(), Error> {
        self.posts.update(self.units.iter().map(|unit| ((unit.army, unit.number), unit.body())))?;
        for (_, post, visitors) in self.posts.iter_mut_with_inside() {
            let lead: i32 = visitors.iter().map(|&(_, (army, _))| pull(army)).sum();
            let shift = lead.clamp(-Post::FASTEST, Post::FASTEST);
            post.control = (post.control + shift).clamp(-Post::FULL, Post::FULL);
            for army in Army::BOTH {
                if post.control == pull(army) * Post::FULL && post.holder != Some(army) {
                    post.holder = Some(army);
                    self.captures[army as usize] += 1;
                }
            }
        }
        Ok(())
    }
}

fn pull(army: Army) -> i32 {
    if army == Army::Red { 1 } else { -1 }
}
