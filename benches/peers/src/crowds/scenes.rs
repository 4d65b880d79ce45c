//! The scenes at full size, and the marks that `Crowd` must reach in them.

use super::dodgy::Dodgy;
use crate::common::scenes::crowds::stages::{self, Gait};
use crate::common::scenes::crowds::watch::{Faults, MAX_JITTER};
use crate::common::scenes::crowds::{Ours, Walkers, trials};
use crate::race::Track;
use sectorgrid::prelude::*;

/// The deepest overlap over the smaller radius: ever, and at rest.
const MAX_OVERLAP: f32 = 0.6;
const MAX_RESTING_OVERLAP: f32 = 0.2;

#[derive(Clone, Copy)]
enum Scene {
    Circle,
    /// With its width, the least flow and the longest pause.
    Door(u32, f32, f32),
    /// With the size of a squad, the width and length of the passage, and the longest time.
    Swap(usize, u32, u32, f32),
    Cross,
    /// With the distance, and the longest time.
    Gather(f32, f32),
    Tank,
    Line,
    Parked,
    /// With the seed.
    Squads(u64),
    /// With the density and the recorded speed.
    Corridor(f32, f32),
    /// With the number of people, the width and the recorded flow.
    Exit(usize, u32, f32),
}

const DOORS: [Scene; 4] = [
    Scene::Door(1, 2.3, 2.0),
    Scene::Door(3, 10.0, 1.0),
    Scene::Swap(300, 4, 30, 140.0),
    Scene::Swap(50, 1, 1, 75.0),
];

struct Outcome {
    figures: String,
    reaches_mark: bool,
    faults: Faults,
}

fn seconds(time: f32) -> String {
    if time.is_finite() { format!("{time:.0} s") } else { "never".into() }
}

impl Scene {
    fn title(self) -> String {
        match self {
            Self::Circle => "circle of 250".into(),
            Self::Door(wide, ..) => format!("door {wide} wide: a second, pause"),
            Self::Swap(count, wide, ..) => format!("swap of {count} and {count}, {wide} wide"),
            Self::Cross => "cross: time over free, drift".into(),
            Self::Gather(away, _) => format!("gather from {away}: at rest, radius"),
            Self::Tank => "tank: time over free".into(),
            Self::Line => "line that holds: moved, passed".into(),
            Self::Parked => "door behind a parked squad".into(),
            Self::Squads(seed) => format!("40 squads, seed {seed}: on time, all"),
            Self::Corridor(density, speed) => format!("people at {density} to a m², {speed} m/s"),
            Self::Exit(_, wide, flow) => format!("people at a door {wide} wide, {flow} a second"),
        }
    }

    fn play<W: Walkers>(self, gait: Gait, walls: &Grid<bool>) -> Outcome {
        // The marks are for the usual radius. Wider agents pass in proportion to their area.
        let bulk = (gait.radius / Gait::UNITS.radius).powi(2).max(1.0);
        let (figures, reaches_mark, faults) = match self {
            Self::Circle => {
                let (time, faults) = trials::circle::<W>(gait, 250);
                (seconds(time), time <= 48.0, faults)
            }
            Self::Door(wide, least, longest) => {
                let (trials::Passage { flow, longest_pause: pause, time }, faults) =
                    trials::door::<W>(gait, 1000, wide);
                let is_good = flow >= least / bulk && pause <= longest && time.is_finite();
                (format!("{flow:.1}, {pause:.2} s"), is_good, faults)
            }
            Self::Swap(count, wide, long, longest) => {
                let (time, faults) = trials::swap::<W>(gait, count, wide, long);
                (seconds(time), time <= longest * bulk, faults)
            }
            Self::Cross => {
                let ([time, drift], faults) = trials::cross::<W>(gait, 500);
                (format!("{time:.2}, {drift:.0}"), time <= 2.8 && drift <= 15.0, faults)
            }
            Self::Gather(away, longest) => {
                let ([time, radius], faults) = trials::gather::<W>(gait, 5000, away);
                let is_good = time <= longest && radius <= 1.3;
                let figures = format!("{}, {radius:.2}, {:.2}", seconds(time), faults.last_overlap);
                (figures, is_good && faults.last_overlap <= MAX_RESTING_OVERLAP, faults)
            }
            Self::Tank => {
                let (time, faults) = trials::tank::<W>(gait);
                (format!("{time:.2}"), time <= 1.5, faults)
            }
            Self::Line => {
                let ([moved, passed], faults) = trials::line::<W>(gait, 500, 60.0);
                (format!("{moved}, {passed}"), moved + passed == 0, faults)
            }
            Self::Parked => {
                let (time, faults) = trials::parked::<W>(gait, 75, 2);
                (seconds(time), time <= 100.0, faults)
            }
            Self::Squads(seed) => {
                let ([on_time, all], faults) =
                    trials::squads::<W>(&stages::squads(gait, walls, 40, seed));
                let figures = format!("{:.0}%, {}", 100.0 * on_time, seconds(all));
                (figures, on_time >= 0.95 && all.is_finite(), faults)
            }
            Self::Corridor(density, recorded) => {
                let (speed, faults) = trials::corridor::<W>(density, 300);
                (format!("{speed:.2}"), (speed - recorded).abs() <= 0.15, faults)
            }
            Self::Exit(count, wide, recorded) => {
                let (trials::Passage { flow, .. }, faults) =
                    trials::door::<W>(Gait::PEOPLE, count, wide);
                (format!("{flow:.2}"), (flow / recorded - 1.0).abs() <= 0.25, faults)
            }
        };
        let is_clean = faults.overlap <= MAX_OVERLAP
            && faults.wall_entry < 1e-4
            && faults.reversals as f32 <= MAX_JITTER * faults.moves as f32;
        Outcome { figures, reaches_mark: reaches_mark && is_clean, faults }
    }

