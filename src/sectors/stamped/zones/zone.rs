//! A zone as a game gives it, its id and its sector.

use crate::geometry::{AnyArea, Groups};
use crate::sectors::stamped::sector::stamped_sector;

slotmap::new_key_type! {
    /// Names a zone in a [`ZoneGrid`](crate::ZoneGrid), until it is removed.
    pub struct ZoneId;
}

stamped_sector! {
    /// The zones that lie in or near a sector.
    ZoneSector lists ZoneId, "zones"
}

/// An area that notices the bodies which touch it: a trap, an aura, a capture point, or what a
/// player sees. It may be any shipped [`Area`](crate::Area).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zone {
    area: AnyArea,
    groups: Groups,
    margin: f32,
}

impl Zone {
    /// A zone that notices every group, and has no margin.
    pub fn new(area: impl Into<AnyArea>) -> Self {
        Self { area: area.into(), groups: Groups::ALL, margin: 0.0 }
    }

    /// The same zone, noticing only the bodies in any of these groups.
    #[must_use]
    pub fn for_groups(self, groups: Groups) -> Self {
        Self { groups, ..self }
    }

    /// The same zone with a margin for leaving. A body enters when it touches the area, and leaves
    /// only when it is further than `margin` from it, so one on the rim does not come and go.
    ///
    /// ```
    /// use sectorgrid::prelude::*;
    ///
    /// let mut zones = ZoneGrid::new(Layout::new([0.0, 0.0], [10.0, 10.0], [16, 16])?, 0.0)?;
    /// zones.insert(Zone::new(Disc::new([0.0, 5.0], 50.0)).with_margin(5.0), ())?;
    /// for (x, is_inside) in [(53.0, false), (50.0, true), (53.0, true), (56.0, false)] {
    ///     zones.update([("scout", Body::new([x, 5.0], 0.0))])?;
    ///     assert_eq!(zones.inside().len() == 1, is_inside);
    /// }
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    #[doc(alias = "hysteresis")]
    #[must_use]
    pub fn with_margin(self, margin: f32) -> Self {
        Self { margin, ..self }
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

    /// Its [margin for leaving](Self::with_margin).
    pub fn margin(&self) -> f32 {
        self.margin
    }
}
