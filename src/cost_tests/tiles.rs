//! Searches and components cost what they visit and what has changed, on a world of any size.

use crate::grid::{Components, Coord, Grid, GridLayout, HexLayout, Layout, Search};
use crate::support::work::measure;

/// The work of a short search, of a wall that parts nothing, and of shutting and opening a closet.
fn work_on(layout: impl GridLayout) -> [u64; 4] {
    let is_closet_wall = |at: Coord| (at.x - 32).abs().max((at.y - 32).abs()) == 3;
    let mut floor = Grid::from_fn(layout, |at| !is_closet_wall(at) || at == Coord::new(35, 32));
    let mut rooms = Components::new(&floor, |&is_floor| is_floor);
    let search = || Search::new().outward(&floor, [[0, 20]], |&is_floor| is_floor.into()).nth(99);
    let searching = measure(search).0;
    let edits = [([48, 48], false, 1), ([35, 32], false, 2), ([35, 32], true, 1)];
    let [wall, shut, open] = edits.map(|(at, is_floor, count)| {
        floor[at] = is_floor;
        let (work, outcome) = measure(|| rooms.update(&floor, [at], |&is_floor| is_floor));
        assert!(outcome.is_ok() && rooms.len() == count);
        work
    });
    [searching, wall, shut, open]
}

#[test]
fn a_world_sixteen_times_as_large_takes_the_same_work() {
    let [small, large] = [160, 640].map(|side| {
        let hexes = HexLayout::pointy([0.0; 2], 1.0, [side; 2]).unwrap();
        let squares = Layout::new([0.0; 2], [1.0; 2], [side; 2]).unwrap();
        [work_on(squares), work_on(hexes), work_on(squares.wrapping([true, false]).unwrap())]
    });
    assert!(small == large && small.iter().all(|work| work[0] <= 100), "{small:?} {large:?}");
}
