//! The layer: its zones, and the answers of the last update.

use super::bins::Bins;
use super::ledger::Ledger;
use super::meeting::Meetings;
use super::roster::Roster;
use super::stored_zone::{StoredZone, ZoneStore};
use super::trail::Trail;
use super::zone::{Zone, ZoneId, ZoneSector};
use crate::error::Error;
use crate::geometry::{Aabb2, AnyArea, Area, Body, Shape, rounding_margin};
use crate::grid::{Grid, LayerStats, Layout};
use crate::sectors::stamped::outline::Outline;
use crate::sectors::stamped::stamp::Stamp;
use crate::sectors::stamped::stamp_grid::StampGrid;
use crate::support::arena::{payload_methods, slot};
use crate::support::bits::BitSet;
use crate::support::memory::{bytes, reusing_clone};
use crate::support::pair_tracker::PairTracker;
use glam::Vec2;
use std::fmt;

/// Zones with payloads `T`, and the bodies in them, which the game names by lasting ids `B` of its
/// own.
///
/// Every entry gets exactly one exit, also when the body dies or changes sides, or the zone is
/// removed.
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [16, 16])?;
/// let mut zones = ZoneGrid::new(layout, 1.0)?;
/// let trap = zones.insert(Zone::new(Disc::new([50.0, 50.0], 10.0)), "trap")?;
///
/// zones.update([(7, Body::new([55.0, 50.0], 0.5)), (8, Body::new([90.0, 50.0], 0.5))])?;
/// assert_eq!(zones.entered(), [(trap, 7)]);
/// zones.update([(8, Body::new([90.0, 50.0], 0.5))])?; // 7 has died
/// assert_eq!(zones.left(), [(trap, 7)]);
/// # Ok::<(), sectorgrid::Error>(())
/// ```
pub struct ZoneGrid<T, B = usize> {
    pub(super) stamps: ZoneStore<T>,
    pub(super) visits: PairTracker<(ZoneId, B)>,
    /// The slots of at least the zones that have a `moved_from`.
    pub(super) moved: BitSet,
    pub(super) ledger: Ledger<B>,
    /// How many bodies the last update was given.
    pub(super) population: usize,
    pub(super) roster: Roster<B>,
    pub(super) bins: Bins,
    pub(super) meetings: Meetings,
    /// During a sweep, who has met which zone on the way.
    pub(super) crossings: Vec<(ZoneId, B)>,
    /// What the last move replaced.
    spare: Option<Outline>,
    /// The trails of the moved zones, during a sweep. Only a game that sweeps them has it.
    pub(super) trails: Option<Box<StampGrid<Trail, ZoneId>>>,
}

reusing_clone!([T: Clone, B: Clone] ZoneGrid<T, B> { stamps, visits, moved, ledger, population }
    scratch { roster, bins, meetings, crossings, spare, trails });

impl<T, B: Copy + Ord> ZoneGrid<T, B> {
    /// An empty layer. `reach` is the largest radius that most bodies have: stamps are widened by
    /// it. A larger body looks at more sectors, and is answered just as exactly.
    ///
    /// # Errors
    /// If `reach` is not from 0 to 1e18.
    pub fn new(layout: Layout, reach: f32) -> Result<Self, Error> {
        Ok(Self::from_parts(ZoneStore::new("a zone grid", layout, reach)?, PairTracker::new()))
    }

    pub(super) fn from_parts(stamps: ZoneStore<T>, visits: PairTracker<(ZoneId, B)>) -> Self {
        let (moved, population, roster, bins, meetings, crossings, spare, trails) =
            Default::default();
        let ledger = Ledger::new(visits.current());
        Self {
            stamps,
            visits,
            moved,
            ledger,
            population,
            roster,
            bins,
            meetings,
            crossings,
            spare,
            trails,
        }
    }

    fn stored(&self, id: ZoneId) -> Result<&StoredZone, Error> {
        self.stamps.items.get(id).map(|(zone, _)| zone).ok_or_else(|| Error::stale("zone", id))
    }

    /// Adds a zone, which may be partly or wholly outside the layout.
    ///
    /// # Errors
    /// If its area [is bad](Area::check), or its margin is not from 0 to 1e18.
    pub fn insert(&mut self, zone: Zone, payload: T) -> Result<ZoneId, Error> {
        let zone = StoredZone::new(Outline::checked(&zone.area(), "zone")?, &zone)?;
        Ok(self.stamps.insert(zone, payload))
    }

