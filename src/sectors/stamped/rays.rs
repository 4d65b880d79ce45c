//! Rays, stamped into the sectors that they cross.

use super::sector::stamped_sector;
use super::stamp::Stamp;
use super::store::StampStore;
use crate::error::Error;
use crate::geometry::{Aabb2, Disc, Hit, PreparedRay, Ray, Shape};
use crate::grid::{Grid, LayerStats, Layout, Line, Rect};
use crate::support::arena::payload_methods;
use crate::support::memory::reusing_clone;
use crate::support::save::save_variants;

slotmap::new_key_type! {
    /// Names a ray in a [`RayGrid`], until that is cleared or the ray is removed.
    pub struct RayId;
}

stamped_sector! {
    /// The rays that pass through or near a sector.
    RaySector lists RayId, "rays"
}

/// The two axes of a 3D world that the sectors lie along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ground {
    /// z is up. The layout's x and y are the world's.
    XY,
    /// y is up, as in Bevy. The layout's y is the world's z.
    XZ,
}

save_variants!([] Ground as "Ground" {
    "XY" => XY,
    "XZ" => XZ,
});

impl Ground {
    /// Where a point of the world lies on the layout.
    #[inline]
    pub fn project(self, point: impl Into<[f32; 3]>) -> [f32; 2] {
        self.flatten(point.into())
    }

    #[inline]
    fn axes(self) -> [usize; 2] {
        [0, if self == Self::XY { 1 } else { 2 }]
    }

    #[inline]
    fn flatten<const N: usize>(self, point: [f32; N]) -> [f32; 2] {
        [point[0], if N > 2 && self == Self::XZ { point[N - 1] } else { point[1] }]
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct StoredRay<const N: usize> {
    pub ray: Ray<N>,
    prepared: PreparedRay<N>,
    ground: Ground,
}

impl<const N: usize> StoredRay<N> {
    pub fn new(ray: Ray<N>, ground: Ground) -> Result<Self, Error> {
        Ok(Self { ray, prepared: ray.check()?, ground })
    }
}

impl<const N: usize> Stamp for StoredRay<N> {
    /// More than for an area, since coarse cells would list a thin shape for many that it misses.
    const MOST_CELLS: u64 = 256;

    fn rows(&self, layout: Layout, reach: f32) -> impl Iterator<Item = Rect> {
        Line::new(&self.prepared, self.ground.axes())
            .band(layout.axes, self.prepared.radius + reach)
    }

    fn bounds(&self) -> Aabb2 {
        let aabb = self.prepared.aabb();
        Aabb2::new(self.ground.flatten(aabb.min), self.ground.flatten(aabb.max))
    }
}

/// Shots, stamped into the sectors that they cross, each with a payload `T`.
///
/// Put in this tick's rays, then let every entity ask what [`hits`](Self::hits) it. Most leave
/// after one look at their own sector. To find what one ray hits first, use
/// [`PackedGrid::first_hit`](crate::PackedGrid::first_hit) instead.
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [16, 16])?;
/// let mut shots = RayGrid::<u32>::new(layout, 1.0)?;
/// shots.put(Ray2::between([0.0, 8.0], [100.0, 8.0]), 25)?;
///
/// let damage: u32 = shots.hits(Disc::new([60.0, 8.5], 1.0)).map(|hit| shots[hit.id]).sum();
/// assert_eq!(damage, 25);
/// shots.clear();
/// # Ok::<(), sectorgrid::Error>(())
/// ```
#[derive(Debug)]
pub struct RayGrid<T, const N: usize = 2> {
    pub(super) stamps: StampStore<RayId, StoredRay<N>, T>,
    pub(super) ground: Ground,
}

reusing_clone!([T: Clone, const N: usize] RayGrid<T, N> { stamps, ground });

/// 3D shots over the 2D grid. A ray is stamped by its shadow on the ground, and tested in 3D.
///
/// ```
/// use sectorgrid::{Ball, prelude::*};
///
/// let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [16, 16])?;
/// let mut shots = RayGrid3::on_ground(layout, 1.0, Ground::XZ)?;
/// shots.put(Ray3::new([0.0, 5.0, 25.0], [1.0, 0.0, 0.0]), "high")?;
/// shots.put(Ray3::new([40.0, 90.0, 25.0], [0.0, -1.0, 0.0]), "from above")?;
///
/// let low_unit = Ball::new([40.0, 1.0, 25.0], 1.0);
/// assert!(shots.hits(low_unit).map(|hit| shots[hit.id]).eq(["from above"]));
/// # Ok::<(), sectorgrid::Error>(())
/// ```
pub type RayGrid3<T> = RayGrid<T, 3>;

impl<T> RayGrid<T, 2> {
    /// An empty layer. `reach` is the largest radius that most bodies have: stamps are widened by
    /// it. A larger body looks at more sectors, and is answered just as exactly.
    ///
    /// # Errors
    /// If `reach` is not from 0 to 1e18.
    pub fn new(layout: Layout, reach: f32) -> Result<Self, Error> {
        Ok(Self { stamps: StampStore::new("a ray grid", layout, reach)?, ground: Ground::XY })
    }
}

impl<T> RayGrid<T, 3> {
    /// An empty layer for 3D rays, with `reach` as in [`RayGrid::new`].
    ///
    /// # Errors
    /// If `reach` is not from 0 to 1e18.
    pub fn on_ground(layout: Layout, reach: f32, ground: Ground) -> Result<Self, Error> {
        Ok(Self { stamps: StampStore::new("a ray grid", layout, reach)?, ground })
    }

