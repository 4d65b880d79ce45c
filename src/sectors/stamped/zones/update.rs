//! Taking the bodies of an update, where they stand or along their ways.

use super::meeting::Nearness;
use super::stored_zone::StoredZone;
use super::trail::Trail;
use super::zone::ZoneId;
use super::zone_grid::ZoneGrid;
use crate::error::{Error, FirstError};
use crate::geometry::{
    Body, Disc, PreparedRay, Ray2, check_point, is_valid_point, rounding_margin, sweep_touches,
};
use crate::grid::{Binned, Locator};
use crate::sectors::stamped::stamp_grid::StampGrid;
use glam::Vec2;

/// With this many bodies for each visit, asking the stamps about each is quicker than sorting them.
const SPARSE_RATIO: usize = 5;

/// A zone's scan of the bins costs about as much as this many bodies' or visits' tests by the stamps.
const SCAN_COST: usize = 4;

impl<T, B: Copy + Ord> ZoneGrid<T, B> {
    /// Takes every body that exists now, and finds who is inside, who entered and who left. Bodies
    /// with the same id count as one. It is quickest if most come in the place that they had the last
    /// time, or if the ids rise.
    ///
    /// # Errors
    /// Names the first body with a NaN, a number beyond ±1e18 or a negative radius. It is in no
    /// zone, and all the good ones are taken even so.
    pub fn update(&mut self, bodies: impl IntoIterator<Item = (B, Body)>) -> Result<(), Error> {
        let is_sparse = self.start_update();
        let (stamps, subcells) = (&self.stamps, Locator::new(&self.stamps.fine.subcells.axes));
        let (mut error, mut population) = (FirstError::default(), 0);
        let mut is_good = |body: &Body| {
            let is_valid = body.is_valid();
            if !is_valid {
                error.note(population, || body.check());
            }
            population += 1;
            is_valid
        };
        if is_sparse {
            for (id, body) in bodies {
                if is_good(&body) && stamps.may_list(body.disc(), &subcells) {
                    self.roster.push(id, body);
                }
            }
        } else {
            self.roster.fill(bodies, is_good);
        }
        self.finish_update(population);
        error.or(())
    }

    /// Returns whether so few were inside that those who are near no zone are best left out at once.
    fn start_update(&mut self) -> bool {
        self.roster.clear();
        self.crossings.clear();
        self.inside().len().saturating_mul(SPARSE_RATIO) <= self.population
    }

