//! Who takes part in a step: those who are awake, and the sleepers that they may meet.

use super::record::{Record, Scale};
use super::scratch::Scratch;
use super::simulation::Simulation;
use super::snapshot::sight;
use crate::geometry::{Aabb2, Groups, Shape};
use crate::support::arena::slot;
use crate::support::float::greater;
use crate::support::memory::reserve;

impl Simulation {
    /// Lists their rows in the scratch.
    pub fn collect_working_set(&mut self, scale: &Scale) {
        let Scratch { rows, working, reaches, busy_sectors, .. } = &mut self.scratch;
        let sectors = self.bodies.layout().sector_count();
        rows.clear();
        reserve(rows, self.bodies.len());
        working.copy_members(&self.awake);
        reaches.resize(sectors, 0.0);
        reserve(busy_sectors, sectors.min(self.bodies.len() / 3));
        // Beyond this share, finding the sleepers that matter costs more than taking them all.
        if self.awake.count() > self.bodies.len() / 3 {
            return rows.extend(0..self.records.len() as u32);
        }
        self.add_sleepers(scale);
        let Scratch { rows, working, .. } = &mut self.scratch;
        working.iter().for_each(|row| rows.push(row as u32));
    }

    /// Moves the records of the working set into the order of the strips.
    pub fn reorder_rows(&mut self) {
        let (mut places, rows) = (
            std::mem::take(&mut self.scratch.strips.places),
            std::mem::take(&mut self.scratch.rows),
        );
        for index in 0..places.len() {
            while places[index] as usize != index {
                let place = places[index] as usize;
                self.swap_rows(rows[index] as usize, rows[place] as usize);
                places.swap(index, place);
            }
        }
        (self.scratch.strips.places, self.scratch.rows) = (places, rows);
    }

    /// One query serves all who are awake in a sector.
    fn add_sleepers(&mut self, scale: &Scale) {
        let (layout, gap) = (self.bodies.layout(), self.time_gap / scale.time_step);
        let Scratch { working, reaches, busy_sectors, .. } = &mut self.scratch;
        self.awake.iter().for_each(|row| {
            let Record { position, radius, speed, .. } = self.records[row];
            let reach = sight(scale.radius(radius), scale.stride(speed), gap);
            let sector = layout.index_unchecked(layout.axes.clamped(position));
            if reaches[sector.get()] == 0.0 {
                busy_sectors.push(sector.0);
            }
            reaches[sector.get()] = greater(reaches[sector.get()], reach);
        });
        for sector in busy_sectors.drain(..) {
            let reach = std::mem::take(&mut reaches[sector as usize]) * scale.size;
            let coord = [sector % layout.columns(), sector / layout.columns()].map(|at| at as i32);
            let Aabb2 { min, max } = layout.sector_bounds(coord);
            let area = Aabb2::new(min.map(|low| low - reach), max.map(|high| high + reach));
            self.bodies.touching(Shape::from(area), Groups::ALL).for_each(|id| {
                working.insert(self.rows[slot(id) as usize] as usize);
            });
        }
    }
}
