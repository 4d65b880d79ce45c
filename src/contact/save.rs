//! Saving movers, contacts and the world.

use super::contacts::{Contacts, PersistentContact, Touch, check_contact};
use super::mover::Mover;
use super::narrow::{Collider, ColliderShape, Contact2};
use super::physics::{BodyShape, Physics, TileMap};
use super::solver::{ITERATIONS, Solver, Tether};
use crate::broadphase::{Algorithm, ProxyId};
use crate::error::Error;
use crate::geometry::{Groups, TIME_STEP, check_point, is_valid_point};
use crate::grid::{Coord, Layout};
use crate::support::arena::{SavedArena, slot};
use crate::support::save::{
    Exact, Format, Names, ReadFields, SavedPairs, Version, WriteFields, damaged, require,
    save_fields, save_through,
};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A mover has no format number. One with no remainder is saved in its short form, which is the
/// first five fields. In the long form the first is [`LONG_FORM`], and the position comes later.
const MOVER: Names = Names {
    name: "Saved",
    fields: &[
        "position",
        "velocity",
        "mass",
        "friction",
        "bounce",
        "rounded_position",
        "remainder",
    ],
};

/// A position that no valid mover has.
const LONG_FORM: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];

fn mover_field_count(first: &Exact<[f32; 2]>) -> usize {
    if first.0 == LONG_FORM { 7 } else { 5 }
}

impl Serialize for Mover {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_short = self.remainder.map(f32::to_bits) == [0; 2];
        let first = Exact(if is_short { self.position } else { LONG_FORM });
        let [mass, friction, bounce] = &[self.mass, self.friction, self.bounce].map(Exact);
        let [position, remainder] = &[self.position, self.remainder].map(|part| Some(Exact(part)));
        let fields = (&first, &Exact(self.velocity), mass, friction, bounce, position, remainder);
        fields.write(MOVER, mover_field_count(&first), serializer)
    }
}

impl<'de> Deserialize<'de> for Mover {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (first, Exact(velocity), Exact(mass), Exact(friction), Exact(bounce), position, rest) =
            ReadFields::read(MOVER, mover_field_count, deserializer)?;
        let Exact(position) = Option::unwrap_or(position, first);
        let Exact(remainder) = Option::unwrap_or(rest, Exact([0.0_f32; 2]));
        let is_rounding = |axis: usize| {
            remainder[axis] == 0.0 || remainder[axis].abs() <= f32::EPSILON * position[axis].abs()
        };
        require(is_rounding(0) && is_rounding(1), "a mover's remainder is more than rounding")
            .map_err(damaged)?;
        Ok(Self { position, remainder, velocity, mass, friction, bounce })
    }
}

struct SavedSolver {
    version: Version,
    passes: u32,
}

save_fields!([] SavedSolver as "SavedSolver" { "version" => version, "passes" => passes });

save_through!([] Solver as SavedSolver);

impl Solver {
    #[inline]
    fn save(&self) -> SavedSolver {
        SavedSolver { version: Version, passes: self.passes() }
    }
}

impl SavedSolver {
    #[inline]
    fn load(self) -> Result<Solver, Error> {
        Solver::new(self.passes)
    }
}

struct SavedContacts<Id> {
    version: Version,
    /// Each with its warm start, and whether it touches.
    contacts: Vec<(Touch<Id>, Exact<[f32; 2]>, bool)>,
    pairs: SavedPairs<(Id, Id)>,
}

save_fields!(Id [Id] SavedContacts<Id> as "SavedContacts" {
    "version" => version,
    "contacts" => contacts,
    "pairs" => pairs,
});

save_through!(Id [Id: Copy + Ord] Contacts<Id> as SavedContacts<Id>);

impl<Id: Copy + Ord> Contacts<Id> {
    fn save(&self) -> SavedContacts<Id> {
        let contacts =
            self.persistent.iter().map(|own| (own.touch, Exact(own.warm_start), own.is_touching));
        SavedContacts { version: Version, contacts: contacts.collect(), pairs: self.events.save() }
    }
}

impl<Id: Copy + Ord> SavedContacts<Id> {
    fn load(self) -> Result<Contacts<Id>, Error> {
        let mut contacts = Contacts::new();
        contacts.events = self.pairs.load(|&pair| pair, |(a, b)| a < b)?;
        for (touch, Exact(warm_start), is_touching) in self.contacts {
            let Touch { pair, contact, impulse } = touch;
            // A speculative contact's bodies may be as far apart as a tick can take them.
            let depth = if (-1e32..0.0).contains(&contact.depth) { 0.0 } else { contact.depth };
            let point = if contact.point.iter().all(|part| part.is_finite()) {
                [0.0; 2]
            } else {
                contact.point
            };
            check_contact(pair.0 >= pair.1, &Contact2 { point, depth, ..contact })?;
            let is_valid = is_valid_point(warm_start)
                && warm_start[0] >= 0.0
                && (0.0..=f32::MAX).contains(&impulse);
            require(is_valid, "a contact's impulse is out of range")?;
            contacts.persistent.push(PersistentContact {
                warm_start,
                is_touching,
                ..PersistentContact::new(touch)
            });
        }
        let are_sorted = contacts.persistent.is_sorted_by(|a, b| a.touch.pair < b.touch.pair);
        let agree = contacts.iter().map(|touch| touch.pair).eq(contacts.current().iter().copied());
        require(are_sorted && agree, "its contacts and its pairs disagree").map(|()| contacts)
    }
}

