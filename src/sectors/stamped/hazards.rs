//! Bombs and slimes: shapes that are active for some ticks.

use super::outline::Outline;
use super::sector::stamped_sector;
use super::stamp_grid::StampGrid;
use crate::error::{Error, ErrorKind};
use crate::geometry::{AnyArea, Area, Hit, Shape};
use crate::grid::{Grid, LayerStats, Layout};
use crate::support::arena::payload_methods;
use crate::support::memory::reusing_clone;
use crate::support::save::save_fields;

slotmap::new_key_type! {
    /// Names a hazard in a [`HazardGrid`], until it is over or removed.
    pub struct HazardId;
}

/// An area that hurts for a while: a bomb or a slime. It may be any shipped [`Area`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hazard {
    area: AnyArea,
    fuse: u32,
    active_ticks: u32,
}

save_fields!([] Hazard as "Saved" {
    "shape" => area as crate::geometry::ShapeOrArea,
    "fuse" => fuse,
    "active_ticks" => active_ticks,
});

impl Hazard {
    /// Active now, and gone after `ticks` calls of [`HazardGrid::tick`].
    pub fn slime(area: impl Into<AnyArea>, ticks: u32) -> Self {
        Self { area: area.into(), fuse: 0, active_ticks: ticks }
    }

    /// Active after exactly `fuse` calls of [`HazardGrid::tick`], and gone after one more.
    pub fn bomb(area: impl Into<AnyArea>, fuse: u32) -> Self {
        Self { area: area.into(), fuse, active_ticks: 1 }
    }

    /// Where it hurts.
    #[inline]
    pub fn area(&self) -> AnyArea {
        self.area
    }

    /// The ticks until it is active.
    pub fn fuse(&self) -> u32 {
        self.fuse
    }

    /// The ticks for which it will be active, once the fuse has burnt.
    pub fn active_ticks(&self) -> u32 {
        self.active_ticks
    }

    /// Whether it hurts now.
    #[inline]
    pub fn is_active(&self) -> bool {
        self.fuse == 0 && self.active_ticks > 0
    }

    #[inline]
    pub(super) fn join(outline: &Outline, Timer { fuse, active_ticks }: Timer) -> Self {
        Self { area: outline.area(), fuse, active_ticks }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Timer {
    fuse: u32,
    active_ticks: u32,
}

impl Timer {
    pub fn new(fuse: u32, active_ticks: u32) -> Result<Self, Error> {
        if active_ticks == 0 {
            let detail = format_args!("lasts 0 ticks: it must last at least 1");
            return Err(Error::new(ErrorKind::Duration, "slime", detail));
        }
        Ok(Self { fuse, active_ticks })
    }
}

stamped_sector! {
    /// The hazards that lie in or near a sector, active or not.
    HazardSector lists HazardId, "hazards"
}

/// Bombs and slimes, stamped into the sectors that they reach, each with a payload `T`. They may
/// overlap freely.
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [16, 16])?;
/// let mut hazards = HazardGrid::<u32>::new(layout, 1.0)?;
/// hazards.add(Hazard::bomb(Disc::new([15.0, 5.0], 9.0), 2), 50)?;
///
/// let unit = Disc::new([21.0, 5.0], 1.0);
/// let mut damage = Vec::new();
/// for _ in 0..4 {
///     damage.push(hazards.hits(unit).map(|hit| hazards[hit.id]).sum::<u32>());
///     hazards.tick();
/// }
/// assert_eq!(damage, [0, 0, 50, 0]);
/// # Ok::<(), sectorgrid::Error>(())
/// ```
#[derive(Debug)]
pub struct HazardGrid<T> {
    pub(super) stamps: StampGrid<Outline, (Timer, T), HazardId>,
    /// What the last move replaced.
    pub(super) spare: Option<Outline>,
}

reusing_clone!([T: Clone] HazardGrid<T> { stamps } scratch { spare });

impl<T> HazardGrid<T> {
    /// An empty layer. `reach` is the largest radius that most bodies have: stamps are widened by
    /// it. A larger body looks at more sectors, and is answered just as exactly.
    ///
    /// # Errors
    /// If `reach` is not from 0 to 1e18.
    pub fn new(layout: Layout, reach: f32) -> Result<Self, Error> {
        Ok(Self { stamps: StampGrid::named("a hazard grid", layout, reach)?, spare: None })
    }

    /// Adds a hazard, which may be partly or wholly outside the layout.
    ///
    /// # Errors
    /// If its area [is bad](Area::check), or it is a slime of no ticks.
    #[doc(alias = "insert")]
    pub fn add(&mut self, hazard: Hazard, payload: T) -> Result<HazardId, Error> {
        let outline = Outline::checked(&hazard.area, "hazard")?;
        self.stamps.insert(outline, (Timer::new(hazard.fuse, hazard.active_ticks)?, payload))
    }

