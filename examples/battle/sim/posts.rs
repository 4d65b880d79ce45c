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
        self.posts.add(Zone::new(Disc::new(centre, Post::RADIUS)), Post { holder, control })
    }

    pub fn posts_held(&self, army: Army) -> usize {
        self.posts.iter().filter(|(_, _, post)| post.holder == Some(army)).count()
    }

    pub(super) fn contest_posts(&mut self) -> Result<(), Error> {
        self.posts.update(self.units.iter().map(|unit| ((unit.army, unit.number), unit.body())))?;
        // A payload cannot be written to while the visitors are being read.
        let visits = self.posts.inside().chunk_by(|a, b| a.0 == b.0);
        self.post_leads.clear();
        self.post_leads.extend(
            visits.map(|all| (all[0].0, all.iter().map(|&(_, (army, _))| pull(army)).sum())),
        );
        for &(id, lead) in &self.post_leads {
            let post = &mut self.posts[id];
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
