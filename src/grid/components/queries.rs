//! The components' edits and answers.

use super::ids::{ComponentChange, ComponentId, Table};
use super::labels::Labels;
use super::repair::ComponentRepair;
use super::tile::{SIDE, Tile};
use crate::error::{Error, ErrorKind, FirstError};
use crate::grid::coord::Coord;
use crate::grid::lattice::Lattice;
use crate::grid::padded_grid::PaddedGrid;
use crate::grid::rect::Rect;
use crate::grid::sectors::Sectors;
use crate::grid::tiles::corner_of_tile;
use crate::support::bits::ones;
use crate::support::memory::{bytes, reusing_clone};
use std::fmt;

/// After an edit of more sectors than a building has, buffers of more bytes than this are given back.
const KEPT_BYTES: usize = 16 << 10;
const BUILDING: usize = 64;

/// The rooms, islands or networks of a grid: its open sectors, joined by their sides. It serves any
/// layout, a sparse grid, or a field of either.
///
/// A component keeps its id until it is split or merged, and then the larger part keeps it. So a
/// game can hold a value for each, in slotmap's `SecondaryMap`, and follow the
/// [changes](Self::changes).
///
/// ```
/// use sectorgrid::{ComponentChange, Components, prelude::*};
///
/// let layout = Layout::new([0.0, 0.0], [1.0, 1.0], [8, 4])?;
/// let mut walls = Grid::from_fn(layout, |at| at.x == 2);
/// let mut rooms = Components::new(&walls, |&wall| !wall);
/// let [closet, hall] = [[0, 0], [7, 0]].map(|at| rooms.id_of(at).unwrap());
/// assert_eq!((rooms.size(closet), rooms.size(hall)), (8, 20));
///
/// walls[[2, 1]] = false;
/// rooms.update(&walls, [[2, 1]], |&wall| !wall)?;
/// let merged = ComponentChange::Merged { from: closet, into: hall, sectors: 8, total: 28 };
/// assert_eq!(rooms.changes(), [merged, ComponentChange::Removed(closet)]);
/// # Ok::<(), sectorgrid::Error>(())
/// ```
#[doc(alias = "rooms", alias = "regions", alias = "islands")]
pub struct Components {
    pub(super) labels: Labels,
    pub(super) table: Table,
    pub(super) changes: Vec<ComponentChange>,
    /// The sectors of an update, and whether each is open. They are all asked about first, so that
    /// a callback that panics changes nothing.
    edits: Vec<(Coord, bool)>,
    repair: ComponentRepair,
}

reusing_clone!([] Components { labels, table, changes } scratch { edits, repair });

impl Components {
    /// Finds the components of the sectors for which `is_open` is true. A sparse grid's sectors that
    /// are not in use are closed.
    pub fn new<G: Sectors>(grid: &G, mut is_open: impl FnMut(&G::Sector) -> bool) -> Self {
        let mut components = Self::closed(grid.lattice());
        grid.iter().filter(|(_, sector)| is_open(sector)).for_each(|(at, _)| components.open(at));
        components.finish_opening();
        components
    }

    /// Follows an edit of the grid. `changed` names the sectors that may have opened or closed, in
    /// any order. It is one edit, so a wall that is moved merges nothing on its way.
    ///
    /// It takes time for those sectors, and for the smaller side of each split or merge.
    ///
    /// # Errors
    /// Names the first sector that is outside the layout. The others are taken even so. If the grid
    /// has other sectors than the components were made for, no sector is taken.
    pub fn update<G: Sectors>(
        &mut self,
        grid: &G,
        changed: impl IntoIterator<Item = impl Into<Coord>>,
        mut is_open: impl FnMut(&G::Sector) -> bool,
    ) -> Result<(), Error> {
        self.changes.clear();
        let (lattice, mut error) = (grid.lattice(), FirstError::default());
        if lattice != self.labels.lattice {
            return Err(self.misfit(lattice));
        }
        self.edits.clear();
        for (index, at) in changed.into_iter().map(Into::into).enumerate() {
            match lattice.resolve(at) {
                Some(at) => self.edits.push((at, grid.get(at).is_some_and(&mut is_open))),
                None => error.note(index, || Err(outside(at, lattice))),
            }
        }
        self.apply_edits();
        error.or(())
    }

    /// What the last [`update`](Self::update) did. Each new id comes before any change that gives
    /// it sectors, and the removals come last. A component that only grew or shrank is not listed.
    #[inline]
    pub fn changes(&self) -> &[ComponentChange] {
        &self.changes
    }

    /// The component of a sector, or `None` if it is closed or outside the layout.
    #[inline]
    pub fn id_of(&self, sector: impl Into<Coord>) -> Option<ComponentId> {
        self.of(sector.into())
    }

    /// The sectors of a component. A stale id has none.
    #[inline]
    pub fn sectors(&self, id: ComponentId) -> impl Iterator<Item = Coord> + Clone {
        let tiles = self.table.get(id).map_or(Rect::EMPTY, |component| component.tiles);
        self.labels.tiles_in(tiles).flat_map(move |tile| sectors_in(tile, id)).take(self.size(id))
    }

