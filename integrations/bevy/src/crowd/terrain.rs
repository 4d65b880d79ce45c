//! The ground under the obstacles, which comes back when the last of them has gone.

use bevy::ecs::entity::EntityHashMap;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use sectorgrid::movement::Crowd;
use sectorgrid::prelude::*;
use sectorgrid::{Error, ErrorKind, Shape};

#[derive(Clone, Debug)]
struct Covered {
    ground: u8,
    /// Each with its terrain, and the newest last.
    obstacles: Vec<(Entity, u8)>,
}

impl Covered {
    /// A wall outweighs whatever else is there.
    fn terrain(&self) -> u8 {
        let terrains = self.obstacles.iter().map(|&(_, terrain)| terrain);
        terrains.reduce(|old, new| if old == 0 { 0 } else { new }).unwrap_or(self.ground)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Terrain {
    sectors: HashMap<Coord, Covered>,
    /// Each obstacle's sectors and terrain.
    footprints: EntityHashMap<(Vec<Coord>, u8)>,
}

impl Terrain {
    pub fn footprint(layout: Layout, shape: Shape) -> Result<impl Iterator<Item = Coord>, Error> {
        let [low, high] = [shape.aabb().min(), shape.aabb().max()].map(Vec2::from);
        if low.is_finite() && high.is_finite() && low.cmple(high).all() {
            return Ok(layout.footprint(shape));
        }
        let complaint =
            format_args!("reaches from {low} to {high}: those must be finite, and in order");
        Err(Error::new(ErrorKind::Coordinate, "the area", complaint))
    }

    /// Returns what the map is to have there.
    pub fn set_ground(&mut self, at: Coord, ground: u8) -> u8 {
        self.sectors.get_mut(&at).map_or(ground, |covered| {
            covered.ground = ground;
            covered.terrain()
        })
    }

    pub fn has(&self, entity: Entity, sectors: &[Coord], terrain: u8) -> bool {
        let own = self.footprints.get(&entity);
        own.map_or(sectors.is_empty(), |own| (&own.0[..], own.1) == (sectors, terrain))
    }

    /// The box round an obstacle's sectors.
    pub fn bounds(&self, layout: Layout, entity: Entity) -> Option<Aabb2> {
        let boxes = self.footprints.get(&entity)?.0.iter().map(|&at| layout.sector_bounds(at));
        let corners = boxes.map(|own| [own.min(), own.max()].map(Vec2::from));
        let [low, high] = corners.reduce(|[a, b], [c, d]| [a.min(c), b.max(d)])?;
        Some(Aabb2::new(low, high))
    }

    pub fn contains(&self, entity: Entity) -> bool {
        self.footprints.contains_key(&entity)
    }

    /// Moves an obstacle to these sectors of the map, in one edit. With none, it has gone.
    pub fn cover(
        &mut self,
        crowd: &mut Crowd<Entity>,
        entity: Entity,
        sectors: Vec<Coord>,
        terrain: u8,
    ) {
        let (old, _) = self.footprints.remove(&entity).unwrap_or_default();
        for at in &old {
            self.sectors
                .entry(*at)
                .and_modify(|covered| covered.obstacles.retain(|own| own.0 != entity));
        }
        for &at in &sectors {
            let bare = || Covered { ground: crowd.map().grid()[at], obstacles: Vec::new() };
            self.sectors.entry(at).or_insert_with(bare).obstacles.push((entity, terrain));
        }
        let costs = old.iter().chain(&sectors).map(|&at| (at, self.sectors[&at].terrain()));
        crowd.set_costs(costs).expect("a footprint is on the map");
        for at in &old {
            if self.sectors[at].obstacles.is_empty() {
                self.sectors.remove(at);
            }
        }
        if !sectors.is_empty() {
            self.footprints.insert(entity, (sectors, terrain));
        }
    }
}
