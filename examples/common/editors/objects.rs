//! Tiled's objects, and the outline of each.

use std::f64::consts::TAU;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::outline::Outline;

/// In pixels.
const FARTHEST: f64 = 1e9;
/// Sines differ in their last bits between machines, so points are rounded to this part of a pixel.
const PRECISION: f64 = 1.0 / 256.0;
const SIDES_OF_AN_ELLIPSE: u8 = 64;

/// With the names of the JSON form. It is a rectangle unless a field says otherwise.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Object {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    /// In degrees, clockwise around (x, y).
    pub rotation: f64,
    /// The tile that it shows, or 0.
    pub gid: u32,
    pub template: String,
    pub ellipse: bool,
    pub capsule: bool,
    pub point: bool,
    pub text: Option<IgnoredAny>,
    pub polygon: Vec<Point>,
    pub polyline: Vec<Point>,
}

/// From the object's position.
#[derive(Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Object {
    /// Points and text have none.
    pub fn outline(self, offset: [f32; 2], cell_size: [u32; 2]) -> Result<Option<Outline>, String> {
        if !self.template.is_empty() {
            return Err("an object's shape is in a template: detach it in Tiled".into());
        }
        let (sin, cos) = self.rotation.to_radians().sin_cos();
        let in_cells = |[x, y]: [f64; 2]| {
            let turned = [self.x + x * cos - y * sin, self.y + x * sin + y * cos];
            let pixels = [0, 1].map(|axis| turned[axis] + f64::from(offset[axis]));
            if !pixels.iter().all(|value| value.abs() <= FARTHEST) {
                return Err(format!("an object is not within {FARTHEST} pixels of the origin"));
            }
            let rounded = pixels.map(|value| (value / PRECISION).round() * PRECISION);
            Ok([0, 1].map(|axis| rounded[axis] / f64::from(cell_size[axis])))
        };
        let points = self.points(cell_size).into_iter().map(in_cells).collect::<Result<_, _>>()?;
        Ok(Outline::new(points, self.polyline.is_empty()))
    }

    /// From the object's position, before it is turned.
    fn points(&self, cell_size: [u32; 2]) -> Vec<[f64; 2]> {
        let size @ [width, height] = [self.width, self.height];
        let rectangle = |[x, y]: [f64; 2]| vec![[0.0, 0.0], [x, 0.0], [x, y], [0.0, y]];
        if !self.polygon.is_empty() || !self.polyline.is_empty() {
            self.polygon.iter().chain(&self.polyline).map(|point| [point.x, point.y]).collect()
        } else if self.gid != 0 {
            // A tile stands on its position. Old maps do not save its size.
            let [width, height] = if size == [0.0; 2] { cell_size.map(f64::from) } else { size };
            rectangle([width, -height])
        } else if self.point || self.text.is_some() || size == [0.0; 2] {
            Vec::new()
        } else if self.ellipse {
            rounded_rectangle(size, [width / 2.0, height / 2.0])
        } else if self.capsule {
            rounded_rectangle(size, [width.min(height) / 2.0; 2])
        } else {
            rectangle(size)
        }
    }
}

fn rounded_rectangle(size: [f64; 2], radii: [f64; 2]) -> Vec<[f64; 2]> {
    let point = |n: u8| {
        let (sin, cos) = ((f64::from(n) + 0.5) / f64::from(SIDES_OF_AN_ELLIPSE) * TAU).sin_cos();
        [(0, cos), (1, sin)].map(|(axis, part): (usize, f64)| {
            let centre = if part < 0.0 { radii[axis] } else { size[axis] - radii[axis] };
            centre + radii[axis] * part
        })
    };
    (0..SIDES_OF_AN_ELLIPSE).map(point).collect()
}
