//! Sector sizes that suit what a layer holds. They are judged from the items alone, so the size in
//! use has no say.

use crate::geometry::limits::LIMIT;
use crate::{Body, Layout};

/// How many bodies to measure the crowd around. Each takes a pass over all.
const SAMPLES: usize = 63;

/// The neighbour whose distance measures a crowd, and the bodies that a sector should hold.
const NEIGHBOURS: usize = 4;

/// In an even crowd of `NEIGHBOURS` to a sector, a sector is this many times as wide as the median
/// distance to that neighbour: √(4π / 3.67).
const SIDE_OVER_DISTANCE: f32 = 1.85;

/// With more sectors, the empty ones would take hundreds of megabytes.
const MOST_SECTORS: f64 = (1 << 22) as f64;

/// A few bodies to a sector where most of them stand, and room for all but the largest.
pub(super) fn for_bodies(layout: &Layout, bodies: impl Iterator<Item = Body>) -> Option<f32> {
    let bodies: Vec<_> = bodies.collect();
    (bodies.len() > NEIGHBOURS).then_some(())?;
    let mut squares = Vec::with_capacity(bodies.len());
    let distance_to_neighbour = |&Body { position: [x, y], .. }: &Body| {
        let offsets = bodies.iter().map(|other| [other.position[0] - x, other.position[1] - y]);
        squares.clear();
        squares.extend(offsets.map(|[x, y]| x * x + y * y));
        squares.select_nth_unstable_by(NEIGHBOURS, f32::total_cmp).1.sqrt()
    };
    let samples = bodies.iter().step_by(bodies.len().div_ceil(SAMPLES));
    let spacing = percentile(50, samples.map(distance_to_neighbour))?;
    let radius = percentile(90, bodies.iter().map(Body::radius))?;
    affordable(layout, (SIDE_OVER_DISTANCE * spacing).max(2.0 * radius))
}

/// About as wide as a stamp, given how wide each item is.
pub(super) fn for_stamps(
    layout: &Layout,
    reach: f32,
    widths: impl Iterator<Item = f32>,
) -> Option<f32> {
    affordable(layout, percentile(50, widths)? + 2.0 * reach)
}

fn percentile(percent: u64, values: impl Iterator<Item = f32>) -> Option<f32> {
    let mut values: Vec<_> = values.collect();
    let place = (values.len().checked_sub(1)? as u64 * percent / 100) as usize;
    Some(*values.select_nth_unstable_by(place, f32::total_cmp).1)
}

/// No smaller than `size`, with two digits, and such that the same area makes a layout.
fn affordable(layout: &Layout, size: f32) -> Option<f32> {
    let sides = if layout.is_open() { [0.0; 2] } else { layout.bounds().size() };
    let [width, height] = sides.map(f64::from);
    let least = (width * height / MOST_SECTORS).sqrt().max(width.max(height) / MOST_SECTORS);
    let size = f64::from(size).max(least).min(LIMIT.into());
    (size >= f32::MIN_POSITIVE.into()).then_some(())?;
    let mut unit = 1e17;
    while size < 10.0 * unit {
        unit /= 10.0;
    }
    // The allowance keeps a size that has two digits already from going up by one.
    Some(((size / unit - 1e-4).ceil() * unit) as f32)
}