    /// The plane of the sectors.
    pub fn ground(&self) -> Ground {
        self.ground
    }
}

impl<T, const N: usize> RayGrid<T, N> {
    /// Adds a ray. It may be endless, wide, or partly or wholly outside the layout.
    ///
    /// # Errors
    /// If the ray has a NaN, a point or radius beyond ±1e18, a negative radius or length, or no
    /// direction.
    #[doc(alias = "insert")]
    pub fn put(&mut self, ray: Ray<N>, payload: T) -> Result<RayId, Error> {
        Ok(self.stamps.insert(StoredRay::new(ray, self.ground)?, payload))
    }

    /// The rays that hit a body, in the order of ids, each with its [`cast`](Ray::cast) distance.
    #[inline(always)]
    pub fn hits(&self, body: impl Into<Shape<N>>) -> impl Iterator<Item = Hit<RayId>> {
        let (body, ground) = (body.into(), self.ground);
        let footprint = match body {
            Shape::Sphere(ball) => Disc::new(ground.flatten(ball.centre), ball.radius).into(),
            Shape::Aabb(aabb) => {
                Aabb2::new(ground.flatten(aabb.min), ground.flatten(aabb.max)).into()
            }
        };
        self.stamps.hits(
            footprint,
            #[inline(always)]
            move |stored, _| stored.prepared.cast(body),
        )
    }

    /// Removes one ray, and returns its payload. `None` if the id is stale.
    pub fn remove(&mut self, id: RayId) -> Option<T> {
        self.stamps.remove(id)
    }

    /// Removes every ray, at the cost of what was stamped. Their ids become stale.
    pub fn clear(&mut self) {
        self.stamps.clear();
    }

    /// A ray as it was put. `None` if the id is stale.
    pub fn ray(&self, id: RayId) -> Option<Ray<N>> {
        self.stamps.items.get(id).map(|(stored, _)| stored.ray)
    }

    /// Every ray with its payload, in the order of ids.
    pub fn iter(&self) -> impl Iterator<Item = (RayId, Ray<N>, &T)> + Clone {
        self.stamps.items.iter().map(|(id, (stored, payload))| (id, stored.ray, payload))
    }

    /// [`iter`](Self::iter), for writing to the payloads.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (RayId, Ray<N>, &mut T)> {
        self.stamps.items.iter_mut().map(|(id, (stored, payload))| (id, stored.ray, payload))
    }

    /// The layout.
    #[inline]
    pub fn layout(&self) -> Layout {
        self.stamps.layout()
    }

    /// Figures for tuning. A ray counts in each sector that it is stamped into.
    pub fn stats(&self) -> LayerStats {
        // A long ray should not have to be stamped into hundreds of sectors.
        let longest = self.layout().bounds().longest_side();
        self.stamps.stats(|StoredRay { prepared, .. }| {
            (2.0 * prepared.radius).max(prepared.length.min(longest) / 32.0)
        })
    }

    /// The radius that stamps are widened by.
    pub fn reach(&self) -> f32 {
        self.stamps.reach
    }

    /// The sectors. A ray that covers many thousands of them is listed in none, though
    /// [`hits`](Self::hits) still finds it.
    ///
    /// No query needs them, so they are made by the first call, or the first after a `clone_from`.
    /// From then on they take memory for each id that they list, and time in each write.
    pub fn grid(&self) -> &Grid<RaySector> {
        self.stamps.grid()
    }
}

payload_methods!([T, const N: usize] RayGrid<T, N>, RayId, "ray", "rays", self.stamps.items[1]);
