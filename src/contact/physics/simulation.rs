//! The bodies of a [`Physics`](crate::Physics), in arrays by slot.

use super::tether_list::TetherList;
use super::tile_map::TileMap;
use crate::broadphase::{Algorithm, IndexFactory, PairCache, Proxy, ProxyId, ProxyStorage};
use crate::contact::contacts::Contacts;
use crate::contact::mover::{Mover, clamp_to_limit};
use crate::contact::narrow::ColliderShape;
use crate::contact::solver::ContactSolver;
use crate::geometry::{Aabb2, Disc, Groups, Polygon};
use crate::support::bits::BitSet;
use crate::support::memory::{bytes, reusing_clone};
use glam::Vec2;

/// The speculative margin, as a share of a body's inner radius. Two bodies within both their
/// margins get a contact even if they are not closing, since the solver may yet push them together.
pub(super) const MARGIN: f32 = 0.08;

/// A body's collider, with the measures that every step needs.
#[derive(Clone)]
pub(crate) struct BodyShape {
    pub shape: ColliderShape,
    pub aabb: Aabb2,
    pub inner_radius: f32,
}

impl BodyShape {
    pub fn new(shape: ColliderShape) -> Self {
        Self { aabb: shape.aabb(), inner_radius: shape.inner_radius(), shape }
    }

    /// The box around it at a position.
    #[inline]
    pub fn placed(&self, position: [f32; 2]) -> Aabb2 {
        let moved = |corner: [f32; 2]| (Vec2::from(corner) + Vec2::from(position)).into();
        Aabb2 { min: moved(self.aabb.min), max: moved(self.aabb.max) }
    }

    /// The box around it as it moves from a position.
    #[inline]
    pub fn swept(&self, position: [f32; 2], motion: Vec2) -> Aabb2 {
        let (Aabb2 { min, max }, position) =
            (self.aabb.grown(MARGIN * self.inner_radius), Vec2::from(position));
        Aabb2 {
            min: clamp_to_limit(Vec2::from(min) + position + motion.min(Vec2::ZERO)),
            max: clamp_to_limit(Vec2::from(max) + position + motion.max(Vec2::ZERO)),
        }
    }

    /// For a body at rest, in group 0.
    pub fn proxy(&self, mover: &Mover) -> Proxy {
        let aabb = self.swept(mover.position, Vec2::ZERO);
        if mover.is_immovable() { Proxy::fixed(aabb) } else { Proxy::moving(aabb) }
    }

    /// For a free slot.
    fn nothing() -> Self {
        Self::new(ColliderShape::Simple(Disc::new([0.0; 2], 0.0).into()))
    }
}

pub(crate) struct Simulation {
    // The broad phase, which shares the bodies' slots.
    pub proxies: ProxyStorage<2>,
    pub pairs: PairCache,
    pub movers: Vec<Mover>,
    pub shapes: Vec<BodyShape>,
    /// The dynamic bodies, and the immovable ones with a velocity. Nothing sleeps. A step reads
    /// nothing of the others, unless they are in a pair.
    pub non_static: BitSet,
    /// The bodies that the game has put somewhere since the last step, and those that it put inside
    /// walls and that are not yet out. Only these may go through walls, on their way out. A body
    /// that a wall has moved onto is not among them.
    pub spawned: BitSet,
    pub tethers: TetherList,
    pub tiles: Option<TileMap>,
    pub contacts: Contacts<ProxyId>,
    pub gravity: [f32; 2],
    pub substeps: u32,
    /// The time step that the springs are tuned to. It follows the real ones.
    pub usual_step: Option<f32>,
    pub solver: ContactSolver,
    /// During a step, the bodies that are paired with a wall, and those that began deep in one.
    pub near_wall: BitSet,
    pub embedded: BitSet,
    /// During a step, what `spawned` held before it.
    pub was_spawned: BitSet,
    /// During a step, each body that has no way out of a wall, with the index of their contact.
    pub trapped: Vec<(u32, u32)>,
    /// During a step, the indices of the contacts that are too deep, and by slot what parts them.
    pub overlapping: Vec<u32>,
    pub pushes: Vec<Vec2>,
    /// During a step, the slots of the non-static bodies, each with 1 if it feels gravity and 0 if
    /// not.
    pub moving: Vec<(u32, f32)>,
}

