//! Every layer in every lopsided scene, at one size and at ten times that.

use super::layers::Layer;
use super::scenes::{FEW, Scene};
use crate::movement::Crowd;
use crate::prelude::*;
use crate::support::work::measure;

/// Room for a logarithm and for a threshold. A cost that is quadratic would grow 10 times, and one
/// with a square root in it 3 times.
const MAX_GROWTH: f64 = 2.0;

/// Less work than this for each item is too little to compare.
const LEAST_WORK: f64 = 4.0;

/// `Auto` lets the work of its strips rise to about twice this before it takes a tree.
const LEAST_WORK_OF_AUTO: f64 = 64.0;

/// The work and the bytes, for each item of the input and of the answers.
fn cost<L: Layer>(scene: Scene, len: usize) -> [f64; 2] {
    let boxes = scene.boxes(len);
    let (mut work, mut layer) = measure(|| L::filled(&boxes));
    let mut present = &boxes[..];
    if scene == Scene::PeakAndThenAFew {
        layer.tick(present);
        layer.keep(FEW);
        (work, present) = (0, &boxes[..FEW]);
        // These may still clear up after the peak.
        (0..2).for_each(|_| _ = layer.tick(present));
    }
    let ticks = if scene == Scene::MassExpiry { 0 } else { 2 };
    let (asking, answers) = measure(|| (0..ticks).map(|_| layer.tick(present)).sum::<usize>());
    let bytes = layer.bytes().saturating_sub(L::filled(&[]).bytes());
    work += asking + measure(|| layer.keep(0)).0;
    [work as f64 / (present.len() + answers) as f64, bytes as f64 / (len + answers) as f64]
}

fn faults<L: Layer>(least_work: f64) -> Vec<String> {
    let fault = |scene| {
        // Its answers grow as the square.
        let len = if scene == Scene::OnOneSpot { 100 } else { 2000 };
        let [small, large] = [len, 10 * len].map(|len| cost::<L>(scene, len));
        let name = std::any::type_name::<L>();
        let costs = format!("{name} in {scene:?}: work and bytes {small:.1?}, then {large:.1?}");
        println!("{costs}");
        assert!(small[0] > 0.0, "no work was counted: {costs}");
        let most = [small[0].max(least_work), small[1]].map(|cost| MAX_GROWTH * cost);
        (large[0] > most[0] || large[1] > most[1]).then_some(costs)
    };
    Scene::ALL.into_iter().filter_map(fault).collect()
}

#[test]
fn work_and_memory_grow_no_faster_than_the_input_and_the_answer() {
    let faults = [
        faults::<PackedGrid>(LEAST_WORK),
        faults::<PreciseGrid<()>>(LEAST_WORK),
        faults::<OpenGrid<()>>(LEAST_WORK),
        faults::<RayGrid<()>>(LEAST_WORK),
        faults::<HazardGrid<()>>(LEAST_WORK),
        faults::<ZoneGrid<()>>(LEAST_WORK),
        faults::<Fog>(LEAST_WORK),
        faults::<BroadPhase2<()>>(LEAST_WORK_OF_AUTO),
        faults::<Crowd<()>>(LEAST_WORK),
    ]
    .concat();
    assert!(faults.is_empty(), "{faults:#?}");
}
