//! Saving contacts and the world.

use super::collider::Form;
use super::lasting::{Lasting, check_contact};
use super::solver::check_count;
use super::world::{Figure, proxy};
use super::{Collider, Contacts, Mover, Physics, Solver, Tether, Touch};
use crate::geometry::limits::{self, is_storable};
use crate::support::handles::{SavedHandles, slot};
use crate::support::pair_tracker::SavedPairs;
use crate::support::save::{Exact, Version, require, save_through};
use crate::{Algorithm, Contact2, Error, Groups, ProxyId};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedSolver {
    version: Version,
    passes: u32,
}

save_through!([] Solver as SavedSolver);

impl Solver {
    fn save(&self) -> SavedSolver {
        SavedSolver { version: Version, passes: self.count }
    }
}

impl SavedSolver {
    fn load(self) -> Result<Solver, Error> {
        Solver::new(self.passes)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedContacts<Id: Clone> {
    version: Version,
    /// Each with its loads, and whether it touches.
    contacts: Vec<(Touch<Id>, Exact<[f32; 2]>, bool)>,
    pairs: SavedPairs<(Id, Id)>,
}

save_through!(Id [Id: Copy + Ord] Contacts<Id> as SavedContacts<Id>);

impl<Id: Copy + Ord> Contacts<Id> {
    fn save(&self) -> SavedContacts<Id> {
        let contacts =
            self.lasting.iter().map(|own| (own.touch, Exact(own.loads), own.is_touching));
        SavedContacts { version: Version, contacts: contacts.collect(), pairs: self.events.save() }
    }
}

impl<Id: Copy + Ord> SavedContacts<Id> {
    fn load(self) -> Result<Contacts<Id>, Error> {
        let mut contacts = Contacts::new();
        contacts.events = self.pairs.load(|&pair| pair, |(a, b)| a < b)?;
        for (touch, Exact(loads), is_touching) in self.contacts {
            let Touch { pair, contact, impulse } = touch;
            // Those that are only about to touch may be as far apart as a tick can take them.
            let depth = if (-1e32..0.0).contains(&contact.depth) { 0.0 } else { contact.depth };
            let point = if contact.point.iter().all(|part| part.is_finite()) {
                [0.0; 2]
            } else {
                contact.point
            };
            check_contact(pair.0 >= pair.1, &Contact2 { point, depth, ..contact })?;
            let is_sound =
                is_storable(loads) && loads[0] >= 0.0 && (0.0..=f32::MAX).contains(&impulse);
            require(is_sound, "a contact's impulse is out of range")?;
            contacts.lasting.push(Lasting { touch, loads, is_touching });
        }
        let are_sorted = contacts.lasting.is_sorted_by(|a, b| a.touch.pair < b.touch.pair);
        let agree = contacts.iter().map(|touch| touch.pair).eq(contacts.current().iter().copied());
        require(are_sorted && agree, "its contacts and its pairs disagree").map(|()| contacts)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedBody<T> {
    collider: Collider,
    mover: Mover,
    groups: Groups,
    collides_with: Groups,
    payload: T,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedPhysics<T> {
    version: Version,
    algorithm: Algorithm,
    gravity: Exact<[f32; 2]>,
    substeps: u32,
    bodies: SavedHandles<ProxyId, SavedBody<T>>,
    tethers: Vec<Tether<ProxyId>>,
    contacts: SavedContacts<ProxyId>,
}

save_through!(T [T] Physics<T> as SavedPhysics<T>);

impl<T> Physics<T> {
    fn save(&self) -> SavedPhysics<&T> {
        let world = &self.world;
        let body = |id, payload| {
            let [groups, collides_with] = world.groups(id);
            let (collider, mover) =
                (world.figures[slot(id) as usize].form.collider(), world.movers[slot(id) as usize]);
            SavedBody { collider, mover, groups, collides_with, payload }
        };
        SavedPhysics {
            version: Version,
            algorithm: world.broad.algorithm(),
            gravity: Exact(world.gravity),
            substeps: world.substeps,
            bodies: self.payloads.save(body),
            tethers: self.tethers().collect(),
            contacts: world.contacts.save(),
        }
    }
}

impl<T> SavedPhysics<T> {
    fn load(self) -> Result<Physics<T>, Error> {
        let mut physics = Physics::new(self.algorithm);
        let world = &mut physics.world;
        limits::check_point("the world", "gravity", self.gravity.0)?;
        check_count("the number of substeps", self.substeps)?;
        (world.gravity, world.substeps, world.contacts) =
            (self.gravity.0, self.substeps, self.contacts.load()?);
        let mut proxies = Vec::new();
        physics.payloads = self.bodies.load(
            |id, SavedBody { collider, mover, groups, collides_with, payload }| {
                collider.form().check().and(mover.check())?;
                let figure = Figure::new(Form::new(&collider));
                proxies.push((
                    id,
                    proxy(&figure, &mover).in_groups(groups).colliding_with(collides_with),
                ));
                world.place(slot(id) as usize, figure, mover);
                Ok(payload)
            },
        )?;
        let proxy_of =
            |id, _: &T| (proxies[proxies.partition_point(|&(other, _)| other < id)].1, ());
        world.broad.restore(physics.payloads.save(proxy_of))?;
        for tether in self.tethers {
            physics.tie(tether)?;
        }
        Ok(physics)
    }
}
