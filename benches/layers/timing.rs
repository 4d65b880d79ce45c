//! The scenes that the layers are timed on, and the two ways to time them.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::measurement::WallTime;
use criterion::{Bencher, BenchmarkGroup, Criterion, SamplingMode};
use sectorgrid::prelude::*;

use crate::common::scenes::{Scene, Spread};

pub const BODIES: usize = 100_000;
pub const RADIUS: f32 = 1.0;
/// Single queries and their batches are asked for this many of the bodies.
pub const ASKERS: usize = 10_000;
/// A scene then starts again. Its blobs would disperse, and sooner under faster code.
const FRAMES: u64 = 60;

/// Every other body is red.
const RED: Groups = Groups::bit(0);
pub const BLUE: Groups = Groups::bit(1);

pub type Group<'a> = BenchmarkGroup<'a, WallTime>;

pub fn group<'a>(criterion: &'a mut Criterion, name: &str) -> Group<'a> {
    let mut group = criterion.benchmark_group(name);
    // One frame takes long enough to be timed alone.
    group.sampling_mode(SamplingMode::Flat);
    group
}

pub fn on_each_scene(criterion: &mut Criterion, layer: &str, benches: impl Fn(&mut Group, &Scene)) {
    for (name, spread) in [("uniform", Spread::Uniform), ("clustered", Spread::Clustered)] {
        let scene = Scene::new(spread, BODIES, RADIUS)
            .with_every(1, |body, _| body.in_groups(BLUE))
            .with_every(2, |body, _| body.in_groups(RED));
        benches(&mut group(criterion, &format!("{layer}/{name}")), &scene);
    }
}

/// Times `work` on a state that changes from frame to frame. Neither `start` nor `advance` is timed.
pub fn frames_of<State, Answer>(
    bencher: &mut Bencher,
    start: impl Fn() -> State,
    advance: impl Fn(&mut State),
    mut work: impl FnMut(&mut State) -> Answer,
) {
    bencher.iter_custom(|count| {
        let mut total = Duration::ZERO;
        for first in (0..count).step_by(FRAMES as usize) {
            let mut state = start();
            // The first frame allocates, as a steady one does not.
            work(&mut state);
            for _ in first..count.min(first + FRAMES) {
                advance(&mut state);
                let clock = Instant::now();
                black_box(work(black_box(&mut state)));
                total += clock.elapsed();
            }
        }
        total
    });
}

/// [`frames_of`] a layer and a scene in motion.
pub fn frames<Layer, Answer>(
    bencher: &mut Bencher,
    scene: &Scene,
    prepare: impl Fn() -> Layer,
    mut work: impl FnMut(&mut Layer, &Scene) -> Answer,
) {
    let start = || (prepare(), scene.clone());
    frames_of(bencher, start, |(_, scene)| scene.step(), |(layer, scene)| work(layer, scene));
}

/// Times work that is the same in every frame.
pub fn query<Answer>(group: &mut Group, name: &str, mut work: impl FnMut() -> Answer) {
    group.bench_function(name, |bencher| bencher.iter(&mut work));
}

pub fn sum<T>(items: &[T], count: impl FnMut(&T) -> usize) -> usize {
    black_box(items).iter().map(count).sum()
}
