//! The public queries, which every exact layer has under the same names.

/// Expands to the query methods. The layer provides `queries()` and `id(tag)`.
///
/// A macro rather than a trait, so that they need no import and stand on each layer's own page.
macro_rules! exact_queries {
    ($Id:ty) => {
        /// The bodies in any of `groups` that touch a disc or box, each once.
        ///
        /// The order is the same for the same calls, but may change between releases.
        #[inline]
        pub fn touching(
            &self,
            shape: impl Into<$crate::Shape>,
            groups: $crate::Groups,
        ) -> impl Iterator<Item = $Id> {
            $crate::sectors::exact::Touching::new(self.queries(), shape.into(), groups)
                .map(|tag| self.id(tag))
        }

        /// The body in any of `groups` whose edge is nearest to a point, and at most `range` from
        /// it. The distance is 0 inside a body, and the lower id wins a tie. `range` may be
        /// infinite.
        #[inline]
        pub fn nearest(
            &self,
            point: impl Into<[f32; 2]>,
            range: f32,
            groups: $crate::Groups,
        ) -> Option<$crate::Hit<$Id>> {
            let hit = self.queries().nearest(point.into(), range, groups)?;
            Some(hit.map(|tag| self.id(tag)))
        }

        /// [`nearest`](Self::nearest), among the bodies that `accept` is true for. It is asked at
        /// most once about a body, and only about those that could win.
        pub fn nearest_where(
            &self,
            point: impl Into<[f32; 2]>,
            range: f32,
            groups: $crate::Groups,
            mut accept: impl FnMut($Id) -> bool,
        ) -> Option<$crate::Hit<$Id>> {
            let mut best = $crate::sectors::exact::Shortlist(None);
            self.queries().offer_near(point.into(), range, groups, 1, &mut |hit| {
                best.offer(hit.map(|tag| self.id(tag)), &mut accept)
            });
            best.0
        }

        /// The first body in any of `groups` that a ray meets, with its
        /// [`cast`](crate::Ray::cast) distance. The lower id wins a tie.
        pub fn first_hit(
            &self,
            ray: $crate::Ray2,
            groups: $crate::Groups,
        ) -> Option<$crate::Hit<$Id>> {
            self.first_hit_where(ray, groups, |_| true)
        }

        /// [`first_hit`](Self::first_hit), among the bodies that `accept` is true for: all but the
        /// shooter, say. It is asked at most once about a body, and only about those that could
        /// win.
        pub fn first_hit_where(
            &self,
            ray: $crate::Ray2,
            groups: $crate::Groups,
            mut accept: impl FnMut($Id) -> bool,
        ) -> Option<$crate::Hit<$Id>> {
            let mut best = $crate::sectors::exact::Shortlist(None);
            self.queries().offer_along(&ray, groups, &mut |hit| {
                best.offer(hit.map(|tag| self.id(tag)), &mut accept)
            });
            best.0
        }

        /// Calls `visit` once for each pair of touching bodies with one in `first` and the other in
        /// `second`, in that order. Where a pair fits both ways, the lower id comes first.
        pub fn for_each_pair(
            &self,
            first: $crate::Groups,
            second: $crate::Groups,
            mut visit: impl FnMut($Id, $Id),
        ) {
            self.queries().pairs(first, second, &mut |firsts, seconds| {
                for (&first, &second) in firsts.iter().zip(seconds) {
                    visit(self.id(first), self.id(second));
                }
            });
        }
    };
}

pub(crate) use exact_queries;
