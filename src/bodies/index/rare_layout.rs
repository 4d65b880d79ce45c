//! Cells for a group that is rare among a layer's bodies.

use super::size_level::LevelKey;
use crate::geometry::Aabb2;
use crate::grid::{Axes, Layout};
use crate::support::float::greater;

/// A group is rare with at most one body in this many.
pub(crate) const RARITY: u64 = 64;

/// Cells over those of the positions that are in a sector, with two to a cell on average. `None` if
/// there are none.
pub(crate) fn layout_around(
    positions: impl ExactSizeIterator<Item = [f32; 2]>,
    sectors: &Axes,
) -> Option<Layout> {
    let len = positions.len() as f32;
    let inside = positions.filter(|&position| sectors.contains(position));
    let area = inside.fold(Aabb2::EMPTY, |area, position| area.union(&Aabb2::point(position)));
    let [width, height] = area.size();
    let spacing = greater((2.0 * width * height / len).sqrt(), width.max(height) / len);
    let size = greater(spacing, 2.0 * LevelKey::base_radius(sectors));
    let count = [(width / size) as u32 + 1, (height / size) as u32 + 1];
    (width >= 0.0).then(|| Layout::unchecked(area.min, [size; 2], count))
}