    /// Moves a zone's [centre](Area::centre). Those who are still inside neither leave nor enter.
    ///
    /// For [`update_swept`](Self::update_swept) it travels, in one straight line from where it was
    /// at the last update. To make it jump, use [`set_area`](Self::set_area).
    ///
    /// # Errors
    /// As [`set_area`](Self::set_area).
    pub fn move_to(&mut self, id: ZoneId, centre: impl Into<[f32; 2]>) -> Result<(), Error> {
        let (old, _) = self.stamps.items.get(id).ok_or_else(|| Error::stale("zone", id))?;
        let outline = match &old.outline {
            Outline::Shape(Shape::Aabb(_)) => {
                Outline::Shape(Aabb2::around(centre, old.half_size).into())
            }
            outline => outline.moved_to(centre.into(), self.spare.take()),
        };
        if outline.as_shape().is_none_or(|shape| Some(shape) != old.outline.as_shape()) {
            outline.check().map_err(|error| error.about("zone"))?;
            let from = old.moved_from.unwrap_or(old.outline.centre());
            let moved = StoredZone { outline, is_mobile: true, ..*old };
            self.spare = self.stamps.replace(id, moved).map(|old| old.outline);
            self.set_moved_from(id, from);
        }
        Ok(())
    }

    /// Does nothing if the id is stale.
    pub(super) fn set_moved_from(&mut self, id: ZoneId, from: [f32; 2]) {
        if let Some((zone, _)) = self.stamps.items.get_mut(id) {
            zone.moved_from = (from != zone.outline.centre()).then_some(from);
            self.moved.grow_to(slot(id) as usize);
            self.moved.insert(slot(id) as usize);
        }
    }

    /// Gives a zone another area, and keeps its id, groups and margin.
    ///
    /// For [`update_swept`](Self::update_swept), an area with another [centre](Area::centre) is a
    /// jump, which passes nobody. One with the same centre goes on with the zone's move.
    ///
    /// # Errors
    /// If the id is stale or the area [is bad](Area::check). The zone then stays.
    pub fn set_area(&mut self, id: ZoneId, area: impl Into<AnyArea>) -> Result<(), Error> {
        let old = self.stored(id)?;
        self.set_zone(id, Zone::new(area).for_groups(old.groups).with_margin(old.margin))
    }

    /// Gives a zone another area, other groups or another margin, and keeps its id. The area is
    /// taken as by [`set_area`](Self::set_area).
    ///
    /// # Errors
    /// As [`set_area`](Self::set_area), and if the margin is not from 0 to 1e18.
    pub fn set_zone(&mut self, id: ZoneId, zone: Zone) -> Result<(), Error> {
        let (old, area) = (self.stored(id)?, zone.area());
        if old.zone() == zone {
            return Ok(());
        }
        let new = if old.outline.area() == area {
            // Taking a moved area as a new one would let its size drift.
            let StoredZone { half_size, moved_from, .. } = *old;
            StoredZone { half_size, moved_from, ..StoredZone::new(old.outline.clone(), &zone)? }
        } else {
            let new = StoredZone::new(Outline::checked(&area, "zone")?, &zone)?;
            let goes_on = !is_jump(&old.outline, &new.outline);
            let moved_from = old.moved_from.filter(|&from| goes_on && from != area.centre());
            StoredZone { moved_from, ..new }
        };
        self.stamps.replace(id, new);
        Ok(())
    }

    /// Removes a zone, and returns its payload. `None` if the id is stale. Those inside leave at
    /// the next update.
    pub fn remove(&mut self, id: ZoneId) -> Option<T> {
        self.stamps.remove(id)
    }

    /// Removes every zone. Their ids become stale, and those inside leave at the next update.
    pub fn clear(&mut self) {
        self.stamps.clear();
    }

    /// The zones that notice a body now, in the order of ids. Margins do not count.
    #[inline]
    pub fn touching(&self, body: Body) -> impl Iterator<Item = ZoneId> {
        let test = move |zone: &StoredZone, _: &T| zone.notices(body).then_some(0.0);
        self.stamps.hits(body.into(), test).map(|hit| hit.id)
    }

    /// Who was in which zone at the last [`update`](Self::update), sorted by zone and then by body.
    pub fn inside(&self) -> &[(ZoneId, B)] {
        self.visits.current()
    }

    /// The part of [`inside`](Self::inside) that is about one zone.
    pub fn inside_of(&self, id: ZoneId) -> &[(ZoneId, B)] {
        part_of(self.inside(), id)
    }

