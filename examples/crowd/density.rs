//! Counts the people of a recording who are in an area, frame by frame.

use std::path::Path;

use glam::Vec2;
use sectorgrid::prelude::*;

use crate::common::failure::Failure;
use crate::common::program::{self, Output};
use crate::common::recording::Recording;
use crate::common::text::Text;
use crate::flags::Flags;
use crate::heat_map::HeatMap;

pub fn measure(path: &Path, area: Aabb2, flags: &Flags, out: &mut Output) -> Result<(), Failure> {
    let mut recording =
        Recording::from_text(&Text::read(path)?, flags.columns.as_ref(), flags.unit)?;
    if let Some(doubt) = recording.doubt.take() {
        program::tell("warning", doubt);
    }
    let mut heat_map = match &flags.gif {
        Some(gif) => Some(HeatMap::create(gif, &recording, area)?),
        None => None,
    };

    // The area is one sector. Positions are taken from its corner, since in f32 the corner plus the
    // size can miss the far edge, and count someone who stands exactly on it.
    let (corner, size) = (Vec2::from(area.min()), area.size());
    let mut crowd = Grid::<CrowdSector>::new(Layout::new([0.0, 0.0], size, [1, 1])?);
    let square_metres = f64::from(size[0]) * f64::from(size[1]);

    for (frame, people) in recording.frames() {
        crowd.recount(people.iter().map(|person| Vec2::from(person.position) - corner))?;
        let density = f64::from(crowd[[0, 0]].count()) / square_metres;
        writeln!(out, "{frame} {density:.3}")?;

        if let Some(heat_map) = &mut heat_map {
            heat_map.add(frame, people, density)?;
        }
    }
    heat_map.map_or(Ok(()), HeatMap::finish)
}
