//! Bringing the blocks of one class up to date after an edit.

use super::blocks::Blocks;
use crate::grid::{ComponentRepair, Coord, Rect};
use crate::support::memory::bytes;
use std::ops::Range;

/// After a large edit, each buffer gives back what it has beyond this many items.
pub(super) const KEPT_CAPACITY: usize = 512;

/// The buffers of a repair, and its record, for whoever must follow the edit.
#[derive(Default)]
pub(super) struct Repair {
    /// Whether the next repairs keep `edits`, `rects` and `flipped`.
    pub is_recording: bool,
    /// One for each width of each class whose costs have changed.
    pub edits: Vec<Edit>,
    pub rects: Vec<Rect>,
    pub flipped: Vec<Coord>,
    /// Rectangles that hold every change: of the sectors at first, and then of each width's blocks.
    changed: Vec<Rect>,
    search: ComponentRepair,
}

/// What a repair has done to the blocks of one width.
pub(super) struct Edit {
    pub class: usize,
    /// Those that hold every block whose cost has changed.
    pub rects: Range<usize>,
    /// The blocks that have become free, or have ceased to be.
    pub flipped: Range<usize>,
}

impl Repair {
    /// `cost` gives that of a sector, which may have changed within the rectangles.
    pub fn run(
        &mut self,
        (class, widths): (usize, &mut [Blocks]),
        rects: &[Rect],
        cost: impl Fn(Coord) -> u8,
    ) {
        self.changed.extend_from_slice(rects);
        for index in 0..widths.len() {
            let (narrower, [blocks, ..]) = widths.split_at_mut(index) else { break };
            let (first_rect, first) = (self.rects.len(), self.flipped.len());
            for rect in &mut self.changed {
                *rect = match narrower.last() {
                    Some(narrower) => blocks.follow(narrower, *rect, &mut self.flipped),
                    None => blocks.set_costs(*rect, &cost, &mut self.flipped),
                };
            }
            self.changed.retain(|rect| !rect.is_empty());
            if self.changed.is_empty() {
                break;
            }
            blocks.repair(&self.changed, &self.flipped[first..], &mut self.search);
            if self.is_recording {
                self.rects.extend_from_slice(&self.changed);
                let (rects, flipped) = (first_rect..self.rects.len(), first..self.flipped.len());
                self.edits.push(Edit { class, rects, flipped });
            } else {
                self.forget();
            }
        }
        self.changed.clear();
        self.changed.shrink_to(KEPT_CAPACITY);
    }

    /// `None` if the recorded repairs have left these blocks as they were.
    pub fn edit(&self, class: usize, width: u8) -> Option<&Edit> {
        let first = self.edits.partition_point(|edit| edit.class < class);
        self.edits.get(first + usize::from(width) - 1).filter(|edit| edit.class == class)
    }

    /// Drops the record.
    pub fn forget(&mut self) {
        self.is_recording = false;
        self.edits.clear();
        self.rects.clear();
        self.rects.shrink_to(KEPT_CAPACITY);
        self.flipped.clear();
        self.flipped.shrink_to(KEPT_CAPACITY);
    }

    pub fn bytes(&self) -> usize {
        let record = bytes(&self.edits) + bytes(&self.rects) + bytes(&self.flipped);
        bytes(&self.changed) + record + self.search.bytes()
    }
}
