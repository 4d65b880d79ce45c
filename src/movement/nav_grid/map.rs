//! The map's terrain and its classes, and the edits of both.

use super::blocks::Blocks;
use super::class::{ClassId, MoveClass};
use super::class_map::{ClassMap, width_of};
use super::exits::Exits;
use super::repair::{KEPT_CAPACITY, Repair};
use crate::error::{Error, ErrorKind, FirstError};
use crate::geometry::{DisplayVector, EXTENT, Number, Shape};
use crate::grid::{Coord, Cover, Grid, LayerStats, Layout, Rect, Tiling, sectors_of_tile, tile_of};
use crate::support::bits::pack;
use crate::support::counting_sort::sort_keys;
use crate::support::memory::{bytes, reusing_clone};
use std::fmt;
use std::ops::Deref;

/// The most sectors that a unit may be wide.
const MAX_WIDTH: usize = 32;

/// The most blocks of one class, over all widths.
const MAX_BLOCKS: usize = 1 << 28;

/// Walls and the cost of the ground, for units of every radius up to a largest one.
///
/// A sector costs from 1, for open ground, to 255. A cost of 0 is a wall, and so is everything
/// outside the layout. An edit repairs only what it touches, and every query sees it at once.
///
/// That is how the default class reads a sector's byte, which is its *terrain*. Other
/// [classes](MoveClass) may read it otherwise, so that one map serves boats, flyers and the owner
/// of a gate. The queries are those of [`ClassMap`].
///
/// A unit of radius `r` needs a *block* of `k × k` sectors, where `k = max(1, ceil(2r / size))`,
/// and is in the block whose centre is nearest. A block is free if it has no wall, and costs as its
/// dearest sector. Units step between free blocks, to 8 neighbours, and cut no corner.
///
/// ```
/// use sectorgrid::{movement::*, prelude::*};
///
/// let layout = Layout::new([0.0, 0.0], [1.0, 1.0], [64, 64])?;
/// let mut map = NavGrid::new(layout, 1.5)?;
/// map.fill(Aabb2::new([8.0, 8.0], [11.0, 11.0]), 0)?; // a building
///
/// let (scout, click) = ([2.5, 9.5], [8.2, 9.5]);
/// assert!(!map.is_reachable(scout, click, 0.4));
/// assert_eq!(map.nearest_reachable(scout, click, 0.4), Some([7.5, 9.5]));
/// assert_eq!(map.slide(Disc::new(scout, 0.5), [90.0, 1.0]), [7.5, 10.5]);
/// # Ok::<(), sectorgrid::Error>(())
/// ```
pub struct NavGrid {
    sectors: Grid<u8>,
    /// By id.
    classes: Vec<Class>,
    /// It answers for a class that the map lacks.
    nowhere: ClassMap,
    /// How many sectors have each terrain, and whether a write has brought one into use, or out.
    histogram: [u32; 256],
    has_other_terrains: bool,
    /// Rectangles that hold every sector whose terrain has changed.
    changed: Vec<Rect>,
    repair: Repair,
    /// The items of a `set_costs`, held back until its iterator has ended.
    writes: Vec<(Coord, u8)>,
    /// Each write's tile and its place in the list, for sorting.
    write_keys: Vec<u64>,
}

reusing_clone!([] NavGrid { sectors, classes, nowhere, histogram } scratch {
    has_other_terrains, changed, repair, writes, write_keys
});

struct Class {
    map: ClassMap,
    rules: MoveClass,
    has_speeds: bool,
}

reusing_clone!([] Class { map, rules, has_speeds });

impl NavGrid {
    /// Open ground, for units whose radius is at most `max_radius`.
    ///
    /// # Errors
    /// If the sectors are not square, or `max_radius` is NaN, negative or over 16 sectors. Each
    /// width of unit has a grid of its own, and those may have 2^28 sectors between them.
    pub fn new(layout: Layout, max_radius: f32) -> Result<Self, Error> {
        Self::from_fn(layout, max_radius, |_| 1)
    }

