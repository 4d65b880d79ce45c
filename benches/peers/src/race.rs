//! Running entrants on the same frames, and comparing their answers and times.

use crate::common::allocator;
use std::fmt::Display;
use std::hint::black_box;
use std::time::{Duration, Instant};

/// Entrants take turns of this many frames, so that a slow spell of the machine hits them all.
const TURN: usize = 10;

/// Above 100,000 bodies, an entrant stops after this long. That spares parry its rebuilds.
const PATIENCE: Duration = Duration::from_secs(2);

/// What a frame's answers add up to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Answer {
    pub count: u64,
    pub ids: u64,
    pub distance: f64,
}

impl Answer {
    #[inline(always)]
    pub fn add_id(&mut self, id: usize) {
        self.count += 1;
        self.ids += id as u64;
    }

    #[inline(always)]
    pub fn add_distance(&mut self, distance: f32) {
        self.count += 1;
        self.distance += f64::from(distance);
    }

    fn agrees_with(&self, other: &Self) -> bool {
        // Each library rounds a distance in its own way.
        let margin = 1e-6 * self.distance + 1e-4 * (self.count as f64).sqrt();
        (self.count, self.ids) == (other.count, other.ids)
            && (self.distance - other.distance).abs() <= margin
    }
}

/// The changing input of a race.
pub trait Frames: Clone + 'static {
    fn step(&mut self);

    fn population(&self) -> usize;
}

/// Does a frame's upkeep, then its queries, and times both.
type Play<F> = Box<dyn FnMut(&F) -> ([Duration; 2], Answer)>;

/// Also gives the setting that a trial chose, if there was one.
type Start<F> = Box<dyn FnOnce(&F) -> (Play<F>, Option<String>)>;

pub struct Entrant<F> {
    name: &'static str,
    is_ours: bool,
    is_capped: bool,
    start: Start<F>,
}

/// An entrant that is made once, kept up each frame, and then asked.
pub fn entrant<F: Frames, T: 'static>(
    name: &'static str,
    make: impl FnOnce(&F) -> T + 'static,
    upkeep: impl Fn(&mut T, &F) + 'static,
    ask: impl Fn(&mut T, &F) -> Answer + 'static,
) -> Entrant<F> {
    let start = move |frame: &F| (timing(make(frame), upkeep, ask), None);
    Entrant { name, is_ours: false, is_capped: false, start: Box::new(start) }
}

/// An [`entrant`] at the setting that does best in a short trial on a copy of the scene.
pub fn tuned<F: Frames, S: Copy + Display + 'static, T: 'static>(
    name: &'static str,
    timed: Timed,
    settings: &'static [S],
    make: impl Fn(&F, S) -> T + 'static,
    upkeep: impl Fn(&mut T, &F) + Copy + 'static,
    ask: impl Fn(&mut T, &F) -> Answer + Copy + 'static,
) -> Entrant<F> {
    let start = move |frame: &F| {
        let trial = |&setting: &S| {
            let (mut scene, mut play) = (frame.clone(), timing(make(frame, setting), upkeep, ask));
            play(&scene);
            let frames = (700_000 / scene.population()).clamp(3, 31);
            let mut times = Vec::new();
            for _ in 0..frames {
                scene.step();
                times.push(timed.of(play(&scene).0));
            }
            // The median, so that an interruption cannot saddle a peer with a bad setting.
            times.sort_unstable();
            times[frames / 2]
        };
        let best = settings.iter().copied().min_by_key(trial).expect("there is a setting");
        (timing(make(frame, best), upkeep, ask), Some(best.to_string()))
    };
    Entrant { name, is_ours: false, is_capped: false, start: Box::new(start) }
}

fn timing<F, T: 'static>(
    mut state: T,
    upkeep: impl Fn(&mut T, &F) + 'static,
    ask: impl Fn(&mut T, &F) -> Answer + 'static,
) -> Play<F> {
    Box::new(move |frame| {
        let start = Instant::now();
        upkeep(black_box(&mut state), black_box(frame));
        let kept = Instant::now();
        let answer = black_box(ask(black_box(&mut state), frame));
        ([kept - start, kept.elapsed()], answer)
    })
}

impl<F> Entrant<F> {
    pub fn ours(self) -> Self {
        Self { is_ours: true, ..self }
    }

    /// Stops when our patience runs out, however small the scene.
    pub fn capped(self) -> Self {
        Self { is_capped: true, ..self }
    }
}

/// What a race counts.
#[derive(Clone, Copy)]
pub enum Timed {
    Upkeep,
    Queries,
    Both,
}

impl Timed {
    fn of(self, [upkeep, queries]: [Duration; 2]) -> Duration {
        match self {
            Self::Upkeep => upkeep,
            Self::Queries => queries,
            Self::Both => upkeep + queries,
        }
    }
}

