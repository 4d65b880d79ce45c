//! Bombs and slimes: shapes that are active for some ticks.

use super::sector::stamped_sector;
use super::store::{Stamp, StampStore, rows_around};
use crate::error::{Error, ErrorKind};
use crate::geometry::{Aabb2, Hit, Shape};
use crate::grid::{Grid, LayerStats, Layout, Rect};
use crate::support::arena::payload_methods;
use crate::support::memory::reusing_clone;
use crate::support::save::save_fields;

slotmap::new_key_type! {
    /// Names a hazard in a [`HazardGrid`], until it is over or removed.
    pub struct HazardId;
}

/// A disc or box that hurts for a while: a bomb or a slime.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hazard {
    shape: Shape,
    fuse: u32,
    active_ticks: u32,
}

save_fields!([] Hazard as "Saved" {
    "shape" => shape,
    "fuse" => fuse,
    "active_ticks" => active_ticks,
});

impl Hazard {
    /// Active now, and gone after `ticks` calls of [`HazardGrid::tick`].
    pub fn slime(shape: impl Into<Shape>, ticks: u32) -> Self {
        Self { shape: shape.into(), fuse: 0, active_ticks: ticks }
    }

    /// Active after exactly `fuse` calls of [`HazardGrid::tick`], and gone after one more.
    pub fn bomb(shape: impl Into<Shape>, fuse: u32) -> Self {
        Self { shape: shape.into(), fuse, active_ticks: 1 }
    }

    /// Where it hurts.
    pub fn shape(&self) -> Shape {
        self.shape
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

    pub(super) fn checked(self) -> Result<Self, Error> {
        self.shape.check("hazard")?;
        if self.active_ticks == 0 {
            let detail = format_args!("lasts 0 ticks: it must last at least 1");
            return Err(Error::new(ErrorKind::Duration, "slime", detail));
        }
        Ok(self)
    }
}

stamped_sector! {
    /// The hazards that lie in or near a sector, active or not.
    HazardSector lists HazardId, "hazards"
}

impl Stamp for Hazard {
    type Id = HazardId;
    type Sector = HazardSector;

    fn rows(self, layout: Layout, reach: f32) -> impl Iterator<Item = Rect> + Clone {
        rows_around(self.shape, layout, reach)
    }

    fn aabb(self) -> Aabb2 {
        self.shape.aabb().grown_for_culling(0.0)
    }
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
    pub(super) stamps: StampStore<Hazard, T>,
}

reusing_clone!([T: Clone] HazardGrid<T> { stamps });

impl<T> HazardGrid<T> {
    /// An empty layer. `reach` is the largest radius that most bodies have: stamps are widened by
    /// it. A larger body looks at more sectors, and is answered just as exactly.
    ///
    /// # Errors
    /// If `reach` is not from 0 to 1e18.
    pub fn new(layout: Layout, reach: f32) -> Result<Self, Error> {
        Ok(Self { stamps: StampStore::new("a hazard grid", layout, reach)? })
    }

    /// Adds a hazard, which may be partly or wholly outside the layout.
    ///
    /// # Errors
    /// If its shape has a NaN, a number beyond ±1e18 or a negative radius, or it is a slime of no
    /// ticks.
    #[doc(alias = "insert")]
    pub fn add(&mut self, hazard: Hazard, payload: T) -> Result<HazardId, Error> {
        Ok(self.stamps.insert(hazard.checked()?, payload))
    }

    /// The active hazards that touch a body, in the order of ids. The distance is from the hazard's
    /// centre to the body's edge, and at least 0.
    #[inline]
    pub fn hits(&self, body: impl Into<Shape>) -> impl Iterator<Item = Hit<HazardId>> {
        self.touching(body.into(), Hazard::is_active)
    }

    /// Like [`hits`](Self::hits), for the bombs whose fuse still burns: those to run from.
    #[inline]
    pub fn threats(&self, body: impl Into<Shape>) -> impl Iterator<Item = Hit<HazardId>> {
        self.touching(body.into(), |hazard| hazard.fuse > 0)
    }

    #[inline]
    fn touching(
        &self,
        body: Shape,
        wanted: impl Fn(&Hazard) -> bool,
    ) -> impl Iterator<Item = Hit<HazardId>> {
        self.stamps.hits(body, move |hazard| {
            let touches = wanted(hazard) && hazard.shape.touches(body);
            touches.then(|| body.distance_to(hazard.shape.centre()))
        })
    }

    /// Burns fuses and dries slimes by one tick, and removes the hazards that are over.
    pub fn tick(&mut self) {
        let mut from = 0;
        while let Some(id) = self.stamps.items.next_from(&mut from) {
            let Some((hazard, _)) = self.stamps.items.get_mut(id) else { continue };
            *(if hazard.fuse > 0 { &mut hazard.fuse } else { &mut hazard.active_ticks }) -= 1;
            if hazard.active_ticks == 0 {
                self.stamps.remove(id);
            }
        }
    }

    /// Removes a hazard early, and returns its payload. `None` if the id is stale.
    pub fn remove(&mut self, id: HazardId) -> Option<T> {
        self.stamps.remove(id)
    }

    /// Removes every hazard. Their ids become stale.
    pub fn clear(&mut self) {
        self.stamps.clear();
    }

    /// A hazard, with the time that it has left. `None` if the id is stale.
    pub fn hazard(&self, id: HazardId) -> Option<Hazard> {
        self.stamps.items.get(id).map(|&(hazard, _)| hazard)
    }

    /// Every hazard with its payload, in the order of ids.
    pub fn iter(&self) -> impl Iterator<Item = (HazardId, Hazard, &T)> + Clone {
        self.stamps.items.iter().map(|(id, (hazard, payload))| (id, *hazard, payload))
    }

    /// [`iter`](Self::iter), for writing to the payloads.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (HazardId, Hazard, &mut T)> {
        self.stamps.items.iter_mut().map(|(id, (hazard, payload))| (id, *hazard, payload))
    }

    /// The layout.
    #[inline]
    pub fn layout(&self) -> Layout {
        self.stamps.grid.layout()
    }

    /// Figures for tuning. A hazard counts in each sector that it is stamped into.
    pub fn stats(&self) -> LayerStats {
        self.stamps.stats(|hazard| hazard.shape.aabb().longest_side())
    }

    /// The radius that stamps are widened by.
    pub fn reach(&self) -> f32 {
        self.stamps.reach
    }

    /// The sectors. A hazard that covers many thousands of them is listed in none, though
    /// [`hits`](Self::hits) still finds it.
    pub fn grid(&self) -> &Grid<HazardSector> {
        &self.stamps.grid
    }
}

payload_methods!([T] HazardGrid<T>, HazardId, "hazard", "hazards", self.stamps.items[1]);