    /// The peer has no time gap, and takes minutes over each seed.
    fn suits_the_peer(self) -> bool {
        !matches!(self, Self::Corridor(..) | Self::Exit(..) | Self::Squads(2..))
    }
}

pub fn play(track: &mut Track, walls: &Grid<bool>) {
    let others = [Scene::Cross, Scene::Gather(0.0, 40.0), Scene::Gather(90.0, 120.0)];
    let scenes = [Scene::Circle].into_iter().chain(DOORS).chain(others);
    let mut rows: Vec<_> = scenes
        .chain([Scene::Tank, Scene::Line, Scene::Parked])
        .chain((1..=if track.is_timed { 10 } else { 1 }).map(Scene::Squads))
        .chain(trials::CORRIDOR_SPEEDS.map(|(density, speed)| Scene::Corridor(density, speed)))
        .chain(trials::DOOR_FLOWS.map(|(count, wide, flow)| Scene::Exit(count, wide, flow)))
        .map(|scene| (format!("scene: {}", scene.title()), scene, None))
        .collect();
    for rate in [10.0, 30.0, 60.0].into_iter().filter(|_| track.is_timed) {
        for radius in [0.25, 0.35, 0.45] {
            let gait = Some(Gait { radius, time_step: 1.0 / rate, ..Gait::UNITS });
            let title = |scene: Scene| format!("rate {rate}, r {radius}: {}", scene.title());
            rows.extend(DOORS.map(|scene| (title(scene), scene, gait)));
        }
    }
    rows.retain(|(title, ..)| track.holds(title));
    if !rows.is_empty() {
        println!("\n{:52}{:>20}{:>9}{:>7}{:>11}", "", "", "overlap", "wall", "reversals");
    }
    for (title, scene, other_gait) in rows {
        let gait = other_gait.unwrap_or(Gait::UNITS);
        let ours = scene.play::<Ours>(gait, walls);
        print_row(&title, &ours, if ours.reaches_mark { "" } else { "  misses its mark" });
        *(if ours.reaches_mark { &mut track.passed } else { &mut track.failed }) += 1;
        if track.is_timed
            && track.admits("dodgy_2d")
            && other_gait.is_none()
            && scene.suits_the_peer()
        {
            print_row("    dodgy_2d, horizon 0.5 s", &scene.play::<Dodgy<5>>(gait, walls), "");
            print_row("    dodgy_2d, horizon 1 s", &scene.play::<Dodgy<10>>(gait, walls), "");
            print_row("    dodgy_2d, horizon 2 s", &scene.play::<Dodgy<20>>(gait, walls), "");
        }
    }
}

fn print_row(title: &str, Outcome { figures, faults, .. }: &Outcome, remark: &str) {
    let Faults { overlap, wall_entry, .. } = faults;
    let reversals = 100.0 * faults.reversals as f32 / faults.moves as f32;
    println!("{title:52}{figures:>20}{overlap:9.2}{wall_entry:7.3}{reversals:10.1}%{remark}");
}
