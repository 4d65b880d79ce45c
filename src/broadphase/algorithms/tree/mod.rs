//! Trees of boxes. The BVH, the median tree, the quadtree and the dynamic tree differ in how they
//! are built, and share the traversals in `hierarchy`. The kd-tree keeps planes instead of boxes,
//! and has its own.

mod bvh;
mod dynamic_tree;
mod flat_tree;
mod hierarchy;
mod kd_tree;
mod median_tree;
mod quadtree;

pub(crate) use bvh::Bvh;
pub(crate) use dynamic_tree::DynamicTree;
pub(crate) use kd_tree::KdTree;
pub(crate) use median_tree::MedianTree;
pub(crate) use quadtree::Quadtree;