    /// A map whose costs come from their coordinates, row by row from the bottom.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn from_fn(
        layout: Layout,
        max_radius: f32,
        cost: impl FnMut(Coord) -> u8,
    ) -> Result<Self, Error> {
        count_widths(&layout, max_radius)?;
        let mut map = Self::without_classes(Grid::from_fn(layout, cost), max_radius);
        map.add_class(MoveClass::default()).map(|_| map)
    }

    /// Its widths have been counted. The caller adds the default class.
    pub(super) fn without_classes(sectors: Grid<u8>, max_radius: f32) -> Self {
        let mut histogram = [0; 256];
        sectors.as_slice().iter().for_each(|&terrain| histogram[usize::from(terrain)] += 1);
        Self {
            nowhere: ClassMap::nowhere(sectors.layout, max_radius),
            sectors,
            classes: Vec::new(),
            histogram,
            has_other_terrains: false,
            changed: Vec::new(),
            repair: Repair::default(),
            writes: Vec::new(),
            write_keys: Vec::new(),
        }
    }

    /// Adds a kind of mover. It takes about as much memory as the map did, or next to none if every
    /// terrain costs it the same.
    ///
    /// ```
    /// use sectorgrid::{movement::*, prelude::*};
    ///
    /// const WATER: u8 = 200;
    /// let layout = Layout::new([0.0, 0.0], [1.0, 1.0], [64, 64])?;
    /// let mut map = NavGrid::from_fn(layout, 0.5, |at| if at.x == 32 { WATER } else { 1 })?;
    /// let walkers = map.add_class(MoveClass::new(|terrain| u8::from(terrain == 1)))?;
    /// let flyers = map.add_class(MoveClass::new(|_| 1))?;
    ///
    /// let (from, to) = ([2.5, 2.5], [60.5, 2.5]);
    /// assert!(!map.for_class(walkers).is_reachable(from, to, 0.4));
    /// let mut finder = PathFinder::new();
    /// assert_eq!(finder.find(map.for_class(flyers), from, to, 0.4).unwrap().cost(), 58.0);
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a speed is out of its range, or the map has 256 classes already.
    pub fn add_class(&mut self, class: MoveClass) -> Result<ClassId, Error> {
        class.check()?;
        let id = u8::try_from(self.classes.len()).map(ClassId).map_err(|_| {
            Error::new(ErrorKind::Capacity, "the class", "is past the limit of 256 in a map")
        })?;
        self.classes.reserve_exact(1);
        self.classes.push(Class { map: self.nowhere.clone(), rules: class, has_speeds: false });
        self.define(id, class);
        Ok(id)
    }

    /// Gives a class new costs and speeds: for a new ally's gates, say. It may be the default one.
    ///
    /// # Errors
    /// If the map has no such class, or a speed is out of its range.
    pub fn redefine_class(&mut self, id: ClassId, class: MoveClass) -> Result<(), Error> {
        self.check_class(id)?;
        class.check()?;
        self.define(id, class);
        Ok(())
    }

    fn define(&mut self, id: ClassId, rules: MoveClass) {
        let (rect, count) =
            (self.sectors.layout.rect(), width_of(&self.sectors.layout, self.nowhere.max_radius()));
        let (class, widths) = (&mut self.classes[id.index()], 1..count as i32 + 1);
        let (old, is_new) =
            (std::mem::replace(&mut class.rules, rules), class.map.widths.is_empty());
        class.has_speeds = rules.has_speeds();
        if is_new && rules.even_cost().is_none() {
            class.map.widths = widths.clone().map(|width| Blocks::new(rect, width)).collect();
            self.changed.push(rect);
        } else if !is_new && old.costs != rules.costs {
            // It is edited like any other, so that a crowd can follow the change.
            for blocks in class.map.widths.iter_mut().filter(|blocks| blocks.costs.is_even()) {
                *blocks = blocks.editable();
            }
            let differs = |&at: &Coord| old.cost(self.sectors[at]) != rules.cost(self.sectors[at]);
            let tiles = Tiling::of(rect).all().coords().map(|tile| {
                let sectors = sectors_of_tile(tile, &rect).coords();
                sectors.filter(differs).fold(Rect::EMPTY, Rect::including)
            });
            self.changed.extend(tiles.filter(|rect| !rect.is_empty()));
        }
        self.repair_class(id.index(), true);
        self.forget_changes();
        if let Some(cost) = rules.even_cost() {
            let even = widths.map(|width| Blocks::even(rect, width, cost));
            self.classes[id.index()].map.widths = even.collect();
        }
    }

    /// The map as a class sees it. For one that the map lacks, every query finds nothing.
    #[inline]
    pub fn for_class(&self, id: ClassId) -> &ClassMap {
        self.classes.get(id.index()).map_or(&self.nowhere, |class| &class.map)
    }

    /// A class's costs and speeds. `None` if the map lacks it.
    #[inline]
    pub fn class(&self, id: ClassId) -> Option<&MoveClass> {
        Some(&self.classes.get(id.index())?.rules)
    }

    /// Every class, from the default one on.
    #[inline]
    pub fn classes(&self) -> impl Iterator<Item = (ClassId, &MoveClass)> + Clone {
        (0..=u8::MAX).map(ClassId).zip(self.classes.iter().map(|class| &class.rules))
    }

    pub(crate) fn check_class(&self, id: ClassId) -> Result<(), Error> {
        let (ClassId(number), count) = (id, self.classes.len());
        let detail = format_args!("{number} is unknown: this map has {count}, numbered from 0");
        self.class(id).map(|_| ()).ok_or_else(|| Error::new(ErrorKind::StaleId, "class", detail))
    }

    /// Whether the terrain changes anyone's speed.
    pub(crate) fn has_speeds(&self) -> bool {
        self.classes.iter().any(|class| class.has_speeds)
    }

    /// Sets one sector's terrain, which is its cost to the default class. One edit serves every
    /// class, and repairs only those whose cost it changes. For several, [`set_costs`](Self::set_costs) is quicker.
    ///
    /// # Errors
    /// If the sector is outside the layout.
    pub fn set_cost(&mut self, coord: impl Into<Coord>, cost: u8) -> Result<(), Error> {
        let coord = coord.into();
        self.sectors.layout.check_inside("cost", coord)?;
        self.set_costs([(coord, cost)])
    }

    /// Sets the costs of any number of sectors, in one repair. If a sector comes twice, the last
    /// cost stands.
    ///
    /// # Errors
    /// Names the first sector that is outside the layout. The others are taken even so.
    pub fn set_costs(
        &mut self,
        costs: impl IntoIterator<Item = (impl Into<Coord>, u8)>,
    ) -> Result<(), Error> {
        let (rect, mut error) = (self.sectors.layout.rect(), FirstError::default());
        self.writes.clear();
        for (index, (coord, cost)) in costs.into_iter().enumerate() {
            match coord.into() {
                coord if rect.contains(coord) => self.writes.push((coord, cost)),
                outside => error.note(index, || self.sectors.layout.check_inside("cost", outside)),
            }
        }
        self.apply_writes();
        error.or(())
    }

    /// Writes that are far apart get a rectangle each, so that nothing between them is repaired.
    fn apply_writes(&mut self) {
        let (mut writes, mut keys) =
            (std::mem::take(&mut self.writes), std::mem::take(&mut self.write_keys));
        for (&(coord, cost), place) in writes.iter().zip(0..) {
            if self.write(coord, cost) {
                keys.push(pack(self.sectors.layout.index_unchecked(tile_of(coord)).0, place));
            }
        }
        sort_keys(&mut keys);
        for tile in keys.chunk_by(|a, b| a >> 32 == b >> 32) {
            let coords = tile.iter().map(|&key| writes[key as u32 as usize].0);
            self.changed.push(coords.fold(Rect::EMPTY, Rect::including));
        }
        writes.clear();
        writes.shrink_to(KEPT_CAPACITY);
        keys.clear();
        keys.shrink_to(KEPT_CAPACITY);
        (self.writes, self.write_keys) = (writes, keys);
        self.run_repair();
    }

    /// Sets the cost of the [footprint](Layout::footprint) of a box or a disc: a building, say.
    /// What lies outside the layout is left out.
    ///
    /// # Errors
    /// If the shape has a NaN, a negative radius, or a number beyond ±1e18.
    pub fn fill(&mut self, shape: impl Into<Shape>, cost: u8) -> Result<(), Error> {
        self.fill_shape(shape.into(), cost)
    }

    fn fill_shape(&mut self, shape: Shape, cost: u8) -> Result<(), Error> {
        shape.check("the filled area")?;
        let mut changed = Rect::EMPTY;
        for coord in Cover::new(self.sectors.layout.axes, shape).without_edge().coords() {
            if self.write(coord, cost) {
                changed = changed.including(coord);
            }
        }
        self.changed.extend(Some(changed).filter(|rect| !rect.is_empty()));
        self.run_repair();
        Ok(())
    }

    /// Returns whether that is a change.
    fn write(&mut self, coord: Coord, cost: u8) -> bool {
        let old = std::mem::replace(&mut self.sectors[coord], cost);
        self.histogram[usize::from(old)] -= 1;
        self.histogram[usize::from(cost)] += 1;
        self.has_other_terrains |=
            self.histogram[usize::from(old)] == 0 || self.histogram[usize::from(cost)] == 1;
        old != cost
    }

    fn run_repair(&mut self) {
        let has_other_terrains = std::mem::take(&mut self.has_other_terrains);
        (0..self.classes.len()).for_each(|class| self.repair_class(class, has_other_terrains));
        self.forget_changes();
    }

    fn repair_class(&mut self, index: usize, has_other_costs: bool) {
        let Class { map, rules, .. } = &mut self.classes[index];
        if has_other_costs {
            let in_use = rules.costs.iter().zip(&self.histogram).filter(|&(_, &count)| count > 0);
            let costs = in_use.map(|(&cost, _)| cost).filter(|&cost| cost != 0);
            map.cost_range = [costs.clone().min(), costs.max()].map(|cost| cost.unwrap_or(1));
        }
        if !map.is_even() {
            let cost = |at: Coord| rules.cost(self.sectors[at]);
            self.repair.run((index, &mut map.widths), &self.changed, cost);
        }
    }

    fn forget_changes(&mut self) {
        self.changed.clear();
        self.changed.shrink_to(KEPT_CAPACITY);
    }

    /// Keeps what the next edit changes, until [`Self::forget_edit`].
    pub(crate) fn record_edit(&mut self) {
        self.repair.is_recording = true;
    }

    pub(crate) fn forget_edit(&mut self) {
        self.repair.forget();
    }

    /// Rectangles that hold every sector whose cost to a class the recorded edit changed.
    pub(crate) fn last_edit(&self, class: ClassId) -> &[Rect] {
        self.repair
            .edit(class.index(), 1)
            .map_or(&[], |edit| &self.repair.rects[edit.rects.clone()])
    }

    /// The ways out of the recorded edit's walls.
    pub(crate) fn exits(&self, class: ClassId, width: u8) -> Exits<'_> {
        let edit = self.repair.edit(class.index(), width);
        let flipped = edit.map_or(&[][..], |edit| &self.repair.flipped[edit.flipped.clone()]);
        Exits::new(
            &self.for_class(class).config_space_of_width(width),
            self.last_edit(class),
            flipped,
        )
    }

    /// The terrain, for [line of sight](Grid::line_of_sight), fog and drawing.
    #[inline]
    pub fn grid(&self) -> &Grid<u8> {
        &self.sectors
    }

    /// Figures for tuning. The items are the default class's walls.
    #[inline]
    pub fn stats(&self) -> LayerStats {
        let stats =
            self.sectors.stats(|&terrain| usize::from(self.classes[0].rules.cost(terrain) == 0));
        let maps: usize = self.classes.iter().map(|class| class.map.bytes()).sum();
        let lists = bytes(&self.changed) + bytes(&self.writes) + bytes(&self.write_keys);
        let bytes = stats.bytes + bytes(&self.classes) + maps + self.repair.bytes() + lists;
        LayerStats { bytes, ..stats }
    }
}

