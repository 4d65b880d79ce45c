//! A sheet with a panel for each algorithm: the boxes, and its cells or nodes.

use std::path::Path;

use sectorgrid::{Aabb, BroadPhase};

use crate::common::canvas::{Canvas, Colour};
use crate::common::failure::Failure;

/// In pixels.
const PANEL: u32 = 360;
const GAP: u32 = 4;
const COLUMNS: u32 = 4;

const PAPER: Colour = Colour::hex(0xffffff);
const RULE: Colour = Colour::hex(0xc8ccd2);
const INK: Colour = Colour::hex(0x1c2128);
const MOVING: Colour = Colour::hex(0xd9600a);
const FIXED: Colour = Colour::hex(0x6e7681);
const CELL: Colour = Colour::hex(0x7fa8e0);

#[derive(Default)]
pub struct Picture {
    panels: Vec<Canvas>,
}

impl Picture {
    pub fn add_panel<const N: usize>(&mut self, broad: &BroadPhase<(), N>) {
        let mut panel = blank_panel(broad.iter().map(|(_, proxy, _)| from_above(proxy.aabb())));
        // Cells go underneath, since a sweep has two lines for every box.
        broad.for_each_cell(|cell| {
            let [low, high] = from_above(cell);
            panel.hairline(low, high, CELL);
        });
        for (_, proxy, _) in broad.iter() {
            let [low, high] = from_above(proxy.aabb());
            let colour = if proxy.is_fixed() { FIXED } else { MOVING };
            panel.rectangle(low, high, colour.with_opacity(0.35));
            // A box that is smaller than a pixel would otherwise vanish.
            panel.hairline(low, high, colour);
        }
        panel.caption(0, &[(broad.algorithm().name(), INK)]);
        self.panels.push(panel);
    }

    pub fn save(mut self, path: &Path) -> Result<(), Failure> {
        let mut legend = blank_panel([[[0.0; 2], [1.0; 2]]].into_iter());
        let keys = [(MOVING, "moving box"), (FIXED, "fixed box"), (CELL, "cell or node")];
        for (line, (colour, meaning)) in (0..).zip(keys) {
            legend.caption(line, &[("■ ", colour), (meaning, INK)]);
        }
        let pitch = [legend.width() + GAP, legend.height() + GAP];
        self.panels.push(legend);

        let rows = (self.panels.len() as u32).div_ceil(COLUMNS);
        let size = [COLUMNS * pitch[0] + GAP, rows * pitch[1] + GAP];
        let corner = size.map(|side| side as f32);
        let mut sheet = Canvas::new([0.0; 2], corner, size[0].max(size[1]), RULE);
        for (place, panel) in (0..).zip(&self.panels) {
            let corner = [place % COLUMNS * pitch[0], place / COLUMNS * pitch[1]];
            sheet.paste(panel, corner.map(|pixels| (pixels + GAP) as i32));
        }
        sheet.save_png(path)
    }
}

/// The low and high corners, along x and y.
fn from_above<const N: usize>(aabb: Aabb<N>) -> [[f32; 2]; 2] {
    [aabb.min(), aabb.max()].map(|corner| [corner[0], corner[1]])
}

/// A square view with all these boxes in it.
fn blank_panel(boxes: impl Iterator<Item = [[f32; 2]; 2]>) -> Canvas {
    let (mut low, mut high) = ([f32::MAX; 2], [f32::MIN; 2]);
    for corner in boxes.flatten() {
        low = [0, 1].map(|axis| low[axis].min(corner[axis]));
        high = [0, 1].map(|axis| high[axis].max(corner[axis]));
    }
    let bounds = Aabb::new(low, high);
    let view = Aabb::around(bounds.centre(), [0.53 * bounds.size()[0].max(bounds.size()[1]); 2]);
    Canvas::new(view.min(), view.max(), PANEL, PAPER).with_captions(1, 0)
}
