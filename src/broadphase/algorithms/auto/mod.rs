//! The index behind `Algorithm::Auto`: sweep and prune within strips, with SIMD.
//!
//! The world is cut into strips that run parallel to x, each high enough that a box is in at most
//! two (in 3D, four). The `COPY` flags of `entry` see to it that only one of them reports a pair.
//! Each strip is cut into buckets, and one counting sort orders the boxes by strip and by
//! the bucket of their low x. A box then need only be tested against those that follow it while
//! they start before it ends. Boxes that are too large for the strips go to the next *level*, which
//! has strips of its own, so a giant widens nobody's search.
//!
//! Boxes that overlap deeply and have hardly moved are not reported, since the pair cache has them.
//! While every box is slow, they are listed with a margin, and one sort serves several updates.
//!
//! Start at `Auto::build_and_pair` in `fallback`, which takes a tree instead where strips would
//! make too many tests. `plan` chooses the strips and buckets from a sample, `level` sorts the
//! boxes, `sweep` finds the pairs within a level, and `query` searches a level for other boxes.

mod columns;
mod fallback;
mod level;
mod pair_masks;
mod plan;
mod quantiser;
mod query;
mod strips;
mod sweep;

pub(crate) use fallback::Auto;
