//! Zones: who is inside, who entered and who left.

use super::outline::Outline;
use super::sector::stamped_sector;
use super::stamp_grid::StampGrid;
use super::trail::Trail;
use crate::error::{Error, FirstError};
use crate::geometry::{
    Aabb2, AnyArea, Area, Body, Disc, Groups, PreparedRay, Ray2, Shape, check_point,
    is_valid_point, rounding_margin, sweep_touches,
};
use crate::grid::{Grid, LayerStats, Layout};
use crate::support::arena::{payload_methods, slot};
use crate::support::bits::BitSet;
use crate::support::memory::{bytes, reusing_clone};
use crate::support::pair_tracker::PairTracker;
use crate::support::save::save_fields;
use glam::Vec2;
use std::fmt;

slotmap::new_key_type! {
    /// Names a zone in a [`ZoneGrid`], until it is removed.
    pub struct ZoneId;
}

/// An area that notices the bodies which touch it: a trap, an aura or a capture point. It may be
/// any shipped [`Area`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zone {
    area: AnyArea,
    groups: Groups,
}

save_fields!([] Zone as "Saved" {
    "shape" => area as crate::geometry::ShapeOrArea,
    "groups" => groups,
});

impl Zone {
    /// A zone that notices every group.
    pub fn new(area: impl Into<AnyArea>) -> Self {
        Self { area: area.into(), groups: Groups::ALL }
    }

    /// The same zone, noticing only the bodies in any of these groups.
    #[must_use]
    pub fn for_groups(self, groups: Groups) -> Self {
        Self { groups, ..self }
    }

    /// Where it is.
    #[inline]
    pub fn area(&self) -> AnyArea {
        self.area
    }

    /// The groups that it notices.
    pub fn groups(&self) -> Groups {
        self.groups
    }
}

stamped_sector! {
    /// The zones that lie in or near a sector.
    ZoneSector lists ZoneId, "zones"
}

/// What a zone has besides its area and payload.
#[derive(Clone, Copy, Debug)]
pub(super) struct ZoneState {
    pub groups: Groups,
    /// A box's size as it was given. Taken from its corners, it would drift with every move.
    pub half_size: [f32; 2],
    /// Where its centre was at the last update, if it has travelled away since.
    pub moved_from: Option<[f32; 2]>,
}

impl ZoneState {
    fn new(outline: &Outline, groups: Groups) -> Self {
        let size = outline.as_shape().map_or([0.0; 2], |shape| shape.aabb().size());
        Self { groups, half_size: size.map(|side| side * 0.5), moved_from: None }
    }

    #[inline]
    pub fn zone(&self, outline: &Outline) -> Zone {
        Zone { area: outline.area(), groups: self.groups }
    }
}

type Stamps<T> = StampGrid<Outline, (ZoneState, T), ZoneId>;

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
    pub(super) stamps: Stamps<T>,
    pub(super) visits: PairTracker<(ZoneId, B)>,
    /// The slots of at least the zones that have a `moved_from`.
    moved: BitSet,
    found: Vec<(ZoneId, B)>,
    /// What the last move replaced.
    spare: Option<Outline>,
    /// The trails of those zones, during a sweep. Only a game that sweeps moving zones has it.
    trails: Option<Box<StampGrid<Trail, (ZoneId, Groups)>>>,
}

reusing_clone!([T: Clone, B: Clone] ZoneGrid<T, B> { stamps, visits, moved } scratch { found, spare, trails });

impl<T, B: Copy + Ord> ZoneGrid<T, B> {
    /// An empty layer. `reach` is the largest radius that most bodies have: stamps are widened by
    /// it. A larger body looks at more sectors, and is answered just as exactly.
    ///
    /// # Errors
    /// If `reach` is not from 0 to 1e18.
    pub fn new(layout: Layout, reach: f32) -> Result<Self, Error> {
        Ok(Self::from_parts(StampGrid::named("a zone grid", layout, reach)?, PairTracker::new()))
    }

    pub(super) fn from_parts(stamps: Stamps<T>, visits: PairTracker<(ZoneId, B)>) -> Self {
        let moved = BitSet::default();
        Self { stamps, visits, moved, found: Vec::new(), spare: None, trails: None }
    }

