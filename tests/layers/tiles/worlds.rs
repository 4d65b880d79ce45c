//! A plain model of every layout, which knows only where the centres are.
use sectorgrid::prelude::*;
pub struct World {
    pub size: [i32; 2],
}
impl World {
    pub fn sides(&self, at: Coord) -> Vec<Coord> {
        at.neighbours4()
            .filter(|n| (0..self.size[0]).contains(&n.x) && (0..self.size[1]).contains(&n.y))
            .collect()
    }
}
