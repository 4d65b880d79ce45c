//! The clustered boxes of the `broadphase` example.

use sectorgrid::{Error, prelude::*};

use super::paint::{self, CELL, GOLD, PLAIN, RED};
use super::{Dial, Entry, Scene, Settings, Started, Table, losses};
use crate::common::canvas::Canvas;
use crate::common::scenes::boxes::{Boxes, Kind};
use crate::weapons::Weapons;

pub const ENTRY: Entry = Entry {
    name: "broad phase",
    about: "Boxes drift from their clusters. Every algorithm finds the same pairs.",
    overlays: &["cells", "pairs", "none"],
    has_algorithm: true,
    sizes_cells_only: true,
    sector_size: Dial { least: 4.0, usual: 32.0, most: 200.0 },
    population: Dial { least: 2, usual: 1000, most: 100_000 },
    start,
};

struct Drift {
    boxes: Boxes<2>,
    /// Each payload is a place among the boxes.
    broad: BroadPhase2<usize>,
    ids: Vec<ProxyId>,
}

fn start(settings: &Settings) -> Started {
    let boxes = Boxes::new(Kind::Clustered, settings.population);
    let mut broad = BroadPhase2::new(settings.algorithm);
    let insert = |(place, &aabb)| broad.insert(Proxy::moving(aabb), place);
    let ids = boxes.boxes.iter().enumerate().map(insert).collect::<Result<_, _>>()?;
    broad.update_pairs();
    Ok(Box::new(Drift { boxes, broad, ids }))
}

impl Scene for Drift {
    fn bounds(&self) -> Aabb2 {
        Aabb2::new([0.0, 0.0], self.boxes.world)
    }

    fn population(&self) -> usize {
        self.broad.len()
    }

    fn suffer(&mut self, weapons: &Weapons) -> usize {
        losses(self, |Self { boxes, broad, ids }| {
            broad.retain(|_, &mut place| weapons.strike(boxes.boxes[place]).is_none());
            ids.retain(|&id| broad.contains(id));
        })
    }

    fn tick(&mut self) -> Result<(), Error> {
        self.boxes.step();
        for &id in &self.ids {
            self.broad.set_aabb(id, self.boxes.boxes[self.broad[id]])?;
        }
        self.broad.update_pairs();
        Ok(())
    }

    fn draw(&self, overlay: &str) -> Canvas {
        let legend =
            [("■ alone  ", PLAIN), ("■ in a pair  ", GOLD), ("■ began  ", RED), ("■ cell", CELL)];
        let mut canvas = paint::ground(self.bounds(), 760, &[]);
        if overlay == "cells" {
            self.broad.for_each_cell(|cell| canvas.hairline(cell.min(), cell.max(), CELL));
        }
        let (pairs, mut colours) = (self.broad.pairs(), vec![PLAIN; self.boxes.boxes.len()]);
        for (list, colour) in [(pairs.current(), GOLD), (pairs.began(), RED)] {
            list.iter().flat_map(|&(a, b)| [a, b]).for_each(|id| colours[self.broad[id]] = colour);
        }
        let opacity = if overlay == "pairs" { 0.25 } else { 1.0 };
        for (_, proxy, &place) in self.broad.iter() {
            canvas.hairline(
                proxy.aabb().min(),
                proxy.aabb().max(),
                colours[place].with_opacity(opacity),
            );
        }
        for &(a, b) in pairs.current().iter().filter(|_| overlay == "pairs") {
            let [from, to] = [a, b].map(|id| self.boxes.boxes[self.broad[id]].centre());
            canvas.line(from, to, 1.0, GOLD);
        }
        canvas.caption(0, &legend);
        canvas
    }

    fn tables(&self) -> Vec<Table> {
        vec![Table::of_broad_phase("BroadPhase2", self.broad.stats())]
    }
}