    /// Adds a zone, which may be partly or wholly outside the layout.
    ///
    /// # Errors
    /// If its area [is bad](Area::check).
    pub fn insert(&mut self, zone: Zone, payload: T) -> Result<ZoneId, Error> {
        let outline = Outline::checked(&zone.area, "zone")?;
        let state = ZoneState::new(&outline, zone.groups);
        self.stamps.insert(outline, (state, payload))
    }

    /// Moves a zone's [centre](Area::centre). Those who are still inside neither leave nor enter.
    ///
    /// For [`update_swept`](Self::update_swept) it travels, in one straight line from where it was
    /// at the last update. To make it jump, use [`set_area`](Self::set_area).
    ///
    /// # Errors
    /// As [`set_area`](Self::set_area).
    pub fn move_to(&mut self, id: ZoneId, centre: impl Into<[f32; 2]>) -> Result<(), Error> {
        let outline = self.stamps.area(id).ok_or_else(|| Error::stale("zone", id))?;
        let moved = match outline {
            Outline::Shape(Shape::Aabb(_)) => {
                Outline::Shape(Aabb2::around(centre, self.stamps[id].0.half_size).into())
            }
            _ => outline.moved_to(centre.into(), self.spare.take()),
        };
        if moved.as_shape().is_none_or(|shape| Some(shape) != outline.as_shape()) {
            let old = self.stamps.set_area(id, moved).map_err(|error| error.about("zone"))?;
            self.set_moved_from(id, self.stamps[id].0.moved_from.unwrap_or(old.centre()));
            self.spare = Some(old);
        }
        Ok(())
    }

    /// Does nothing if the id is stale.
    pub(super) fn set_moved_from(&mut self, id: ZoneId, from: [f32; 2]) {
        if let Some((outline, (state, _))) = self.stamps.store.items.get_mut(id) {
            state.moved_from = (from != outline.centre()).then_some(from);
            self.moved.grow_to(slot(id) as usize);
            self.moved.insert(slot(id) as usize);
        }
    }

    /// Gives a zone another area, and keeps its id and groups.
    ///
    /// For [`update_swept`](Self::update_swept), an area with another [centre](Area::centre) is a
    /// jump, which passes nobody. One with the same centre goes on with the zone's move.
    ///
    /// # Errors
    /// If the id is stale or the area [is bad](Area::check). The zone then stays.
    pub fn set_area(&mut self, id: ZoneId, area: impl Into<AnyArea>) -> Result<(), Error> {
        let (old, area) = (self.zone(id).ok_or_else(|| Error::stale("zone", id))?, area.into());
        // Taking a moved area as a new one would let its size drift.
        if old.area == area {
            return Ok(());
        }
        let outline = Outline::checked(&area, "zone")?;
        // A box's centre comes from its corners, and so may round another way at another size.
        let magnitude = |area: &AnyArea| area.as_shape().map_or(0.0, |own| own.aabb().magnitude());
        let rounding = rounding_margin(magnitude(&area).max(magnitude(&old.area)));
        let is_jump = !Vec2::from(area.centre()).abs_diff_eq(old.area.centre().into(), rounding);
        let state = &mut self.stamps[id].0;
        let moved_from = state.moved_from.filter(|&from| !is_jump && from != area.centre());
        *state = ZoneState { moved_from, ..ZoneState::new(&outline, old.groups) };
        self.stamps.set_area(id, outline).map(drop)
    }

    /// Gives a zone another area or other groups, and keeps its id. The area is taken as by
    /// [`set_area`](Self::set_area).
    ///
    /// # Errors
    /// As [`set_area`](Self::set_area).
    pub fn set_zone(&mut self, id: ZoneId, zone: Zone) -> Result<(), Error> {
        self.set_area(id, zone.area)?;
        self.stamps[id].0.groups = zone.groups;
        Ok(())
    }

    /// Removes a zone, and returns its payload. `None` if the id is stale. Those inside leave at
    /// the next update.
    pub fn remove(&mut self, id: ZoneId) -> Option<T> {
        self.stamps.remove(id).map(|(_, payload)| payload)
    }

    /// Removes every zone. Their ids become stale, and those inside leave at the next update.
    pub fn clear(&mut self) {
        self.stamps.clear();
    }

