//! How a walker reads the counts.

use glam::Vec2;
use sectorgrid::prelude::*;

/// A sector with more others than this is crowded.
pub const LIMIT: u32 = 5;
/// How far a walker looks.
const SIGHT: f32 = 4.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Conduct {
    Walks,
    Turns,
    Waits,
}

/// Takes one step. Before a crowd, the impatient turn aside and the others queue.
pub fn walk(
    crowd: &Grid<CrowdSector>,
    walker: &mut Vec2,
    heading: Vec2,
    is_impatient: bool,
) -> Conduct {
    let ahead = *walker + SIGHT * heading;
    let look = crowd.look_ahead(*walker, ahead, LIMIT);
    if look.is_crowded
        && is_impatient
        && let Some(way) = crowd.less_crowded_way(*walker, ahead, LIMIT)
    {
        *walker += Vec2::from(way);
        Conduct::Turns
    } else if look.must_wait {
        // Waiting on `is_crowded` instead would freeze a sector that is overfull already.
        Conduct::Waits
    } else {
        *walker += heading;
        Conduct::Walks
    }
}
