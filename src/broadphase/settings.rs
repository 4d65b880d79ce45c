//! The choice of algorithm, and its settings.

use crate::error::Error;
use crate::geometry::{LIMIT, ValidRange};
use crate::support::save::{save_fields, save_variants};
use std::fmt;

/// How a [`BroadPhase`](crate::BroadPhase) finds overlaps. It changes speed, and never an answer.
///
/// Settings are checked when they are made, and their defaults suit most scenes.
///
/// ```
/// use sectorgrid::{CellSize, TreeLimits, prelude::*};
///
/// let mut broad = BroadPhase2::<()>::new(Algorithm::UniformGrid(CellSize::new(32.0)?));
/// broad.set_algorithm(Algorithm::Quadtree(TreeLimits::default()));
/// # Ok::<(), sectorgrid::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Algorithm {
    /// The fastest that we know: sweep and prune within strips, with SIMD. Where the boxes are too
    /// lopsided for strips, it builds a tree. It goes by a sample of them and never by a clock.
    #[default]
    Auto,
    /// Cells over the area that the boxes take up. A box is listed in each cell that it covers.
    UniformGrid(CellSize),
    /// Cells in a hash map, for a world without bounds.
    SpatialHash(CellSize),
    /// A loose quadtree, and in 3D an octree.
    #[doc(alias = "Octree")]
    Quadtree(TreeLimits),
    /// Sorts along the axis on which the fewest boxes overlap, and sweeps it.
    SweepAndPrune,
    /// Sweep and prune that keeps every axis sorted between updates, and learns of new pairs from
    /// the swaps.
    IncrementalSweep,
    /// Sweep and prune within each region of a coarse grid.
    MultiBox(Regions),
    /// A balanced tree of fattened boxes, in which only those that leave theirs are moved.
    DynamicTree(Margin),
    /// A bounding volume hierarchy, slow to build and quick for rays against what stays put.
    Bvh(TreeLimits),
    /// A kd-tree, also made for what stays put.
    KdTree(TreeLimits),
    /// Tests every pair.
    BruteForce,
}

save_variants!([] Algorithm as "Algorithm" {
    "Auto" => Auto,
    "UniformGrid" => UniformGrid(value),
    "SpatialHash" => SpatialHash(value),
    "Quadtree" => Quadtree(value),
    "SweepAndPrune" => SweepAndPrune,
    "IncrementalSweep" => IncrementalSweep,
    "MultiBox" => MultiBox(value),
    "DynamicTree" => DynamicTree(value),
    "Bvh" => Bvh(value),
    "KdTree" => KdTree(value),
    "BruteForce" => BruteForce,
});

impl Algorithm {
    /// Each algorithm, with its default settings.
    pub fn all() -> impl ExactSizeIterator<Item = Self> + Clone {
        let (cell_size, limits) = (CellSize::default(), TreeLimits::default());
        [
            Self::Auto,
            Self::UniformGrid(cell_size),
            Self::SpatialHash(cell_size),
            Self::Quadtree(limits),
            Self::SweepAndPrune,
            Self::IncrementalSweep,
            Self::MultiBox(Regions::default()),
            Self::DynamicTree(Margin::default()),
            Self::Bvh(limits),
            Self::KdTree(limits),
            Self::BruteForce,
        ]
        .into_iter()
    }

    /// A short name for menus and flags, such as `uniform-grid`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::UniformGrid(_) => "uniform-grid",
            Self::SpatialHash(_) => "spatial-hash",
            Self::Quadtree(_) => "quadtree",
            Self::SweepAndPrune => "sweep-and-prune",
            Self::IncrementalSweep => "incremental-sweep",
            Self::MultiBox(_) => "multi-box",
            Self::DynamicTree(_) => "dynamic-tree",
            Self::Bvh(_) => "bvh",
            Self::KdTree(_) => "kd-tree",
            Self::BruteForce => "brute-force",
        }
    }
}

/// Its [`name`](Self::name).
impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The side of a grid's cells. The default is taken from the boxes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CellSize(pub(super) Option<f32>);

impl CellSize {
    /// Cells of this side. They are doubled where there would be far more of them than boxes.
    ///
    /// # Errors
    /// Unless it is above 0 and at most 1e18.
    pub fn new(side: f32) -> Result<Self, Error> {
        ValidRange::setting(f32::MIN_POSITIVE, LIMIT, "above 0 and at most 1e18").check(
            "the cell size",
            "is",
            side,
        )?;
        Ok(Self(Some(side)))
    }
}

/// When a tree stops splitting. The default is a capacity of 8 and a depth of 32.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TreeLimits {
    pub(super) capacity: u32,
    pub(super) depth: u32,
}

save_fields!([] TreeLimits as "Saved" {
    "capacity" => capacity,
    "depth" => depth,
} checked by |limits| Self::new(limits.capacity, limits.depth));

impl TreeLimits {
    /// A node is split while it holds more than `capacity` boxes, and is less than `depth` splits
    /// below the root.
    ///
    /// # Errors
    /// If `capacity` is 0, or `depth` is not from 1 to 64.
    pub fn new(capacity: u32, depth: u32) -> Result<Self, Error> {
        ValidRange::setting(1, u32::MAX, "at least 1").check(
            "a tree's capacity",
            "is",
            capacity,
        )?;
        ValidRange::setting(1, 64, "from 1 to 64").check("a tree's depth limit", "is", depth)?;
        Ok(Self { capacity, depth })
    }

    pub(super) fn splits(&self, len: usize, depth: u32) -> bool {
        len > self.capacity as usize && depth < self.depth
    }
}

impl Default for TreeLimits {
    fn default() -> Self {
        Self { capacity: 8, depth: 32 }
    }
}

/// How multi-box pruning cuts up the world. The default is taken from the number of boxes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Regions(pub(super) Option<u32>);

impl Regions {
    /// This many regions along the world's longest side, or fewer where there are few boxes or each
    /// would be in many.
    ///
    /// # Errors
    /// Unless it is from 1 to 1024.
    pub fn new(across: u32) -> Result<Self, Error> {
        ValidRange::setting(1, 1024, "from 1 to 1024").check(
            "the number of regions",
            "is",
            across,
        )?;
        Ok(Self(Some(across)))
    }
}

/// How much a dynamic tree fattens its boxes. The default is a quarter of each one's longest side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Margin(pub(super) Option<f32>);

impl Margin {
    /// This far on every side.
    ///
    /// # Errors
    /// Unless it is from 0 to 1e18.
    pub fn new(distance: f32) -> Result<Self, Error> {
        ValidRange::setting(0.0, LIMIT, "from 0 to 1e18").check("the margin", "is", distance)?;
        Ok(Self(Some(distance)))
    }
}
