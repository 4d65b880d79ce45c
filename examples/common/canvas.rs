//! A picture of a part of the world, drawn in world units with y up.

use std::path::Path;

use font8x8::legacy::BASIC_LEGACY;
use sectorgrid::{Aabb2, Coord, Layout};
use tiny_skia::{FillRule, Paint, PathBuilder, Pixmap, PixmapPaint, Rect, Stroke, Transform};

use super::failure::Failure;

/// The side of a letter, and the height of a line of them, in pixels.
const LETTER: i32 = 16;
const LINE: i32 = 24;
/// No side is shorter, so that a caption has room beside a thin world.
const SHORTEST_SIDE: u32 = 64;

/// Red, green, blue and opacity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour([u8; 4]);

impl Colour {
    /// From `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue, 255])
    }

    /// From 0, unseen, to 1, solid.
    pub const fn with_opacity(mut self, opacity: f32) -> Self {
        self.0[3] = (opacity * 255.0) as u8;
        self
    }

    /// As CSS writes it.
    pub fn to_css(self) -> String {
        format!("#{:08x}", u32::from_be_bytes(self.0))
    }

    fn paint(self) -> Paint<'static> {
        let [red, green, blue, opacity] = self.0;
        let mut paint = Paint::default();
        paint.set_color_rgba8(red, green, blue, opacity);
        paint
    }
}

/// Draw what never changes once, and start each frame from a clone of it.
///
/// Shapes may reach outside the picture. One with a NaN in it is not drawn.
#[derive(Clone, Debug)]
pub struct Canvas {
    pixmap: Pixmap,
    background: Colour,
    /// The world's point at the top left of the view.
    corner: [f32; 2],
    /// Pixels to a world unit.
    scale: f32,
    /// The pixel row where the view starts, below the captions.
    top: i32,
}

impl Canvas {
    /// Shows the box from `low` to `high`, with `pixels` (64 to 4096) along its longer side.
    pub fn new(
        low: impl Into<[f32; 2]>,
        high: impl Into<[f32; 2]>,
        pixels: u32,
        background: Colour,
    ) -> Self {
        let (low, high) = (low.into(), high.into());
        let size = [high[0] - low[0], high[1] - low[1]];
        let pixels = pixels.clamp(SHORTEST_SIDE, 4096);
        let scale = pixels as f32 / size[0].max(size[1]);
        let [width, height] =
            size.map(|side| ((side * scale).round() as u32).clamp(SHORTEST_SIDE, pixels));
        Self {
            pixmap: blank(width, height, background),
            background,
            corner: [low[0], high[1]],
            scale,
            top: 0,
        }
    }

    /// What a camera over `centre` sees, at `scale` pixels to a world unit. A side is 1 to 8192.
    pub fn from_camera(centre: [f32; 2], scale: f32, size: [u32; 2], background: Colour) -> Self {
        let [width, height] = size.map(|side| side.clamp(1, 8192));
        let half = [width, height].map(|side| side as f32 / 2.0 / scale);
        let corner = [centre[0] - half[0], centre[1] + half[1]];
        Self { pixmap: blank(width, height, background), background, corner, scale, top: 0 }
    }

    /// Makes room above the view for `lines` captions of `letters` each. Call it before drawing.
    pub fn with_captions(mut self, lines: u8, letters: u8) -> Self {
        let view_height = self.height() - self.top as u32;
        let width = self.width().max((u32::from(letters) + 1) * LETTER as u32);
        self.corner[0] -= ((width - self.width()) / 2) as f32 / self.scale;
        self.top = i32::from(lines) * LINE + LINE - LETTER;
        self.pixmap = blank(width, view_height + self.top as u32, self.background);
        self
    }

    pub fn width(&self) -> u32 {
        self.pixmap.width()
    }

    pub fn height(&self) -> u32 {
        self.pixmap.height()
    }

    /// Pixels to a world unit.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// The part of the world that it shows, and this many world units beyond.
    pub fn view(&self, margin: f32) -> Aabb2 {
        let [left, top] = self.corner;
        let right = left + self.width() as f32 / self.scale;
        let bottom = top - (self.height() as i32 - self.top) as f32 / self.scale;
        Aabb2::new([left - margin, bottom - margin], [right + margin, top + margin])
    }