    /// The number of a component's sectors, and 0 for a stale id.
    #[inline]
    pub fn size(&self, id: ComponentId) -> usize {
        self.table.get(id).map_or(0, |component| component.size as usize)
    }

    /// Every component, in the order of ids.
    #[inline]
    pub fn ids(&self) -> impl Iterator<Item = ComponentId> + Clone {
        self.table.iter().map(|(id, _)| id)
    }

    /// Whether an id names a component.
    #[inline]
    pub fn contains(&self, id: ComponentId) -> bool {
        self.table.contains(id)
    }

    /// The number of components.
    #[inline]
    pub fn len(&self) -> usize {
        self.table.len()
    }

    /// Whether no sector is open.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub(crate) fn closed(lattice: Lattice) -> Self {
        let (changes, edits, repair) = Default::default();
        Self { labels: Labels::new(lattice), table: Table::new(), changes, edits, repair }
    }

    /// A sector of the lattice. It shows after [`Self::finish_opening`].
    #[inline]
    pub(super) fn open(&mut self, at: Coord) {
        self.repair.set(&mut self.labels, at, true);
    }

    #[inline]
    pub(super) fn finish_opening(&mut self) {
        std::mem::take(&mut self.repair).run(&mut self.labels, &mut self.table, &mut |_| {});
    }

    #[inline]
    fn apply_edits(&mut self) {
        let Self { labels, table, changes, edits, repair } = self;
        apply(labels, table, repair, edits.iter().copied(), &mut |change| changes.push(change));
        if bytes(edits) > KEPT_BYTES {
            *edits = Vec::new();
        }
    }

    /// [`Self::update`] for sectors of the lattice, of which those that cost 0 are closed. It lists
    /// no changes, and borrows its buffers so that several sets of components can share them.
    #[inline(never)]
    pub(crate) fn repair(
        &mut self,
        costs: &PaddedGrid,
        changed: &[Coord],
        buffers: &mut ComponentRepair,
    ) {
        let edits = changed.iter().map(|&at| (at, costs[at] != 0));
        apply(&mut self.labels, &mut self.table, buffers, edits, &mut |_| {});
    }

    #[inline(always)]
    pub(crate) fn of(&self, sector: Coord) -> Option<ComponentId> {
        let (tile, sector) = self.labels.tile_over(sector)?;
        let tile = &self.labels.tiles[tile];
        Some(tile.regions.get(usize::from(tile.label(sector)).wrapping_sub(1))?.component)
    }

    /// A sector's region within its tile, from 1, or 0 if it is closed.
    #[inline(always)]
    pub(crate) fn region_of(&self, sector: Coord) -> u8 {
        self.labels.tile_over(sector).map_or(0, |(tile, at)| self.labels.tiles[tile].label(at))
    }

    /// Whether any sector of a tile of the lattice is in this component.
    #[inline]
    pub(crate) fn reaches_tile(&self, id: ComponentId, tile: Coord) -> bool {
        self.labels.index_of(tile).is_some_and(|index| reaches(&self.labels.tiles[index], id))
    }

    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        let scratch = bytes(&self.edits) + self.repair.bytes();
        self.labels.bytes() + self.table.bytes() + bytes(&self.changes) + scratch
    }

    #[cold]
    fn misfit(&self, lattice: Lattice) -> Error {
        let own = self.labels.lattice;
        let detail = format_args!("has {lattice}, but the components were made for {own}");
        Error::new(ErrorKind::Layout, "the grid", detail)
    }
}

#[inline]
fn apply(
    labels: &mut Labels,
    table: &mut Table,
    repair: &mut ComponentRepair,
    edits: impl ExactSizeIterator<Item = (Coord, bool)>,
    note: &mut dyn FnMut(ComponentChange),
) {
    let count = edits.len();
    for (at, is_open) in edits {
        if count == 1 && ComponentRepair::try_alone(labels, table, at, is_open) {
            return;
        }
        repair.set(labels, at, is_open);
    }
    repair.run(labels, table, note);
    if count > BUILDING && repair.bytes() > KEPT_BYTES {
        *repair = ComponentRepair::default();
    }
}

#[inline]
fn reaches(tile: &Tile, id: ComponentId) -> bool {
    tile.regions.iter().any(|region| region.component == id)
}

#[inline]
fn sectors_in(tile: &Tile, id: ComponentId) -> impl Iterator<Item = Coord> + Clone {
    let rows = if reaches(tile, id) { 0..SIDE } else { 0..0 };
    rows.flat_map(move |y| {
        ones(tile.open_in_row(y).into())
            .filter(move |&x| tile.regions[usize::from(tile.labels[y][x]) - 1].component == id)
            .map(move |x| corner_of_tile(tile.at) + [x as i32, y as i32])
    })
}

#[cold]
fn outside(Coord { x, y }: Coord, lattice: Lattice) -> Error {
    let detail =
        format_args!("is for sector ({x}, {y}): it must be inside the layout of {lattice}");
    Error::new(ErrorKind::Coordinate, "change", detail)
}

impl fmt::Debug for Components {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sizes = self.ids().map(|id| (id, self.size(id)));
        let sizes = fmt::from_fn(|f| f.debug_map().entries(sizes.clone()).finish());
        f.debug_struct("Components").field("sizes", &sizes).finish_non_exhaustive()
    }
}
