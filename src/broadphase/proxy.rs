//! A box as the broad phase takes it.

use crate::error::Error;
use crate::geometry::{Aabb, Groups, aabb_simd, check_point};
use crate::support::save::save_fields;
use crate::support::vector::per_axis;

slotmap::new_key_type! {
    /// Names a proxy in a [`BroadPhase`](crate::BroadPhase), until it is removed. It is a `slotmap`
    /// key, so it can index a `SecondaryMap`.
    pub struct ProxyId;
}

/// The box that stands for an object in a [`BroadPhase`](crate::BroadPhase).
///
/// It starts in group 0, and collides with every group.
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let (bullets, enemies) = (Groups::bit(1), Groups::bit(2));
/// let bullet = Proxy::moving(Aabb2::new([0.0, 0.0], [1.0, 1.0]))
///     .swept([99.0, 0.0])
///     .in_groups(bullets)
///     .colliding_with(enemies);
/// assert_eq!(bullet.aabb(), Aabb2::new([0.0, 0.0], [100.0, 1.0]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Proxy<const N: usize = 2> {
    start: Aabb<N>,
    motion: [f32; N],
    pub(crate) filter: Filter,
}

save_fields!([const N: usize] Proxy<N> as "Saved" {
    "start" => start,
    "motion" => motion as Exact<[f32; N]>,
    "filter" => filter,
});

impl<const N: usize> Proxy<N> {
    /// A proxy that is expected to move.
    #[inline]
    pub fn moving(aabb: Aabb<N>) -> Self {
        let filter = Filter { groups: Groups::bit(0), collides_with: Groups::ALL, is_fixed: false };
        Self::with_filter(aabb, filter)
    }

    /// A wall, say. Two fixed proxies never pair. It may still be moved, which only costs more.
    #[doc(alias = "static")]
    #[inline]
    pub fn fixed(aabb: Aabb<N>) -> Self {
        Self::with_filter(aabb, Filter { is_fixed: true, ..Self::moving(aabb).filter })
    }

    #[inline]
    pub(super) fn with_filter(aabb: Aabb<N>, filter: Filter) -> Self {
        Self { start: aabb, motion: [0.0; N], filter }
    }

    /// The same proxy with its motion for this tick. It counts as the box around its start and its
    /// end, in pairs and in queries, so it cannot jump over anything.
    #[inline]
    #[must_use]
    pub fn swept(self, motion: impl Into<[f32; N]>) -> Self {
        Self { motion: motion.into(), ..self }
    }

    /// The same proxy in these groups, and no others.
    #[inline]
    #[must_use]
    pub fn in_groups(self, groups: Groups) -> Self {
        Self { filter: Filter { groups, ..self.filter }, ..self }
    }

    /// The same proxy, pairing only with those in any of these groups. Both must agree.
    #[inline]
    #[must_use]
    pub fn colliding_with(self, groups: Groups) -> Self {
        Self { filter: Filter { collides_with: groups, ..self.filter }, ..self }
    }

    /// The box that it counts as, which takes in its motion.
    #[inline]
    pub fn aabb(&self) -> Aabb<N> {
        let moved = |corner: [f32; N]| per_axis(|i| corner[i] + self.motion[i]);
        Aabb { min: moved(self.start.min), max: moved(self.start.max) }.union(&self.start)
    }

    /// The groups that it is in.
    #[inline]
    pub fn groups(&self) -> Groups {
        self.filter.groups
    }

    /// The groups that it pairs with.
    #[inline]
    pub fn collides_with(&self) -> Groups {
        self.filter.collides_with
    }

    /// Whether it was made by [`fixed`](Self::fixed).
    #[inline]
    pub fn is_fixed(&self) -> bool {
        self.filter.is_fixed
    }

    /// The box that it counts as, if that may be stored.
    #[inline(always)]
    pub(crate) fn check(&self) -> Result<Aabb<N>, Error> {
        if aabb_simd::is_valid(&self.start) && self.motion == [0.0; N] {
            return Ok(self.aabb());
        }
        Proxy::moving(self.start).swept(self.motion).check_swept()
    }

    /// Takes a copy, so that the usual path can keep the proxy in registers.
    #[inline(never)]
    fn check_swept(self) -> Result<Aabb<N>, Error> {
        self.start.check("proxy")?;
        check_point("proxy", "motion", self.motion)?;
        let aabb = self.aabb();
        aabb.check("swept proxy").map(|()| aabb)
    }
}

/// Whom a proxy may pair with. A partition has the union of its members' filters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Filter {
    pub groups: Groups,
    pub collides_with: Groups,
    pub is_fixed: bool,
}

save_fields!([] Filter as "Saved" {
    "groups" => groups,
    "collides_with" => collides_with,
    "is_fixed" => is_fixed,
});

impl Filter {
    pub const NOBODY: Self =
        Self { groups: Groups::NONE, collides_with: Groups::NONE, is_fixed: false };

    #[inline(always)]
    pub fn pairs_with(&self, other: &Self) -> bool {
        self.groups.intersects(other.collides_with)
            & other.groups.intersects(self.collides_with)
            & !(self.is_fixed & other.is_fixed)
    }

    pub fn union(&self, other: &Self) -> Self {
        Self {
            groups: self.groups | other.groups,
            collides_with: self.collides_with | other.collides_with,
            is_fixed: self.is_fixed & other.is_fixed,
        }
    }

    /// The groups through which two proxies with this filter would pair.
    pub fn self_pairing_groups(&self) -> Groups {
        self.groups & self.collides_with
    }
}