reusing_clone!([] Simulation {
    proxies, pairs, movers, shapes, non_static, spawned, tethers, tiles, contacts, gravity, substeps,
    usual_step, near_wall, embedded, was_spawned
} scratch {
    solver, trapped, overlapping, pushes, moving
});

impl Simulation {
    pub fn new(algorithm: Algorithm) -> Self {
        Self {
            proxies: ProxyStorage::new(IndexFactory::in_2d(algorithm)),
            pairs: PairCache::new(),
            movers: Vec::new(),
            shapes: Vec::new(),
            non_static: BitSet::default(),
            spawned: BitSet::default(),
            tethers: TetherList::default(),
            tiles: None,
            contacts: Contacts::new(),
            gravity: [0.0; 2],
            substeps: 4,
            solver: ContactSolver::default(),
            usual_step: None,
            near_wall: BitSet::default(),
            embedded: BitSet::default(),
            was_spawned: BitSet::default(),
            trapped: Vec::new(),
            overlapping: Vec::new(),
            pushes: Vec::new(),
            moving: Vec::new(),
        }
    }

    pub fn insert(&mut self, slot: u32, shape: BodyShape, mover: Mover, groups: Groups) {
        let proxy = shape.proxy(&mover).in_groups(groups);
        self.proxies.insert(slot, proxy.aabb(), proxy.filter);
        self.store_body(slot as usize, shape, mover);
    }

    /// [`Self::insert`], less the proxy.
    pub fn store_body(&mut self, slot: usize, shape: BodyShape, mover: Mover) {
        if slot >= self.movers.len() {
            self.movers.resize(slot + 1, Mover::immovable([0.0; 2]));
            self.shapes.resize(slot + 1, BodyShape::nothing());
            self.non_static.grow_to(slot);
            self.near_wall.grow_to(slot);
            self.embedded.grow_to(slot);
            self.spawned.grow_to(slot);
            self.was_spawned.grow_to(slot);
        }
        (self.movers[slot], self.shapes[slot]) = (mover, shape);
        self.non_static.insert(slot);
        self.spawned.insert(slot);
    }

    pub fn remove(&mut self, slot: u32) {
        self.proxies.remove(slot);
        self.shapes[slot as usize] = BodyShape::nothing();
        self.non_static.remove(slot as usize);
        self.spawned.remove(slot as usize);
    }

    /// Those that a body is in, and those that it collides with.
    pub fn groups(&self, slot: u32) -> [Groups; 2] {
        let proxy = self.proxies.proxy(slot);
        [proxy.groups(), proxy.collides_with()]
    }

    /// Changes a body's mover, shape or [groups](Self::groups), and then wakes it and replaces its
    /// proxy.
    pub fn edit(
        &mut self,
        slot: usize,
        change: impl FnOnce(&mut Mover, &mut BodyShape, &mut [Groups; 2]),
    ) {
        let (mut groups, old_filter) =
            (self.groups(slot as u32), self.proxies.proxy(slot as u32).filter);
        let (mover, shape) = (&mut self.movers[slot], &mut self.shapes[slot]);
        let old_aabb = shape.placed(mover.position);
        change(mover, shape, &mut groups);
        let proxy = shape.proxy(mover).in_groups(groups[0]).colliding_with(groups[1]);
        // Games drive walls and nudge bodies this way in every tick, and neither is a spawn.
        let is_teleport =
            !mover.is_immovable() && !old_aabb.overlaps(&shape.placed(mover.position));
        if is_teleport || proxy.filter != old_filter {
            self.spawned.insert(slot);
        }
        self.proxies.replace(slot as u32, proxy.aabb(), proxy.filter);
        self.non_static.insert(slot);
    }

    /// Not counting the broad phase.
    #[inline]
    pub fn bytes(&self) -> usize {
        let polygons =
            self.shapes.iter().filter(|body| matches!(body.shape, ColliderShape::Polygon(_)));
        let bodies = bytes(&self.movers) + bytes(&self.shapes) + bytes(&self.moving);
        let flags = 5 * bytes(&self.non_static.words);
        let overlaps = bytes(&self.trapped) + bytes(&self.overlapping) + bytes(&self.pushes);
        let tiles = self.tiles.as_ref().map_or(0, |tiles| tiles.ids.allocation_size());
        let solver = self.tethers.bytes() + self.contacts.bytes() + self.solver.bytes();
        polygons.count() * size_of::<Polygon>() + bodies + flags + overlaps + tiles + solver
    }
}