    /// Who was inside at the last update, and not at the one before. Sorted.
    pub fn entered(&self) -> &[(ZoneId, B)] {
        &self.visits.began
    }

    /// Who was inside at the update before the last, and not at the last. Sorted. A zone's id here
    /// may be stale.
    pub fn left(&self) -> &[(ZoneId, B)] {
        &self.visits.ended
    }

    /// A zone as it is now. `None` if the id is stale.
    pub fn zone(&self, id: ZoneId) -> Option<Zone> {
        self.stamps.items.get(id).map(|(zone, _)| zone.zone())
    }

    /// A zone's [area](Zone::area). `None` if the id is stale.
    pub fn area(&self, id: ZoneId) -> Option<AnyArea> {
        self.stamps.items.get(id).map(|(zone, _)| zone.outline.area())
    }

    /// Every zone with its payload, in the order of ids.
    pub fn iter(&self) -> impl Iterator<Item = (ZoneId, Zone, &T)> + Clone {
        self.stamps.items.iter().map(|(id, (zone, payload))| (id, zone.zone(), payload))
    }

    /// [`iter`](Self::iter), for writing to the payloads.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (ZoneId, Zone, &mut T)> {
        self.stamps.items.iter_mut().map(|(id, (zone, payload))| (id, zone.zone(), payload))
    }

    /// Every zone's payload, for writing, with [its part](Self::inside_of) of those inside: a
    /// capture point that counts its visitors, say.
    pub fn iter_mut_with_inside(
        &mut self,
    ) -> impl Iterator<Item = (ZoneId, &mut T, &[(ZoneId, B)])> {
        let inside = self.visits.current();
        self.stamps
            .items
            .iter_mut()
            .map(move |(id, (_, payload))| (id, payload, part_of(inside, id)))
    }

    /// The layout.
    #[inline]
    pub fn layout(&self) -> Layout {
        self.stamps.layout()
    }

    /// Figures for tuning. The items are the zones, each in every sector that it is stamped into.
    pub fn stats(&self) -> LayerStats {
        let stats = self.stamps.stats(|zone| self.stamps.width_of(zone.bounds()));
        let trails = self.trails.as_deref().map_or(0, |own| size_of_val(own) + own.store.bytes());
        let scratch = self.roster.bytes() + self.bins.bytes() + self.meetings.bytes();
        let scratch = scratch + bytes(&self.crossings) + trails;
        let updates =
            self.visits.bytes() + self.ledger.bytes() + bytes(&self.moved.words) + scratch;
        let outlines = self.stamps.items.iter().map(|(_, (zone, _))| &zone.outline);
        let outlines: usize = outlines.chain(&self.spare).map(Outline::bytes).sum();
        LayerStats { bytes: stats.bytes + outlines + updates, ..stats }
    }

    /// The radius that stamps are widened by.
    pub fn reach(&self) -> f32 {
        self.stamps.reach
    }

    /// The sectors. A zone that covers many thousands of them is listed in none, though it still
    /// notices bodies.
    ///
    /// No query needs them, so they are made by the first call, or the first after a `clone_from`.
    /// From then on they take memory for each id that they list, and time in each write.
    pub fn grid(&self) -> &Grid<ZoneSector> {
        self.stamps.grid()
    }
}

fn part_of<B>(inside: &[(ZoneId, B)], id: ZoneId) -> &[(ZoneId, B)] {
    let from = &inside[inside.partition_point(|&(zone, _)| zone < id)..];
    &from[..from.partition_point(|&(zone, _)| zone == id)]
}

/// Whether a new area has another centre than the old one.
#[inline]
fn is_jump(old: &Outline, new: &Outline) -> bool {
    // A box's centre comes from its corners, and so may round another way at another size.
    let magnitude = |area: &Outline| area.as_shape().map_or(0.0, |own| own.aabb().magnitude());
    let rounding = rounding_margin(magnitude(old).max(magnitude(new)));
    !Vec2::from(new.centre()).abs_diff_eq(old.centre().into(), rounding)
}

impl<T: fmt::Debug, B: fmt::Debug> fmt::Debug for ZoneGrid<T, B> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = f.debug_struct("ZoneGrid");
        text.field("stamps", &self.stamps).field("inside", &self.visits.current()).finish()
    }
}

payload_methods!([T, B: Copy + Ord] ZoneGrid<T, B>, ZoneId, "zone", "zones", self.stamps.items[1]);