    /// Red, green, blue and 255, row by row from the top.
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.pixmap.data().as_chunks().0
    }

    /// A square `side` pixels wide. Cheap enough for every unit of a horde.
    pub fn dot(&mut self, centre: impl Into<[f32; 2]>, side: u8, colour: Colour) {
        let centre = self.to_pixels(centre);
        if centre.iter().all(|c| c.is_finite()) {
            let low = centre.map(|c| (c - f32::from(side) / 2.0).round() as i32);
            self.fill(low, low.map(|c| c.saturating_add(side.into())), colour);
        }
    }

    /// A box between two opposite corners. Edges snap to pixels, so neighbours leave no seam.
    pub fn rectangle(&mut self, a: impl Into<[f32; 2]>, b: impl Into<[f32; 2]>, colour: Colour) {
        let (a, b) = (self.to_pixels(a), self.to_pixels(b));
        if !a.iter().chain(&b).any(|c| c.is_nan()) {
            let low = [0, 1].map(|axis| a[axis].min(b[axis]).round() as i32);
            let high = [0, 1].map(|axis| a[axis].max(b[axis]).round() as i32);
            self.fill(low, high, colour);
        }
    }

    /// A box's edge, `width` pixels thick.
    pub fn outline(
        &mut self,
        a: impl Into<[f32; 2]>,
        b: impl Into<[f32; 2]>,
        width: f32,
        colour: Colour,
    ) {
        let ([ax, ay], [bx, by]) = (self.to_pixels(a), self.to_pixels(b));
        let edge = Rect::from_ltrb(ax.min(bx), ay.min(by), ax.max(bx), ay.max(by));
        self.stroke(edge.map(PathBuilder::from_rect), width, colour);
    }

    /// A box's edge, one pixel thick and snapped to pixels, so that a fine grid stays crisp.
    pub fn hairline(&mut self, a: impl Into<[f32; 2]>, b: impl Into<[f32; 2]>, colour: Colour) {
        let (a, b) = (self.to_pixels(a), self.to_pixels(b));
        if !a.iter().chain(&b).any(|c| c.is_nan()) {
            let [left, top] = [0, 1].map(|axis| a[axis].min(b[axis]).round() as i32);
            let [right, bottom] = [0, 1].map(|axis| a[axis].max(b[axis]).round() as i32);
            let past = |edge: i32| edge.saturating_add(1);
            for (x, y) in [(left, top), (right, bottom)] {
                self.fill([x, top], [past(x), past(bottom)], colour);
                self.fill([left, y], [past(right), past(y)], colour);
            }
        }
    }

    pub fn disc(&mut self, centre: impl Into<[f32; 2]>, radius: f32, colour: Colour) {
        if let Some(path) = self.circle(centre, radius) {
            let (paint, rule) = (colour.paint(), FillRule::Winding);
            self.pixmap.fill_path(&path, &paint, rule, Transform::identity(), None);
        }
    }

    /// With no smoothing of its edges, so that neighbours leave no seam.
    pub fn polygon(&mut self, corners: &[[f32; 2]], colour: Colour) {
        let mut path = PathBuilder::new();
        for [x, y] in corners.iter().map(|&corner| self.to_pixels(corner)) {
            if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
        }
        if let Some(path) = path.finish() {
            let paint = Paint { anti_alias: false, ..colour.paint() };
            self.pixmap.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
        }
    }

    /// Colours the sectors that are in view.
    pub fn sectors(&mut self, layout: Layout, colour_of: impl Fn(Coord) -> Option<Colour>) {
        for coord in layout.cover(self.view(1.0)) {
            if let Some(colour) = colour_of(coord) {
                let square = layout.sector_bounds(coord);
                self.rectangle(square.min(), square.max(), colour);
            }
        }
    }

    /// A disc that skips tiny-skia's set-up, and so is cheap enough for every unit of a horde.
    pub fn small_disc(&mut self, centre: impl Into<[f32; 2]>, radius: f32, Colour(colour): Colour) {
        let ([x, y], reach) = (self.to_pixels(centre), radius * self.scale + 0.5);
        let span = |middle: f32, side: u32| {
            (middle - reach + 0.5) as usize..((middle + reach + 0.5) as usize).min(side as usize)
        };
        let (columns, rows) = (span(x, self.width()), span(y, self.height()));
        let width = self.width() as usize;
        let pixels = self.pixmap.data_mut().as_chunks_mut::<4>().0;
        for row in rows {
            let dy = row as f32 + 0.5 - y;
            for column in columns.clone() {
                let dx = column as f32 + 0.5 - x;
                let coverage = (reach - (dx * dx + dy * dy).sqrt()).min(1.0);
                let pixel = &mut pixels[row * width + column];
                match (coverage * f32::from(colour[3])) as u8 {
                    0 => {}
                    255 => *pixel = colour,
                    opacity => blend(pixel, colour, opacity),
                }
            }
        }
    }

    /// A disc's edge, `width` pixels thick.
    pub fn ring(&mut self, centre: impl Into<[f32; 2]>, radius: f32, width: f32, colour: Colour) {
        self.stroke(self.circle(centre, radius), width, colour);
    }

    /// A segment `width` pixels thick. Widths up to 1 are much the fastest.
    pub fn line(
        &mut self,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        width: f32,
        colour: Colour,
    ) {
        let (from, to) = (self.to_pixels(from), self.to_pixels(to));
        let mut path = PathBuilder::new();
        path.move_to(from[0], from[1]);
        path.line_to(to[0], to[1]);
        self.stroke(path.finish(), width, colour);
    }

    /// Writes the `line`th line from the top, from 0, over whatever was there. Each part is ASCII
    /// text in its own colour; `■` makes a swatch for a legend.
    pub fn caption(&mut self, line: u8, parts: &[(&str, Colour)]) {
        let gap = LINE - LETTER;
        let (mut left, top) = (gap, gap + i32::from(line) * LINE);
        self.fill([0, top - gap], [i32::MAX, top + LINE], self.background);
        for &(text, colour) in parts {
            for letter in text.chars() {
                self.letter([left, top], letter, colour);
                left += LETTER;
            }
        }
    }

    /// Copies in another picture, with its top left at this pixel.
    pub fn paste(&mut self, other: &Self, [left, top]: [i32; 2]) {
        let (source, paint) = (other.pixmap.as_ref(), PixmapPaint::default());
        self.pixmap.draw_pixmap(left, top, source, &paint, Transform::identity(), None);
    }

    pub fn save_png(&self, path: &Path) -> Result<(), Failure> {
        self.pixmap
            .save_png(path)
            .map_err(|error| Failure::in_file(path.display(), format!("cannot write it: {error}")))
    }

    fn to_pixels(&self, point: impl Into<[f32; 2]>) -> [f32; 2] {
        let [x, y] = point.into();
        [(x - self.corner[0]) * self.scale, (self.corner[1] - y) * self.scale + self.top as f32]
    }

    fn circle(&self, centre: impl Into<[f32; 2]>, radius: f32) -> Option<tiny_skia::Path> {
        let [x, y] = self.to_pixels(centre);
        PathBuilder::from_circle(x, y, radius * self.scale)
    }

    fn stroke(&mut self, path: Option<tiny_skia::Path>, width: f32, colour: Colour) {
        if let Some(path) = path {
            let stroke = Stroke { width, ..Stroke::default() };
            self.pixmap.stroke_path(&path, &colour.paint(), &stroke, Transform::identity(), None);
        }
    }

    fn letter(&mut self, [left, top]: [i32; 2], letter: char, colour: Colour) {
        const DOT: i32 = LETTER / 8;
        let rows = match letter {
            '■' => [0x7f, 0x7f, 0x7f, 0x7f, 0x7f, 0x7f, 0x7f, 0],
            _ if letter.is_ascii() => BASIC_LEGACY[letter as usize],
            _ => BASIC_LEGACY['?' as usize],
        };
        for (y, row) in (0..).zip(rows) {
            for x in (0..8).filter(|x| row >> x & 1 == 1) {
                let low = [left + x * DOT, top + y * DOT];
                self.fill(low, low.map(|c| c + DOT), colour);
            }
        }
    }

    /// Writes pixels directly: tiny-skia's set-up for each shape would dwarf a dot.
    fn fill(&mut self, low: [i32; 2], high: [i32; 2], Colour(colour): Colour) {
        let (width, height) = (self.width() as i32, self.height() as i32);
        let [left, right] = [low[0], high[0]].map(|x| x.clamp(0, width) as usize);
        let [top, bottom] = [low[1], high[1]].map(|y| y.clamp(0, height) as usize);
        let pixels = self.pixmap.data_mut().as_chunks_mut::<4>().0;
        for y in top..bottom {
            let row = &mut pixels[y * width as usize..][left..right];
            match colour[3] {
                255 => row.fill(colour),
                opacity => row.iter_mut().for_each(|pixel| blend(pixel, colour, opacity)),
            }
        }
    }
}

fn blend(pixel: &mut [u8; 4], colour: [u8; 4], opacity: u8) {
    let opacity = u16::from(opacity);
    for (old, &new) in pixel.iter_mut().zip(&colour[..3]) {
        let sum = u16::from(new) * opacity + u16::from(*old) * (255 - opacity);
        *old = ((sum + 127) / 255) as u8;
    }
}

fn blank(width: u32, height: u32, Colour([red, green, blue, _]): Colour) -> Pixmap {
    let mut pixmap = Pixmap::new(width, height).expect("the sides are clamped to a valid size");
    pixmap.fill(tiny_skia::Color::from_rgba8(red, green, blue, 255));
    pixmap
}
