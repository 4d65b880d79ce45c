//! The figures that help to tune a layer.

use super::coord::Coord;
use super::layouts::Layout;
use std::fmt;

/// How a layer's items are spread over its sectors, and what it costs. Every layer has a `stats`
/// method that gives it, and it prints as one line.
///
/// Working it out visits every item and may allocate, so ask now and then and not in every tick.
/// The bytes and the suggestion vary between machines and releases: keep them out of a game's
/// rules.
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [4, 4])?;
/// let mut horde = PackedGrid::new(layout);
/// horde.rebuild([[1.0, 1.0], [2.0, 3.0], [15.0, 5.0], [-9.0, 0.0]].map(|at| Body::new(at, 0.5)))?;
///
/// let stats = horde.stats();
/// assert_eq!((stats.occupancy(), stats.outside), (2.0 / 16.0, 1));
/// assert_eq!(stats.fullest, Some((Coord::new(0, 0), 2)));
/// # Ok::<(), sectorgrid::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LayerStats {
    /// The bodies, rays or whatever else the layer holds.
    pub items: usize,
    /// The layout's sectors or, without a layout, those in use.
    pub sectors: usize,
    /// The sectors that hold an item.
    pub occupied: usize,
    /// The sector that holds the most, and how many. The lower coordinate wins a tie.
    pub fullest: Option<(Coord, usize)>,
    /// The items that are in no sector. Many of them call for a larger layout.
    pub outside: usize,
    /// The memory in use now, not counting what payloads and your own sectors own.
    pub bytes: usize,
    /// A sector size that suits the items as they are now. `None` if they are too few to tell, or
    /// if the size is a rule of the game, as it is for counters, fog and flow.
    pub suggested_sector_size: Option<f32>,
}

impl LayerStats {
    /// The share of the sectors that hold an item, from 0 to 1.
    pub fn occupancy(&self) -> f32 {
        self.occupied as f32 / self.sectors.max(1) as f32
    }

    /// From the number of items in each sector. Empty ones may be left out.
    pub(crate) fn of_sectors(
        sectors: usize,
        counts: impl Iterator<Item = (Coord, usize)>,
        bytes: usize,
    ) -> Self {
        let (mut items, mut occupied, mut fullest) = (0usize, 0, None);
        for (coord, count) in counts.filter(|&(_, count)| count > 0) {
            (items, occupied) = (items.saturating_add(count), occupied + 1);
            if fullest.is_none_or(|(at, most)| (count, at) > (most, coord)) {
                fullest = Some((coord, count));
            }
        }
        Self { items, sectors, occupied, fullest, outside: 0, bytes, suggested_sector_size: None }
    }

    /// From each item's sector, if it has one.
    pub(crate) fn of_items(
        layout: &Layout,
        sectors_of_items: impl Iterator<Item = Option<Coord>>,
        bytes: usize,
    ) -> Self {
        let mut sectors_of_items: Vec<_> = sectors_of_items.collect();
        sectors_of_items.sort_unstable();
        let counts =
            sectors_of_items.chunk_by(|a, b| a == b).filter_map(|run| Some((run[0]?, run.len())));
        let inside = Self::of_sectors(layout.sector_count(), counts, bytes);
        Self {
            items: sectors_of_items.len(),
            outside: sectors_of_items.len() - inside.items,
            ..inside
        }
    }
}

impl fmt::Display for LayerStats {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { items, sectors, occupied, outside, bytes, .. } = self;
        write!(f, "{items} items in {occupied} of {sectors} sectors, ")?;
        if let Some((Coord { x, y }, count)) = self.fullest {
            write!(f, "the fullest is ({x}, {y}) with {count}, ")?;
        }
        write!(f, "{outside} outside, {bytes} bytes")?;
        self.suggested_sector_size.map_or(Ok(()), |size| write!(f, "; try sectors of {size}"))
    }
}