struct SavedBody<T> {
    collider: Collider,
    mover: Mover,
    groups: Groups,
    collides_with: Groups,
    payload: T,
}

save_fields!(T [T] SavedBody<T> as "SavedBody" {
    "collider" => collider,
    "mover" => mover,
    "groups" => groups,
    "collides_with" => collides_with,
    "payload" => payload,
});

struct SavedTiles {
    layout: Layout,
    mover: Mover,
    /// Sorted by id.
    ids: Vec<(ProxyId, Coord)>,
}

save_fields!([] SavedTiles as "SavedTiles" { "layout" => layout, "mover" => mover, "ids" => ids });

impl SavedTiles {
    #[inline]
    fn load(self) -> Result<TileMap, Error> {
        let mut tiles = TileMap::new(self.layout, self.mover)?;
        require(self.ids.is_sorted_by(|a, b| a.0 < b.0), "a body stands for two tiles")?;
        for (id, coord) in self.ids {
            self.layout.check_inside("tile", coord)?;
            require(tiles.ids.insert(coord, id).is_none(), "two bodies stand for one tile")?;
        }
        Ok(tiles)
    }
}

struct SavedPhysics<T> {
    version: Format<3>,
    algorithm: Algorithm,
    gravity: Exact<[f32; 2]>,
    substeps: u32,
    bodies: SavedArena<ProxyId, SavedBody<T>>,
    tethers: Vec<Tether<ProxyId>>,
    contacts: SavedContacts<ProxyId>,
    // Since format 2.
    usual_step: Option<Exact<f32>>,
    tiles: Option<SavedTiles>,
    // Since format 3, whose movers may have a remainder.
    spawned: Option<Vec<ProxyId>>,
}

save_fields!(T [T] SavedPhysics<T> as "SavedPhysics" {
    "version" => version,
    "algorithm" => algorithm,
    "gravity" => gravity,
    "substeps" => substeps,
    "bodies" => bodies,
    "tethers" => tethers,
    "contacts" => contacts,
    "usual_step" => usual_step,
    "tiles" => tiles,
    "spawned" => spawned,
} counts [7, 9, 10]);

save_through!(T [T] Physics<T> as SavedPhysics<T>);

impl<T> Physics<T> {
    fn save(&self) -> SavedPhysics<&T> {
        let simulation = &self.simulation;
        let body = |id, payload| {
            let [groups, collides_with] = simulation.groups(slot(id));
            let (collider, mover) = (
                simulation.shapes[slot(id) as usize].shape.collider(),
                simulation.movers[slot(id) as usize],
            );
            SavedBody { collider, mover, groups, collides_with, payload }
        };
        let tiles = simulation.tiles.as_ref().map(|&TileMap { layout, mover, ref ids }| {
            let live = ids.iter().filter(|&(_, &id)| self.contains(id));
            let mut ids: Vec<_> = live.map(|(&coord, &id)| (id, coord)).collect();
            ids.sort_unstable_by_key(|&(id, _)| id);
            SavedTiles { layout, mover, ids }
        });
        SavedPhysics {
            version: Format::NEWEST,
            algorithm: simulation.proxies.algorithm(),
            gravity: Exact(simulation.gravity),
            substeps: simulation.substeps,
            bodies: self.payloads.save(body),
            tethers: self.tethers().collect(),
            contacts: simulation.contacts.save(),
            usual_step: simulation.usual_step.map(Exact),
            tiles,
            spawned: Some(
                simulation.spawned.iter().map(|slot| self.payloads.by_slot()[slot]).collect(),
            ),
        }
    }
}

impl<T> SavedPhysics<T> {
    fn load(self) -> Result<Physics<T>, Error> {
        let mut physics = Physics::new(self.algorithm);
        let simulation = &mut physics.simulation;
        check_point("the world", "gravity", self.gravity.0)?;
        ITERATIONS.check("the number of substeps", "is", self.substeps)?;
        (simulation.gravity, simulation.substeps, simulation.contacts) =
            (self.gravity.0, self.substeps, self.contacts.load()?);
        simulation.usual_step = self.usual_step.map(|step| step.0);
        TIME_STEP.check("the usual time step", "is", simulation.usual_step.unwrap_or(1.0))?;
        simulation.tiles = self.tiles.map(SavedTiles::load).transpose()?;
        physics.payloads = self.bodies.load(|id, body| {
            let SavedBody { collider, mover, groups, collides_with, payload } = body;
            collider.shape().check().and(mover.check())?;
            let shape = BodyShape::new(ColliderShape::new(&collider));
            simulation.proxies.restore(
                slot(id),
                shape.proxy(&mover).in_groups(groups).colliding_with(collides_with),
            )?;
            simulation.store_body(slot(id) as usize, shape, mover);
            Ok(payload)
        })?;
        simulation.proxies.finish_restoring(physics.payloads.slot_count());
        let mut tiles = physics.simulation.tiles.iter().flat_map(|tiles| tiles.ids.values());
        require(tiles.all(|&id| physics.contains(id)), "a tile has no body")?;
        // Before format 3, every body in a wall left it as one that was spawned there.
        if let Some(spawned) = self.spawned {
            physics.simulation.spawned.clear();
            for id in spawned {
                require(physics.contains(id), "a spawned body is missing")?;
                physics.simulation.spawned.insert(slot(id) as usize);
            }
        }
        for tether in self.tethers {
            physics.tie(tether)?;
        }
        Ok(physics)
    }
}
