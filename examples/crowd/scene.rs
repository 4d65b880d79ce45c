//! A `Crowd` plays a scene, and `CrowdSector`s count it as it goes.

use std::path::Path;

use sectorgrid::{Error, movement::*, prelude::*};

use crate::common::animation::Animation;
use crate::common::canvas::Colour;
use crate::common::crowd_picture::{CrowdPicture, TEXT};
use crate::common::failure::Failure;
use crate::common::program::Output;
use crate::common::scenes::crowds::stages::{self, Gait, Stage, Task};

const STEPS_A_SECOND: u32 = 20;
const HEAT: Colour = Colour::hex(0xffd23c);

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Scene {
    /// 300 queue for a door
    Door,
    /// 100 and 100 swap rooms through a corridor
    Swap,
    /// 100 on a circle go to its other side
    Circle,
    /// 600 settle round a goal
    Gather,
    /// Two streams of 180 cross
    Cross,
}

impl Scene {
    /// Its stage, the part of that to film, and how many seconds it takes.
    fn set(self) -> (Stage, Aabb2, u32) {
        let gait = Gait::UNITS;
        match self {
            Self::Door => {
                (stages::door(gait, 300, 3, 30), Aabb2::new([5.0, 1.0], [61.0, 29.0]), 40)
            }
            Self::Swap => {
                (stages::swap(gait, 100, 4, 10), Aabb2::new([7.0, 6.0], [85.0, 35.0]), 52)
            }
            Self::Circle => (stages::circle(gait, 100), Aabb2::new([2.0; 2], [50.0; 2]), 25),
            Self::Gather => {
                (stages::gather(gait, 600, 36.0), Aabb2::new([90.0, 63.0], [158.0, 98.0]), 24)
            }
            Self::Cross => (stages::cross(gait, 180), Aabb2::new([8.0; 2], [80.0; 2]), 24),
        }
    }
}

/// Each agent's payload is the number of its squad.
fn deploy(stage: &Stage) -> Result<Crowd<usize>, Error> {
    let map = NavGrid::from_fn(stage.walls.layout(), 0.5, |tile| u8::from(!stage.walls[tile]))?;
    let mut crowd = Crowd::new(map);
    for (number, squad) in stage.squads.iter().enumerate() {
        let agents = squad.places.iter().map(|&at| Agent::new(at, squad.radius, stage.gait.speed));
        let ids = agents.map(|agent| crowd.insert(agent, number)).collect::<Result<Vec<_>, _>>()?;
        match squad.task {
            Task::Go(goal) => crowd.send(ids, goal)?,
            Task::Steer(velocity) => crowd.steer_each(ids.into_iter().map(|id| (id, velocity)))?,
            Task::Hold => ids.into_iter().try_for_each(|id| crowd.hold(id))?,
            Task::Stand => {}
        }
    }
    Ok(crowd)
}

pub fn play(scene: Scene, gif: Option<&Path>, out: &mut Output) -> Result<(), Failure> {
    let (stage, view, seconds) = scene.set();
    let mut crowd = deploy(&stage)?;
    let mut counts =
        Grid::<CrowdSector>::new(Layout::covering(stage.walls.layout().bounds(), 3.0)?);
    let (picture, mut film, mut arrived) = (CrowdPicture::new(crowd.map(), view, 900), None, 0);
    // Each of the circle is a squad of its own, so they are coloured by quarters.
    let team = |&squad: &usize| squad / stage.squads.len().div_ceil(4);

    writeln!(out, "second  on the move  arrived  in the fullest sector")?;
    for step in 0..=seconds * STEPS_A_SECOND {
        counts.recount(crowd.positions().map(|(_, position)| position))?;
        let fullest = counts.iter().map(|(_, sector)| sector.count()).max().unwrap_or(0);
        let (second, moving) = (step / STEPS_A_SECOND, crowd.len() - arrived);
        if step.is_multiple_of(4 * STEPS_A_SECOND) {
            writeln!(out, "{second:>6}{moving:>13}{arrived:>9}{fullest:>23}")?;
        }
        if let Some(path) = gif.filter(|_| step.is_multiple_of(2)) {
            let heat = |at| {
                Some(counts[at].count().checked_sub(9)? / 2 + 1)
                    .map(|over| HEAT.with_opacity(0.07 * over.min(6) as f32))
            };
            let mut frame = picture.draw(&crowd, (counts.layout(), heat), team);
            let figures = format!("{second:>2} s  {moving:>3} on the move  {arrived:>3} arrived  ");
            frame.caption(0, &[(&figures, TEXT), ("■", HEAT), (" crowded sector", TEXT)]);
            match &mut film {
                None => film.insert(Animation::create(path, &frame, 20.0)?),
                Some(film) => film,
            }
            .add(&frame)?;
        }
        crowd.step(1.0 / STEPS_A_SECOND as f32)?;
        arrived += crowd.arrived().len();
    }
    film.map_or(Ok(()), Animation::finish)
}
