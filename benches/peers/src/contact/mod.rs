//! Contacts against parry's, and `Physics` against rapier2d.

mod agreement;
mod crush;
mod plain;
mod worlds;

use crate::race::Track;

/// The scenes have sizes of their own, so this runs once whatever `--bodies` says.
pub fn race(track: &mut Track) {
    if !track.is_timed {
        agreement::check(track);
    }
    crush::race(track);
}
