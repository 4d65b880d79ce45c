//! The clustered boxes of the `broadphase` example.

use sectorgrid::{Error, prelude::*};

use super::paint::{self, GOLD, GROUND, PLAIN, RED};
use super::{Entry, Range, Scene, Setup, Started, Table, losses};
use crate::common::canvas::Canvas;
use crate::common::scenes::boxes::{Boxes, Kind};
use crate::legend::Key;
use crate::tools::Tool;
use crate::weapons::Weapons;

pub const ENTRY: Entry = Entry {
    name: "broad phase",
    about: "Boxes drift from their clusters. Every algorithm finds the same pairs.",
    overlays: &["cells", "pairs", "none"],
    tools: &[Tool::Attack],
    has_algorithm: true,
    sector_size: Some(Range::any(4.0, 32.0, 200.0)),
    population: Some(Range::whole(2, 1000, 100_000)),
    ticks_a_second: 60,
    start,
};

struct Drift {
    boxes: Boxes<2>,
    /// Each payload is a place among the boxes.
    broad: BroadPhase2<usize>,
    ids: Vec<ProxyId>,
}

fn start(setup: &Setup) -> Started {
    let boxes = Boxes::new(Kind::Clustered, setup.population);
    let mut broad = BroadPhase2::new(setup.algorithm);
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

    fn set_algorithm(&mut self, algorithm: Algorithm) {
        self.broad.set_algorithm(algorithm);
    }

    fn draw(&mut self, canvas: &mut Canvas, overlay: &str) {
        canvas.rectangle([0.0; 2], self.boxes.world, GROUND);
        if overlay == "cells" {
            paint::cells(canvas, paint::CELL, |visit| self.broad.for_each_cell(visit));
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
    }

    fn legend(&self, overlay: &str) -> Vec<Key> {
        let mut keys = vec![
            Key::frame(PLAIN, "alone"),
            Key::frame(GOLD, "in a pair"),
            Key::frame(RED, "in a pair that has just begun"),
            Key::area(GROUND, "ground"),
        ];
        match overlay {
            "cells" => keys.push(paint::cell_key(paint::CELL)),
            "pairs" => keys.push(Key::line(GOLD, "pair")),
            _ => {}
        }
        keys
    }

    fn tables(&self) -> Vec<Table> {
        vec![Table::of_broad_phase("BroadPhase2", self.broad.stats())]
    }
}