    /// Moves a hazard's [centre](Area::centre). It keeps its size, its direction and its time.
    ///
    /// # Errors
    /// As [`set_area`](Self::set_area).
    pub fn move_to(&mut self, id: HazardId, centre: impl Into<[f32; 2]>) -> Result<(), Error> {
        let outline = self.stamps.area(id).ok_or_else(|| Error::stale("hazard", id))?;
        let moved = outline.moved_to(centre.into(), self.spare.take());
        self.spare = Some(self.stamps.set_area(id, moved).map_err(|error| error.about("hazard"))?);
        Ok(())
    }

    /// Gives a hazard another area. It keeps its id and its time.
    ///
    /// # Errors
    /// If the id is stale or the area [is bad](Area::check). The hazard then stays.
    pub fn set_area(&mut self, id: HazardId, area: impl Into<AnyArea>) -> Result<(), Error> {
        let area = area.into();
        // Taking a moved area as a new one would let its size drift.
        if self.area(id) == Some(area) {
            return Ok(());
        }
        let outline = Outline::checked(&area, "hazard")?;
        self.stamps.set_area(id, outline).map(drop).map_err(|error| error.about("hazard"))
    }

    /// The active hazards that touch a body, in the order of ids. The distance is from the hazard's
    /// [centre](Area::centre) to the body's edge, and at least 0.
    #[inline]
    pub fn hits(&self, body: impl Into<Shape>) -> impl Iterator<Item = Hit<HazardId>> {
        self.touching(body.into(), |timer| timer.fuse == 0)
    }

    /// Like [`hits`](Self::hits), for the bombs whose fuse still burns: those to run from.
    #[inline]
    pub fn threats(&self, body: impl Into<Shape>) -> impl Iterator<Item = Hit<HazardId>> {
        self.touching(body.into(), |timer| timer.fuse > 0)
    }

    #[inline(always)]
    fn touching(
        &self,
        body: Shape,
        wanted: impl Fn(&Timer) -> bool,
    ) -> impl Iterator<Item = Hit<HazardId>> {
        let ids = self.stamps.touching_where(body, move |(timer, _)| wanted(timer));
        ids.map(move |id| self.hit(id, body))
    }

    /// Not inlined, or it slows the many bodies that nothing hits.
    #[inline(never)]
    fn hit(&self, id: HazardId, body: Shape) -> Hit<HazardId> {
        let distance = self.stamps.area(id).map_or(0.0, |area| body.distance_to(area.centre()));
        Hit { id, distance }
    }

    /// Burns fuses and dries slimes by one tick, and removes the hazards that are over.
    pub fn tick(&mut self) {
        self.stamps.retain(|_, (timer, _)| {
            *(if timer.fuse > 0 { &mut timer.fuse } else { &mut timer.active_ticks }) -= 1;
            timer.active_ticks > 0
        });
    }

    /// Removes a hazard early, and returns its payload. `None` if the id is stale.
    pub fn remove(&mut self, id: HazardId) -> Option<T> {
        self.stamps.remove(id).map(|(_, payload)| payload)
    }

    /// Removes every hazard. Their ids become stale.
    pub fn clear(&mut self) {
        self.stamps.clear();
    }

    /// A hazard, with the time that it has left. `None` if the id is stale.
    pub fn hazard(&self, id: HazardId) -> Option<Hazard> {
        Some(Hazard::join(self.stamps.area(id)?, self.stamps[id].0))
    }

    /// A hazard's [area](Hazard::area). `None` if the id is stale.
    pub fn area(&self, id: HazardId) -> Option<AnyArea> {
        self.stamps.area(id).map(Outline::area)
    }

    /// Every hazard with its payload, in the order of ids.
    pub fn iter(&self) -> impl Iterator<Item = (HazardId, Hazard, &T)> + Clone {
        self.stamps
            .iter()
            .map(|(id, outline, (timer, payload))| (id, Hazard::join(outline, *timer), payload))
    }

    /// [`iter`](Self::iter), for writing to the payloads.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (HazardId, Hazard, &mut T)> {
        self.stamps
            .iter_mut()
            .map(|(id, outline, (timer, payload))| (id, Hazard::join(outline, *timer), payload))
    }

    /// The layout.
    #[inline]
    pub fn layout(&self) -> Layout {
        self.stamps.layout()
    }

    /// Figures for tuning. A hazard counts in each sector that it is stamped into.
    pub fn stats(&self) -> LayerStats {
        let outlines = self.stamps.iter().map(|(_, outline, _)| outline).chain(&self.spare);
        let stats = self.stamps.stats();
        LayerStats { bytes: stats.bytes + outlines.map(Outline::bytes).sum::<usize>(), ..stats }
    }

    /// The radius that stamps are widened by.
    pub fn reach(&self) -> f32 {
        self.stamps.reach()
    }

    /// The sectors. A hazard that covers many thousands of them is listed in none, though
    /// [`hits`](Self::hits) still finds it.
    ///
    /// No query needs them, so they are made by the first call, or the first after a `clone_from`.
    /// From then on they take memory for each id that they list, and time in each write.
    pub fn grid(&self) -> &Grid<HazardSector> {
        self.stamps.grid()
    }
}

payload_methods!([T] HazardGrid<T>, HazardId, "hazard", "hazards", self.stamps[1]);