impl Deref for NavGrid {
    type Target = ClassMap;

    #[inline(always)]
    fn deref(&self) -> &ClassMap {
        self.for_class(ClassId::DEFAULT)
    }
}

pub(super) fn count_widths(layout: &Layout, max_radius: f32) -> Result<usize, Error> {
    let (size, sectors) = (layout.sector_size(), layout.sector_count());
    if size[0] != size[1] {
        let detail =
            format_args!("has sector size {}: its sectors must be square", DisplayVector(size));
        return Err(Error::new(ErrorKind::Layout, "the map", detail));
    }
    EXTENT.check("the map", "has largest radius", max_radius)?;
    let widths = width_of(layout, max_radius);
    if widths > MAX_WIDTH {
        let (radius, most) = (Number(max_radius), Number(size[0] * 16.0));
        let detail = format_args!(
            "has largest radius {radius}: it must be at most 16 sectors, which is {most}"
        );
        return Err(Error::new(ErrorKind::Extent, "the map", detail));
    }
    if widths * sectors > MAX_BLOCKS {
        let rule = "their product must be at most 2^28, so use larger sectors";
        let detail = format_args!("has {sectors} sectors and {widths} widths of unit: {rule}");
        return Err(Error::new(ErrorKind::Layout, "the map", detail));
    }
    Ok(widths)
}

impl fmt::Debug for NavGrid {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("NavGrid")
            .field("layout", &self.sectors.layout)
            .field("max_radius", &self.max_radius())
            .field("walls", &self.histogram[0])
            .field("classes", &self.classes.len())
            .finish_non_exhaustive()
    }
}