    /// [`update`](Self::update) for fast bodies and fast zones. Each body comes with the position
    /// that it has moved from since the last update, and the layer knows how far
    /// [`move_to`](Self::move_to) has taken each zone. All move at once, in straight lines and at
    /// steady speeds.
    ///
    /// A body that met a zone on the way is inside for this update, and leaves at the next. One
    /// that was inside, and is now beyond the [margin](crate::Zone::with_margin), leaves at once.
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
        let (is_sparse, mut population) = (self.start_update(), 0);
        let subcells = Locator::new(&self.stamps.fine.subcells.axes);
        self.stamp_trails();
        for (index, (id, body, from)) in bodies.into_iter().enumerate() {
            let from = from.into();
            if !(body.is_valid() && is_valid_point(from)) {
                error.note(index, || body.check().and(check_point("body", "last position", from)));
            } else if self.sweep(id, body, from)
                || !is_sparse
                || self.stamps.may_list(body.disc(), &subcells)
            {
                self.roster.push(id, body);
            }
            population = index + 1;
        }
        self.finish_update(population);
        error.or(())
    }

    fn stamp_trails(&mut self) {
        let (layout, reach, zones) = (self.layout(), self.reach(), &self.stamps.items);
        // A rollback may have brought another layout, and a panic may have left trails behind.
        self.trails.take_if(|trails| trails.layout() != layout || !trails.is_empty());
        for &id in self.moved.iter().filter_map(|slot| zones.by_slot().get(slot)) {
            if let Some((zone, _)) = zones.get(id)
                && let Some(from) = zone.moved_from
            {
                let new = || StampGrid::new(layout, reach).expect("the zones have this reach");
                let trails = self.trails.get_or_insert_with(|| new().into());
                trails.store.insert(Trail::new(zone.outline.clone(), from), id);
            }
        }
    }

    /// Lists the zones that a body has met on its way and does not end in. Returns whether there are any.
    fn sweep(&mut self, id: B, body: Body, from: [f32; 2]) -> bool {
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
        let has_crossed = |zone: ZoneId, stored: &StoredZone, path: &PreparedRay<2>| {
            let is_leaving = || {
                stored.holds(Disc::new(path.origin, body.radius))
                    && self.visits.current().binary_search(&(zone, id)).is_ok()
            };
            path.origin != body.position
                && sweep_touches(path, &stored.outline.area())
                && !is_leaving()
        };
        let ends_outside =
            |zone: &StoredZone| zone.groups.intersects(body.groups) && !zone.notices(body);

        let known = self.crossings.len();
        for (zone, stored) in self.stamps.near(around) {
            if stored.moved_from.is_none()
                && ends_outside(stored)
                && has_crossed(zone, stored, &path)
            {
                self.crossings.push((zone, id));
            }
        }
        if let Some(trails) = self.trails.as_ref().filter(|trails| !trails.is_empty()) {
            for (trail_id, trail) in trails.store.near(around) {
                let zone = trails[trail_id];
                let (stored, _) = self.stamps.items.get(zone).expect("a trail's zone is live");
                // Seen from the zone, the body began where the zone's own move would have taken it.
                let path = || path_from((Vec2::from(from) + trail.motion).into());
                if ends_outside(stored) && has_crossed(zone, stored, &path()) {
                    self.crossings.push((zone, id));
                }
            }
        }
        self.crossings.len() > known
    }

    fn finish_update(&mut self, population: usize) {
        let zones = &mut self.stamps.items;
        for slot in self.moved.iter() {
            let id = zones.by_slot().get(slot).copied();
            if let Some((zone, _)) = id.and_then(|id| zones.get_mut(id)) {
                zone.moved_from = None;
            }
        }
        self.moved.clear();
        self.trails.iter_mut().for_each(|trails| trails.clear());
        self.population = population;

        let has_namesakes = self.roster.sort();
        self.bins.assign(&self.roster.bodies, self.plan_bins());
        if has_namesakes {
            // They share one mark, which a scan cannot give them.
            self.roster.namesakes().for_each(|rank| self.bins.make_loose(rank));
        }
        self.bins.sort(&self.roster.bodies);
        self.list_meetings(has_namesakes);
        self.ledger.rank_by(&self.roster.ids);
        self.ledger.update(&self.stamps, (&self.bins, &mut self.meetings), &mut self.visits);
    }

    /// Which bodies to bin, and the size of the smallest cells that list a zone. `None` if the bodies
    /// are too few to repay a scan by every zone.
    fn plan_bins(&self) -> Option<(Binned, [f32; 2])> {
        let size = self.stamps.levels_in_use().next()?.cells.sector_size();
        // A giant would widen every scan.
        let max_radius = self.reach().max(0.5 * size[0].min(size[1]));
        let tests = self.roster.ids.len() + self.inside().len();
        (tests >= SCAN_COST * self.len())
            .then_some((Binned { sectors: self.layout().axes, max_radius }, size))
    }

    /// Lists what no scan finds: the zones near the loose bodies, and the crossings of a sweep.
    fn list_meetings(&mut self, has_namesakes: bool) {
        let Self { stamps, roster, bins, meetings, crossings, .. } = self;
        meetings.clear();
        for &own in bins.loose() {
            let body = Body::from_bits(roster.bodies[own as usize]);
            let rank = if has_namesakes { roster.rank_of(roster.ids[own as usize]) } else { own };
            for (zone, stored) in stamps.near(body.into()) {
                if let Some(nearness) = stored.nearness(body) {
                    meetings.push(zone, rank, nearness);
                }
            }
        }
        for &(zone, id) in crossings.iter() {
            meetings.push(zone, roster.rank_of(id), Nearness::Touching);
        }
        meetings.sort();
    }
}
