//! Draws the skirmish.

use sectorgrid::prelude::*;

use crate::common::canvas::{Canvas, Colour};
use crate::common::crowd_picture::{CrowdPicture, TEAMS, TEXT};
use crate::skirmish::{BLUE, RED, Skirmish};

/// An arrow takes this many steps to fly.
const FLIGHT_STEPS: u32 = 12;
const KEEP: Colour = Colour::hex(0x4d7196);

pub fn draw(skirmish: &Skirmish) -> Canvas {
    let Skirmish { crowd, armies, keep, .. } = skirmish;
    let lead = |at: Coord| Some(TEAMS[usize::from(armies[at].leader()?)][0].with_opacity(0.1));
    let picture = CrowdPicture::new(crowd.map(), crowd.map().layout().bounds(), 912);
    let mut frame = picture.draw(crowd, (armies.layout(), lead), |unit| unit.army.into());
    if skirmish.keep_health > 0 {
        let inside = Aabb2::around(keep.centre(), keep.size().map(|side| 0.5 * side - 0.5));
        frame.rectangle(inside.min(), inside.max(), KEEP);
    }
    let place = |id| Some(glam::Vec2::from(crowd.body(id)?.position()));
    for (archer, nth) in skirmish.in_range(&skirmish.archers).zip(0..) {
        let Some((from, to)) = place(archer).zip(place(skirmish.ogre)) else { continue };
        let flown = ((skirmish.steps + 5 * nth) % FLIGHT_STEPS) as f32 / FLIGHT_STEPS as f32;
        let [tail, head] = [0.1, 0.2].map(|ahead| from.lerp(to, ahead + 0.65 * flown));
        frame.line(tail, head, 1.5, TEXT);
    }
    let [red, blue] = [RED, BLUE].map(|army| format!("■ {:<5}", skirmish.survivors(army)));
    let legend = "a sector has the colour of the army that leads in it";
    frame.caption(0, &[(&red, TEAMS[0][0]), (&blue, TEAMS[1][0]), (legend, TEXT)]);
    frame
}
