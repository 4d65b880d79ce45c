//! A callback or an iterator that panics leaves the structure usable.

use crate::common::plays::{Dice, Play, movement::BoundedField};
use sectorgrid::{movement::NavGrid, prelude::*};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Runs `call` with a fuse that panics at its first, its second or its fifth use. The turns that
/// follow check their answers against plain loops.
fn survives<P: Play>(call: impl Fn(&mut P, &dyn Fn() -> bool)) {
    let mut dice = Dice::new(9, 100);
    let mut state = P::played(12, &mut dice);
    for uses in [0u32, 1, 4] {
        let left = Cell::new(uses);
        let fuse = || {
            left.set(left.get().checked_sub(1).unwrap_or_else(|| resume_unwind(Box::new(()))));
            left.get() % 2 == 0
        };
        assert!(catch_unwind(AssertUnwindSafe(|| call(&mut state, &fuse))).is_err(), "{}", P::NAME);
        let mut loaded = (crate::through_postcard(&state), dice.clone());
        for _ in 0..2 {
            state.turn(&mut dice);
            loaded.0.turn(&mut loaded.1);
        }
        assert_eq!(dice.log, loaded.1.log, "{}", P::NAME);
    }
}

/// Asks the fuse before each item.
fn endless<T: Copy>(item: T, fuse: &dyn Fn() -> bool) -> impl Iterator<Item = T> {
    std::iter::repeat(item).inspect(|_| _ = fuse())
}

const HERE: [f32; 2] = [20.0; 2];

#[test]
fn bulk_calls_survive_an_iterator_that_panics() {
    let body = Body::new(HERE, 1.0);
    survives::<Grid<CrowdSector>>(|crowd, fuse| _ = crowd.recount(endless(HERE, fuse)));
    survives::<Grid<ArmySector<3>>>(|armies, fuse| {
        _ = armies.recount(endless(Soldier::new(HERE, 0, 1), fuse))
    });
    survives::<PackedGrid>(|horde, fuse| _ = horde.rebuild(endless(body, fuse).filter(|_| true)));
    survives::<ZoneGrid<u8, u8>>(|zones, fuse| _ = zones.update(endless((0, body), fuse)));
    survives::<FlowField>(|field, fuse| _ = field.rebuild(endless(HERE, fuse), |_| 1));
    survives::<NavGrid>(|map, fuse| _ = map.set_costs(endless(([3, 3], 0), fuse)));
    let contact = Contact2::from_parts(HERE, [1.0, 0.0], 0.1);
    survives::<crate::common::plays::contacts::Stages>(|state, fuse| {
        _ = state.0.update(endless((0, 1, contact), fuse))
    });
}

#[test]
fn edits_survive_a_callback_that_panics() {
    survives::<SparseGrid<u32>>(|grid, fuse| grid.retain(|_, _| fuse()));
    survives::<HazardGrid<u8>>(|layer, fuse| layer.retain(|_, _| fuse()));
    survives::<ZoneGrid<u8, u8>>(|layer, fuse| layer.retain(|_, _| fuse()));
    survives::<PreciseGrid<u8>>(|layer, fuse| layer.retain(|_, _| fuse()));
    survives::<OpenGrid<u8>>(|layer, fuse| layer.retain(|_, _| fuse()));
    survives::<BroadPhase2<u8>>(|layer, fuse| layer.retain(|_, _| fuse()));
    survives::<PreciseGrid<u8>>(|layer, fuse| {
        _ = layer.move_all(|_, _, _| HERE.map(|x| x + 9.0 * f32::from(fuse())))
    });
    survives::<Fog>(|fog, fuse| fog.set_walls(|_| fuse()));
    survives::<Fog>(|fog, fuse| fog.set_heights(|_| u8::from(fuse())));
    survives::<FlowField>(|field, fuse| _ = field.rebuild([HERE], |_| u8::from(fuse())));
    survives::<BoundedField>(|field, fuse| {
        _ = field.0.rebuild_within([HERE], 99.0, |_| 1 + u8::from(fuse()))
    });
}

#[test]
fn a_batch_survives_a_callback_that_panics() {
    let (all, batch) = (Groups::ALL, &mut Batch::new());
    let horde = PackedGrid::played(1, &mut Dice::new(9, 100));
    let fails = |id, _: &[usize]| if id == 50 { resume_unwind(Box::new(())) } else { 7 };
    assert!(
        catch_unwind(AssertUnwindSafe(|| horde.map_neighbours(all, all, 5.0, batch, fails)))
            .is_err()
    );
    let mut expected = Batch::new();
    horde.count_neighbours(all, all, 5.0, &mut expected);
    horde.map_neighbours(all, all, 5.0, batch, |_, others| others.len() as u32);
    assert_eq!(**batch, *expected);
}
