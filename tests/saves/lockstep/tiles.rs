//! Components, on a torus of hexagons and on a sparse grid.

use super::{Dice, Model, list, lockstep, log};
use sectorgrid::{Components, HexLayout, Sectors, Wrapping, prelude::*};

lockstep! {
    rooms: (Grid<bool, Wrapping<HexLayout>>, Components),
    islands: (SparseGrid<bool>, Components),
}

fn edit<G: Sectors<Sector = bool>>(
    (grid, rooms): &mut (G, Components),
    dice: &mut Dice,
    set: fn(&mut G, Coord, bool),
) {
    let (first, way) = (dice.coord() - [9, 9], Coord::from(dice.pick(&[[1, 0], [0, 1], [1, 1]])));
    let (changed, is_open) =
        (list((0..dice.pick(&[1, 1, 4, 30])).map(|n| first + way * n)), dice.chance(0.6));
    changed.iter().for_each(|&at| set(grid, at, is_open));
    log!(dice, rooms.update(grid, changed, |&is_open| is_open));
}

fn read(rooms: &Components, dice: &mut Dice) {
    log!(dice, rooms.changes(), rooms, rooms.id_of(dice.coord()).map(|id| list(rooms.sectors(id))));
}

impl Model for (Grid<bool, Wrapping<HexLayout>>, Components) {
    const GAMES: u64 = 15;

    fn start(dice: &mut Dice) -> Self {
        let sectors = [dice.layout.columns().next_multiple_of(2), dice.layout.rows()];
        let hexes = HexLayout::flat(dice.layout.origin(), dice.size(), sectors).unwrap();
        let grid = Grid::from_fn(hexes.wrapping([true; 2]).unwrap(), |_| dice.chance(0.5));
        let rooms = Components::new(&grid, |&is_open| is_open);
        (grid, rooms)
    }

    fn write(&mut self, dice: &mut Dice) {
        edit(self, dice, |grid, at, is_open| grid[at] = is_open);
    }

    fn read(&self, dice: &mut Dice) {
        read(&self.1, dice);
    }
}

impl Model for (SparseGrid<bool>, Components) {
    const GAMES: u64 = 15;

    fn start(dice: &mut Dice) -> Self {
        let grid = SparseGrid::new([dice.size(); 2]).unwrap();
        let islands = Components::new(&grid, |&is_open| is_open);
        (grid, islands)
    }

    fn write(&mut self, dice: &mut Dice) {
        edit(self, dice, |grid, at, is_open| _ = grid.insert(at, is_open));
    }

    fn read(&self, dice: &mut Dice) {
        read(&self.1, dice);
    }
}