    /// The zones that notice a body now, in the order of ids.
    #[inline]
    pub fn touching(&self, body: Body) -> impl Iterator<Item = ZoneId> {
        zones_touching(&self.stamps, body)
    }

    /// Takes every body that exists now, and finds who is inside, who entered and who left. Bodies
    /// with the same id count as one.
    ///
    /// # Errors
    /// Names the first body with a NaN, a number beyond ±1e18 or a negative radius. It is in no
    /// zone, and all the good ones are taken even so.
    pub fn update(&mut self, bodies: impl IntoIterator<Item = (B, Body)>) -> Result<(), Error> {
        let mut error = FirstError::default();
        self.found.clear();
        for (index, (id, body)) in bodies.into_iter().enumerate() {
            if body.is_valid() {
                zones_touching(&self.stamps, body).for_each(|zone| self.found.push((zone, id)));
            } else {
                error.note(index, || body.check());
            }
        }
        self.finish_update();
        error.or(())
    }

    /// [`update`](Self::update) for fast bodies and fast zones. Each body comes with the position
    /// that it has moved from since the last update, and the layer knows how far
    /// [`move_to`](Self::move_to) has taken each zone. All move at once, in straight lines and at
    /// steady speeds.
    ///
    /// A body that met a zone on the way is inside for this update, and leaves at the next. One
    /// that was inside, and is now out, leaves at once.
    ///
    /// ```
    /// use sectorgrid::prelude::*;
    ///
    /// let mut zones = ZoneGrid::new(Layout::new([0.0, 0.0], [10.0, 10.0], [16, 16])?, 1.0)?;
    /// let finish = zones.insert(Zone::new(Aabb2::new([50.0, 0.0], [51.0, 20.0])), ())?;
    /// zones.update_swept([("car", Body::new([70.0, 5.0], 1.0), [40.0, 5.0])])?;
    /// assert_eq!(zones.entered(), [(finish, "car")]);
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    ///
    /// # Errors
    /// As `update`, and for a bad position to have moved from.
    pub fn update_swept(
        &mut self,
        bodies: impl IntoIterator<Item = (B, Body, impl Into<[f32; 2]>)>,
    ) -> Result<(), Error> {
        let mut error = FirstError::default();
        self.found.clear();
        self.stamp_trails();
        for (index, (id, body, from)) in bodies.into_iter().enumerate() {
            let from = from.into();
            if body.is_valid() && is_valid_point(from) {
                self.sweep(id, body, from);
            } else {
                error.note(index, || body.check().and(check_point("body", "last position", from)));
            }
        }
        self.finish_update();
        error.or(())
    }

    fn stamp_trails(&mut self) {
        let (layout, reach, zones) = (self.layout(), self.reach(), &self.stamps.store.items);
        // A rollback may have brought another layout, and a panic may have left trails behind.
        self.trails.take_if(|trails| trails.layout() != layout || !trails.is_empty());
        for &id in self.moved.iter().filter_map(|slot| zones.by_slot().get(slot)) {
            if let Some((outline, (state, _))) = zones.get(id)
                && let Some(from) = state.moved_from
            {
                let new = || StampGrid::new(layout, reach).expect("the zones have this reach");
                let trails = self.trails.get_or_insert_with(|| new().into());
                trails.store.insert(Trail::new(outline.clone(), from), (id, state.groups));
            }
        }
    }

    fn sweep(&mut self, id: B, body: Body, from: [f32; 2]) {
        let path_from = |from: [f32; 2]| {
            let path = Ray2::between(from, body.position).with_radius(body.radius);
            path.prepare().expect("its ends and its radius are finite")
        };
        let path = path_from(from);
        // A disc within the stamps' reach takes one look, where a box takes several.
        let radius = body.radius + path.length;
        let around = Disc::new(body.position, radius + rounding_margin(radius));
        let around =
            if around.radius() <= self.reach() { around.into() } else { path.aabb().into() };
        let notices = |groups: Groups| groups.intersects(body.groups).then_some(0.0);
        let has_crossed = |zone: ZoneId, outline: &Outline, path: &PreparedRay<2>| {
            let is_leaving = || {
                outline.touches_disc(Disc::new(path.origin, body.radius))
                    && self.visits.current().binary_search(&(zone, id)).is_ok()
            };
            path.origin != body.position && sweep_touches(path, &outline.area()) && !is_leaving()
        };

        let zones = &self.stamps.store;
        for zone in zones.hits(around, |_, (state, _)| notices(state.groups)).map(|hit| hit.id) {
            let (outline, (state, _)) = zones.items.get(zone).expect("a stamped zone is live");
            if outline.touches_disc(body.disc())
                || state.moved_from.is_none() && has_crossed(zone, outline, &path)
            {
                self.found.push((zone, id));
            }
        }

        let Some(trails) = self.trails.as_ref().filter(|trails| !trails.is_empty()) else { return };
        for hit in trails.store.hits(around, |_, &(_, groups)| notices(groups)) {
            let (trail, (zone, _)) = trails.store.items.get(hit.id).expect("a trail is live");
            // Seen from the zone, the body began where the zone's own move would have taken it.
            let path = || path_from((Vec2::from(from) + trail.motion).into());
            if !trail.outline.touches_disc(body.disc())
                && has_crossed(*zone, &trail.outline, &path())
            {
                self.found.push((*zone, id));
            }
        }
    }

