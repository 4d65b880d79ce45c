//! Entities as buildings on the map.

use bevy::prelude::*;
use sectorgrid::Shape;
use sectorgrid::prelude::*;

use super::order::Order;
use super::resource::Crowd;
use super::terrain::Terrain;
use crate::hierarchy::Hierarchy;
use crate::membership::MayHaveChanged;
use crate::refusal::Reporter;

/// Covers every sector of the map that a shape overlaps, for as long as its entity lives. It follows the entity's
/// translation, and ignores rotation and scale. Routes go round it, and whom it covers steps out.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform)]
pub struct Obstacle {
    /// As it lies for an entity at the origin.
    pub shape: Shape,
    /// 0 is a wall. Any other may be a gate, a bridge or mud.
    pub terrain: u8,
}

impl Obstacle {
    /// A wall of this width and depth, round the entity.
    pub fn rectangle(size: Vec2) -> Self {
        Self { shape: Aabb2::around(Vec2::ZERO, 0.5 * size).into(), terrain: 0 }
    }

    /// A round one.
    pub fn disc(radius: f32) -> Self {
        Self { shape: Disc::new(Vec2::ZERO, radius).into(), terrain: 0 }
    }

    /// Its shape for an entity at a position, for the map's `would_separate` or the fog's `fill`.
    pub fn at(&self, position: Vec2) -> Shape {
        let moved = |point: [f32; 2]| position + Vec2::from(point);
        match self.shape {
            Shape::Sphere(disc) => Disc::new(moved(disc.centre()), disc.radius()).into(),
            other => Aabb2::new(moved(other.aabb().min()), moved(other.aabb().max())).into(),
        }
    }
}

pub(super) fn follow(
    mut crowd: ResMut<Crowd>,
    changed: Query<(Entity, Ref<GlobalTransform>, &Obstacle), MayHaveChanged<Obstacle>>,
    orders: Query<(Entity, &Order)>,
    hierarchy: Hierarchy,
    mut reporter: Reporter,
) {
    // An edit may move agents, and a query's order changes whenever a component is added.
    for (entity, global, obstacle) in changed.iter().sort::<Entity>() {
        let shape = obstacle.at(hierarchy.position(entity, &global));
        let outcome = Terrain::footprint(crowd.map().layout(), shape).map(|sectors| {
            let sectors: Vec<Coord> = sectors.collect();
            if !crowd.terrain.has(entity, &sectors, obstacle.terrain) {
                let Crowd { crowd, terrain, unordered, .. } = &mut *crowd;
                if terrain.contains(entity) {
                    let chasers = orders.iter().filter(|(_, order)| order.target() == Some(entity));
                    unordered.extend(chasers.map(|(chaser, _)| chaser));
                }
                terrain.cover(crowd, entity, sectors, obstacle.terrain);
            }
        });
        reporter.report_if_new(entity, outcome);
    }
}
