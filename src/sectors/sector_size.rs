//! Sector sizes that suit what a layer holds. They follow from the items alone, whatever size is
//! in use.

use crate::geometry::{Body, LIMIT};
use crate::support::vector::to_f64;
use glam::Vec2;

/// How many bodies to measure the crowd around. Each takes a pass over all.
const SAMPLES: usize = 63;

/// The neighbour whose distance measures a crowd, and the bodies that a sector should hold.
const NEIGHBOURS: usize = 4;

/// In an even crowd of `NEIGHBOURS` to a sector, a sector is this many times as wide as the median
/// distance to that neighbour: √(4π / 3.67).
const SIDE_OVER_DISTANCE: f32 = 1.85;

/// With more sectors, the empty ones would take hundreds of megabytes.
const MAX_SECTORS: f64 = (1 << 22) as f64;

/// A few bodies to a sector where most of them stand, and room for all but the largest. `area`
/// is the size of the layout, or zero if there is none.
pub(crate) fn for_bodies(area: [f32; 2], bodies: impl Iterator<Item = Body>) -> Option<f32> {
    let bodies: Vec<_> = bodies.collect();
    if bodies.len() <= NEIGHBOURS {
        return None;
    }
    let mut squares = Vec::with_capacity(bodies.len());
    let distance_to_neighbour = |body: &Body| {
        let position = Vec2::from(body.position);
        squares.clear();
        squares.extend(bodies.iter().map(|other| position.distance_squared(other.position.into())));
        squares.select_nth_unstable_by(NEIGHBOURS, f32::total_cmp).1.sqrt()
    };
    let samples = bodies.iter().step_by(bodies.len().div_ceil(SAMPLES));
    let spacing = percentile(50, samples.map(distance_to_neighbour))?;
    let radius = percentile(90, bodies.iter().map(Body::radius))?;
    affordable(area, (SIDE_OVER_DISTANCE * spacing).max(2.0 * radius))
}

/// About as wide as a stamp, given how wide each item is.
pub(crate) fn for_stamps(
    area: [f32; 2],
    reach: f32,
    widths: impl Iterator<Item = f32>,
) -> Option<f32> {
    affordable(area, percentile(50, widths)? + 2.0 * reach)
}

fn percentile(percent: u64, values: impl Iterator<Item = f32>) -> Option<f32> {
    let mut values: Vec<_> = values.collect();
    let index = (values.len().checked_sub(1)? as u64 * percent / 100) as usize;
    Some(*values.select_nth_unstable_by(index, f32::total_cmp).1)
}

/// A size of two significant digits that is no smaller than `size`, and cuts the area into at most
/// [`MAX_SECTORS`].
fn affordable(area: [f32; 2], size: f32) -> Option<f32> {
    let [width, height] = to_f64(area);
    let least = (width * height / MAX_SECTORS).sqrt().max(width.max(height) / MAX_SECTORS);
    let size = f64::from(size).max(least).min(LIMIT.into());
    if size < f32::MIN_POSITIVE.into() {
        return None;
    }
    let mut unit = 1e17;
    while size < 10.0 * unit {
        unit /= 10.0;
    }
    // The allowance keeps a size that has two digits already from going up by one.
    Some(((size / unit - 1e-4).ceil() * unit) as f32)
}