    fn finish_update(&mut self) {
        let zones = &mut self.stamps.store.items;
        for slot in self.moved.iter() {
            let id = zones.by_slot().get(slot).copied();
            if let Some((_, (state, _))) = id.and_then(|id| zones.get_mut(id)) {
                state.moved_from = None;
            }
        }
        self.moved.clear();
        self.trails.iter_mut().for_each(|trails| trails.clear());
        self.found.sort_unstable();
        self.found.dedup();
        self.visits.replace(&self.found);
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
        self.stamps.area(id).map(|outline| self.stamps[id].0.zone(outline))
    }

    /// A zone's [area](Zone::area). `None` if the id is stale.
    pub fn area(&self, id: ZoneId) -> Option<AnyArea> {
        self.stamps.area(id).map(Outline::area)
    }

    /// Every zone with its payload, in the order of ids.
    pub fn iter(&self) -> impl Iterator<Item = (ZoneId, Zone, &T)> + Clone {
        self.stamps.iter().map(|(id, outline, (state, payload))| (id, state.zone(outline), payload))
    }

    /// [`iter`](Self::iter), for writing to the payloads.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (ZoneId, Zone, &mut T)> {
        self.stamps
            .iter_mut()
            .map(|(id, outline, (state, payload))| (id, state.zone(outline), payload))
    }

    /// Every zone's payload, for writing, with [its part](Self::inside_of) of those inside: a
    /// capture point that counts its visitors, say.
    pub fn iter_mut_with_inside(
        &mut self,
    ) -> impl Iterator<Item = (ZoneId, &mut T, &[(ZoneId, B)])> {
        let inside = self.visits.current();
        self.stamps.iter_mut().map(move |(id, _, (_, payload))| (id, payload, part_of(inside, id)))
    }

    /// The layout.
    #[inline]
    pub fn layout(&self) -> Layout {
        self.stamps.layout()
    }

    /// Figures for tuning. The items are the zones, each in every sector that it is stamped into.
    pub fn stats(&self) -> LayerStats {
        let stats = self.stamps.stats();
        let trails = self.trails.as_deref().map_or(0, |own| size_of_val(own) + own.store.bytes());
        let updates = self.visits.bytes() + bytes(&self.found) + bytes(&self.moved.words) + trails;
        let outlines = self.stamps.iter().map(|(_, outline, _)| outline).chain(&self.spare);
        let outlines: usize = outlines.map(Outline::bytes).sum();
        LayerStats { bytes: stats.bytes + outlines + updates, ..stats }
    }

    /// The radius that stamps are widened by.
    pub fn reach(&self) -> f32 {
        self.stamps.reach()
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

#[inline(always)]
fn zones_touching<T>(stamps: &Stamps<T>, body: Body) -> impl Iterator<Item = ZoneId> {
    stamps.touching_where(body, move |(state, _)| state.groups.intersects(body.groups))
}

impl<T: fmt::Debug, B: fmt::Debug> fmt::Debug for ZoneGrid<T, B> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = f.debug_struct("ZoneGrid");
        text.field("stamps", &self.stamps).field("inside", &self.visits.current()).finish()
    }
}

payload_methods!([T, B: Copy + Ord] ZoneGrid<T, B>, ZoneId, "zone", "zones", self.stamps[1]);
