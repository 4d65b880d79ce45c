//! Judging the generated scenes, and filming one.

use std::path::Path;

use glam::Vec2;
use sectorgrid::prelude::*;

use crate::common::animation::Animation;
use crate::common::crowd_picture::{CrowdPicture, TEXT};
use crate::common::failure::Failure;
use crate::common::program::Output;
use crate::common::scenes::crowds::generated::{Kind, Scene};

/// In the scene's seconds. A film runs four times as fast.
const FRAME_TIME: f32 = 0.2;

/// The colour of those who are in no squad.
const BYSTANDERS: usize = 3;

pub fn parse_kind(name: &str) -> Result<Kind, String> {
    let known = Kind::ALL.into_iter().find(|kind| kind.name() == name);
    known.ok_or_else(|| format!("choose from {}", Kind::ALL.map(Kind::name).join(", ")))
}

/// Names the seeds that fail.
pub fn judge(kind: Kind, first: u64, count: u64, out: &mut Output) -> Result<(), Failure> {
    let mut failures = 0;
    for seed in first..first.saturating_add(count) {
        let faults = kind.scene(seed).judge(|_| {});
        if !faults.is_empty() {
            failures += 1;
            writeln!(out, "seed {seed}: {faults:?}")?;
        }
    }
    writeln!(out, "{failures} of {count} failed")
}

pub fn film(kind: Kind, seed: u64, path: &Path) -> Result<(), Failure> {
    let scene = kind.scene(seed);
    let map = scene.crowd.map();
    // A maze takes only a corner of its map.
    let floor = map.grid().iter().filter(|&(_, &cost)| cost != 0);
    let corner =
        floor.fold(Vec2::ZERO, |far, (at, _)| far.max(map.layout().sector_bounds(at).max().into()));
    let view = Aabb2::new(Vec2::ZERO, corner);
    let draw = |Scene { crowd, time, .. }: &Scene| {
        let dear = |at: Coord| (crowd.map().grid()[at] > 1).then_some(TEXT.with_opacity(0.15));
        let team = |squad: &Option<usize>| squad.map_or(BYSTANDERS, |squad| squad % BYSTANDERS);
        let mut frame = CrowdPicture::new(crowd.map(), view, 768).draw(
            crowd,
            (crowd.map().layout(), dear),
            team,
        );
        frame.caption(0, &[(&format!("{} {seed}  {time:5.1} s", kind.name()), TEXT)]);
        frame
    };
    let (mut film, mut due, mut outcome) =
        (Animation::create(path, &draw(&scene), 20.0)?, 0.0, Ok(()));
    scene.judge(|scene| {
        if scene.time >= due && outcome.is_ok() {
            (due, outcome) = (due + FRAME_TIME, film.add(&draw(scene)));
        }
    });
    outcome.and_then(|()| film.finish())
}
