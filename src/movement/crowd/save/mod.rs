//! Saving a crowd, in the middle of its orders.
//!
//! After its version and its map, a save has other fields in each format, so this file reads them
//! itself. `format_1` is only read.

mod agent_value;
mod agents;
mod format_1;
mod lengths;
mod orders;
mod plans;
mod state;

use super::crowd::Crowd;
use super::world::World;
use crate::error::Error;
use crate::movement::nav_grid::NavGrid;
use crate::support::arena::slot;
use crate::support::save::{Format, Names, WriteFields, charge, damaged, require};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use state::SavedState;
use std::fmt;

const FORMAT: u32 = 2;

/// Those of format 2, and then the rest of format 1's.
const FIELDS: [&str; 9] =
    ["version", "map", "payloads", "state", "bodies", "agents", "orders", "routes", "progress"];
const NAMES: Names = Names { name: "Crowd", fields: &FIELDS };

impl<T: Serialize> Serialize for Crowd<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let payloads: Vec<&T> = self.payloads.iter().flatten().collect();
        (&FORMAT, self.map(), &payloads, &SavedState::of(&self.world)).write(NAMES, 4, serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Crowd<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct(NAMES.name, NAMES.fields, Fields::NONE)?.load()
    }
}

/// The fields that have been read so far.
struct Fields<T> {
    version: Option<Format<FORMAT>>,
    map: Option<NavGrid>,
    /// In the order of ids.
    payloads: Option<Vec<T>>,
    state: Option<SavedState>,
    bodies: Option<format_1::Bodies>,
    agents: Option<Vec<(format_1::Row, T)>>,
    orders: Option<format_1::Orders>,
    routes: Option<format_1::Routes>,
    progress: Option<format_1::Progress>,
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Fields<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a crowd")
    }

    fn visit_seq<S: SeqAccess<'de>>(mut self, mut list: S) -> Result<Self, S::Error> {
        (self.version, self.map) = (list.next_element()?, list.next_element()?);
        if let Some(Format(1)) = self.version {
            (self.bodies, self.agents) = (list.next_element()?, list.next_element()?);
            (self.orders, self.routes) = (list.next_element()?, list.next_element()?);
            self.progress = list.next_element()?;
        } else {
            (self.payloads, self.state) = (list.next_element()?, list.next_element()?);
        }
        Ok(self)
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(index) = map.next_key_seed(NAMES)? {
            let is_repeated = match index {
                0 => self.version.replace(map.next_value()?).is_some(),
                1 => self.map.replace(map.next_value()?).is_some(),
                2 => self.payloads.replace(map.next_value()?).is_some(),
                3 => self.state.replace(map.next_value()?).is_some(),
                4 => self.bodies.replace(map.next_value()?).is_some(),
                5 => self.agents.replace(map.next_value()?).is_some(),
                6 => self.orders.replace(map.next_value()?).is_some(),
                7 => self.routes.replace(map.next_value()?).is_some(),
                _ => self.progress.replace(map.next_value()?).is_some(),
            };
            if is_repeated {
                return Err(de::Error::duplicate_field(FIELDS[index]));
            }
        }
        Ok(self)
    }
}

impl<T> Fields<T> {
    const NONE: Self = Self {
        version: None,
        map: None,
        payloads: None,
        state: None,
        bodies: None,
        agents: None,
        orders: None,
        routes: None,
        progress: None,
    };

    fn load<E: de::Error>(self) -> Result<Crowd<T>, E> {
        let missing = |name| move || E::missing_field(name);
        let Format(version) = self.version.ok_or_else(missing("version"))?;
        let mut crowd = empty_on(self.map.ok_or_else(missing("map"))?).map_err(damaged)?;
        let payloads = if version == 1 {
            let mut agents = self.agents.ok_or_else(missing("agents"))?;
            agents.sort_by_key(|(row, _)| row.id);
            let (rows, payloads) = agents.into_iter().unzip();
            let old = format_1::Save {
                bodies: self.bodies.ok_or_else(missing("bodies"))?,
                rows,
                orders: self.orders.ok_or_else(missing("orders"))?,
                progress: self.progress.ok_or_else(missing("progress"))?,
            };
            old.load_into(&mut crowd.world).map_err(damaged)?;
            payloads
        } else {
            let state = self.state.ok_or_else(missing("state"))?;
            state.load_into(&mut crowd.world).map_err(damaged)?;
            self.payloads.ok_or_else(missing("payloads"))?
        };
        crowd.payloads = by_slot(&crowd.world, payloads).map_err(damaged)?;
        Ok(crowd)
    }
}

fn empty_on<T>(map: NavGrid) -> Result<Crowd<T>, Error> {
    // Its index, and room for its first routes.
    charge(|| map.layout().padded_count() + (128 << 10))?;
    Ok(Crowd::new(map))
}

fn by_slot<T>(world: &World, payloads: Vec<T>) -> Result<Vec<Option<T>>, Error> {
    let (ids, mut payloads) = (&world.agents.ids, payloads.into_iter());
    require(payloads.len() == ids.len(), "its agents and payloads differ")?;
    let mut slots = Vec::new();
    slots.resize_with(ids.slot_count(), || None);
    ids.iter().for_each(|(id, ())| slots[slot(id) as usize] = payloads.next());
    Ok(slots)
}