/// Box2D allocates in C, out of our allocator's sight, but keeps its own count.
fn live_bytes() -> isize {
    // SAFETY: it only reads a counter.
    allocator::live_bytes() + unsafe { boxdd_sys::ffi::b2GetByteCount() } as isize
}

struct Runner<F> {
    name: String,
    is_ours: bool,
    is_capped: bool,
    play: Play<F>,
    times: Vec<[Duration; 2]>,
    bytes: isize,
}

impl<F> Runner<F> {
    /// In microseconds.
    fn frames(&self, timed: Timed) -> impl Iterator<Item = f64> {
        self.times.iter().map(move |&times| timed.of(times).as_secs_f64() * 1e6)
    }

    fn mean(&self, timed: Timed) -> f64 {
        self.frames(timed).sum::<f64>() / self.times.len() as f64
    }

    fn play(&mut self, frame: &F) -> ([Duration; 2], Answer) {
        let before = live_bytes();
        let outcome = (self.play)(frame);
        self.bytes += live_bytes() - before;
        outcome
    }
}

pub struct Track {
    pub frames: usize,
    pub only: Vec<String>,
    pub entrants: Vec<String>,
    pub is_timed: bool,
    pub passed: usize,
    pub failed: usize,
}

impl Track {
    pub fn holds(&self, title: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|choice| title.contains(choice))
    }

    pub fn admits(&self, name: &str) -> bool {
        self.entrants.is_empty() || self.entrants.iter().any(|choice| choice == name)
    }

    pub fn race<F: Frames>(
        &mut self,
        title: &str,
        timed: Timed,
        scene: impl FnOnce() -> F,
        mut entrants: Vec<Entrant<F>>,
    ) {
        entrants.retain(|entrant| self.admits(entrant.name));
        if !self.holds(title) || entrants.is_empty() {
            return;
        }
        let mut scene = scene();
        let mut runners = Vec::new();
        for Entrant { name, is_ours, is_capped, start } in entrants {
            let before = live_bytes();
            let (play, setting) = start(&scene);
            let bytes = live_bytes() - before;
            let name = setting.map_or(name.into(), |setting| format!("{name} ({setting})"));
            let mut runner = Runner { name, is_ours, is_capped, play, bytes, times: Vec::new() };
            runner.play(&scene); // Buffers grow here, untimed.
            runners.push(runner);
        }
        let population = scene.population();
        // Small scenes run for longer, so that one interruption does not decide the mean.
        let frames =
            if self.is_timed && population < 10_000 { self.frames * 20 } else { self.frames };
        let (mut expected, mut agreed) = (Vec::new(), true);
        for first in (0..frames).step_by(TURN) {
            let start = scene.clone();
            for runner in &mut runners {
                scene = start.clone();
                for frame in first..frames.min(first + TURN) {
                    scene.step();
                    let spent =
                        Duration::from_secs_f64(runner.frames(Timed::Both).sum::<f64>() / 1e6);
                    if (runner.is_capped || population > 100_000) && frame >= 3 && spent > PATIENCE
                    {
                        continue;
                    }
                    let (times, answer) = runner.play(&scene);
                    runner.times.push(times);
                    if frame == expected.len() {
                        expected.push(answer);
                    } else if agreed && !answer.agrees_with(&expected[frame]) {
                        eprintln!(
                            "{title}, frame {frame}: {} gives {answer:?}, not {:?}",
                            runner.name, expected[frame]
                        );
                        agreed = false;
                    }
                }
            }
        }
        *(if agreed { &mut self.passed } else { &mut self.failed }) += 1;
        if self.is_timed {
            print_table(title, timed, population, &runners);
        }
    }
}

/// A row for each entrant. A ratio is the row's time over that of the column's entrant of ours.
fn print_table<F>(title: &str, timed: Timed, population: usize, runners: &[Runner<F>]) {
    let ours: Vec<_> = runners.iter().filter(|runner| runner.is_ours).collect();
    print!(
        "\n{title}, {population} bodies\n{:28}{:>11}{:>11}{:>11}{:>7}{:>8}",
        "", "mean µs", "worst µs", "upkeep µs", "frames", "B/body"
    );
    ours.iter().for_each(|runner| print!("  ÷ {}", runner.name));
    for runner in runners {
        let (mean, worst) = (runner.mean(timed), runner.frames(timed).fold(0.0, f64::max));
        let (upkeep, bytes) = (runner.mean(Timed::Upkeep), runner.bytes as f64 / population as f64);
        print!(
            "\n{:28}{mean:11.1}{worst:11.1}{upkeep:11.1}{:7}{bytes:8.1}",
            runner.name,
            runner.times.len()
        );
        for other in &ours {
            print!("{:width$.2}", mean / other.mean(timed), width = other.name.len() + 4);
        }
    }
    println!();
}
