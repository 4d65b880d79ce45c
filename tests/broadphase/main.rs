//! The broad phase, through its public API.

mod api;
mod bulk;
mod cases;
mod costs;
mod model;
mod order;
#[allow(dead_code)]
#[path = "../../examples/common"]
mod common {
    pub mod random;
    pub mod scenes;
}

use sectorgrid::prelude::*;
use sectorgrid::{CellSize, Margin, Regions, TreeLimits};

/// Each algorithm with its defaults, and then with settings at the ends of their ranges.
fn algorithms() -> impl Iterator<Item = Algorithm> {
    let (tiny, vast) = (CellSize::new(1e-30).unwrap(), CellSize::new(1e18).unwrap());
    let (deep, flat) = (TreeLimits::new(1, 64).unwrap(), TreeLimits::new(u32::MAX, 1).unwrap());
    Algorithm::all().chain([
        Algorithm::UniformGrid(tiny),
        Algorithm::SpatialHash(tiny),
        Algorithm::SpatialHash(vast),
        Algorithm::MultiBox(Regions::new(1024).unwrap()),
        Algorithm::DynamicTree(Margin::new(0.0).unwrap()),
        Algorithm::Quadtree(deep),
        Algorithm::Quadtree(flat),
        Algorithm::Bvh(deep),
        Algorithm::KdTree(deep),
        Algorithm::KdTree(TreeLimits::new(1, 3).unwrap()),
    ])
}

fn aabb(x0: f32, y0: f32, x1: f32, y1: f32) -> Aabb2 {
    Aabb2::new([x0, y0], [x1, y1])
}
