//! The public queries, which every layer of bodies has under the same names.

/// Expands to an `impl` block with the query methods. The layer provides `body(id)`, `context()`,
/// and `context_for(groups)`, whose index need hold only the bodies of those groups.
///
/// A macro rather than a trait, so that they need no import and stand on each layer's own page.
macro_rules! body_queries {
    ([$($generics:tt)*] $Layer:ty, $Id:ty) => {
        const _: () = {
            use $crate::geometry::{Area, Cone, Disc, Groups, Hit, Ray2, Ring, Shape};
            use $crate::bodies::{Batch, NearQuery, NeighbourQuery};

            impl<$($generics)*> $Layer {
                /// The bodies in any of `groups` that touch a disc or box, each once.
                ///
                /// The order is the same for the same calls, but may change between releases.
                #[inline]
                pub fn touching(
                    &self,
                    shape: impl Into<Shape>,
                    groups: Groups,
                ) -> impl Iterator<Item = $Id> {
                    self.context().touching(shape.into(), groups)
                }

                /// The body in any of `groups` whose edge is nearest to a point, and at most
                /// `range` from it. The distance is 0 inside a body, and the lower id wins a tie.
                /// `range` may be infinite.
                #[inline]
                pub fn nearest(
                    &self,
                    point: impl Into<[f32; 2]>,
                    range: f32,
                    groups: Groups,
                ) -> Option<Hit<$Id>> {
                    let point = point.into();
                    match self.context().nearest_of_few(point, range, groups) {
                        Some(answer) => answer,
                        None => self.context_for(groups).nearest(point, range, groups),
                    }
                }

                /// [`nearest`](Self::nearest), among the bodies that `accept` is true for. It is
                /// asked at most once about a body, in no promised order, and only about those that
                /// could win.
                #[inline]
                pub fn nearest_where(
                    &self,
                    point: impl Into<[f32; 2]>,
                    range: f32,
                    groups: Groups,
                    accept: impl FnMut($Id) -> bool,
                ) -> Option<Hit<$Id>> {
                    let near = NearQuery { point: point.into(), range, groups, k: 1 };
                    self.context_for(groups).nearest_where(near, accept)
                }

                /// Replaces `hits` with the `k` [`nearest`](Self::nearest) bodies, or as many as
                /// there are: the closest first, and the lower id first in a tie.
                #[inline]
                pub fn k_nearest(
                    &self,
                    point: impl Into<[f32; 2]>,
                    k: usize,
                    range: f32,
                    groups: Groups,
                    hits: &mut Vec<Hit<$Id>>,
                ) {
                    let near = NearQuery { point: point.into(), range, groups, k };
                    self.context_for(groups).k_nearest(near, hits);
                }

                /// [`k_nearest`](Self::k_nearest), with `accept` as in
                /// [`nearest_where`](Self::nearest_where).
                #[inline]
                pub fn k_nearest_where(
                    &self,
                    point: impl Into<[f32; 2]>,
                    k: usize,
                    range: f32,
                    groups: Groups,
                    hits: &mut Vec<Hit<$Id>>,
                    accept: impl FnMut($Id) -> bool,
                ) {
                    let near = NearQuery { point: point.into(), range, groups, k };
                    self.context_for(groups).k_nearest_where(near, accept, hits);
                }

                /// The first body in any of `groups` that a ray meets, with its
                /// [`cast`](crate::Ray::cast) distance. The lower id wins a tie.
                #[inline]
                pub fn first_hit(&self, ray: Ray2, groups: Groups) -> Option<Hit<$Id>> {
                    self.first_hit_where(ray, groups, |_| true)
                }

                /// [`first_hit`](Self::first_hit), with `accept` as in
                /// [`nearest_where`](Self::nearest_where): all but the shooter, say.
                #[inline]
                pub fn first_hit_where(
                    &self,
                    ray: Ray2,
                    groups: Groups,
                    accept: impl FnMut($Id) -> bool,
                ) -> Option<Hit<$Id>> {
                    self.context_for(groups).first_hit_where(&ray, groups, accept)
                }

                /// Replaces `hits` with every body in any of `groups` that a ray meets, for a shot
                /// that pierces: the closest first, and the lower id first in a tie.
                #[inline]
                pub fn hits_sorted(&self, ray: Ray2, groups: Groups, hits: &mut Vec<Hit<$Id>>) {
                    self.context_for(groups).hits_sorted(&ray, groups, hits);
                }

                /// The bodies in any of `groups` that touch any [`Area`](crate::Area): a turned
                /// sword, say. Their order is like that of [`touching`](Self::touching). It tests
                /// each body in the area's box, so for a long ray use
                /// [`hits_sorted`](Self::hits_sorted).
                #[inline]
                pub fn in_area(&self, area: impl Area, groups: Groups) -> impl Iterator<Item = $Id> {
                    self.touching(area.aabb(), groups)
                        .filter(move |&id| self.disc_passes(id, |disc| area.touches_disc(disc)))
                }

                /// The bodies in any of `groups` that [touch](Ring::touches) a ring, in an order
                /// like that of [`touching`](Self::touching).
                #[inline]
                pub fn in_ring(&self, ring: Ring, groups: Groups) -> impl Iterator<Item = $Id> {
                    self.touching(Disc::new(ring.centre(), ring.max_range()), groups)
                        .filter(move |&id| self.disc_passes(id, |disc| ring.touches(disc)))
                }

                /// The bodies in any of `groups` that [touch](Cone::touches) a cone, in an order
                /// like that of [`touching`](Self::touching).
                #[inline]
                pub fn in_cone(&self, cone: Cone, groups: Groups) -> impl Iterator<Item = $Id> {
                    self.in_area(cone, groups)
                }

                /// Of the bodies [`in_ring`](Self::in_ring), the [`nearest`](Self::nearest) to its
                /// centre.
                #[inline]
                pub fn nearest_in_ring(&self, ring: Ring, groups: Groups) -> Option<Hit<$Id>> {
                    self.nearest_in_ring_where(ring, groups, |_| true)
                }

                /// [`nearest_in_ring`](Self::nearest_in_ring), with `accept` as in
                /// [`nearest_where`](Self::nearest_where).
                #[inline]
                pub fn nearest_in_ring_where(
                    &self,
                    ring: Ring,
                    groups: Groups,
                    mut accept: impl FnMut($Id) -> bool,
                ) -> Option<Hit<$Id>> {
                    let accept = |id| self.disc_passes(id, |disc| ring.touches(disc)) && accept(id);
                    self.nearest_where(ring.centre(), ring.max_range(), groups, accept)
                }

                /// Of the bodies [`in_cone`](Self::in_cone), the [`nearest`](Self::nearest) to its
                /// apex.
                #[inline]
                pub fn nearest_in_cone(&self, cone: Cone, groups: Groups) -> Option<Hit<$Id>> {
                    self.nearest_in_cone_where(cone, groups, |_| true)
                }

                /// [`nearest_in_cone`](Self::nearest_in_cone), with `accept` as in
                /// [`nearest_where`](Self::nearest_where).
                #[inline]
                pub fn nearest_in_cone_where(
                    &self,
                    cone: Cone,
                    groups: Groups,
                    mut accept: impl FnMut($Id) -> bool,
                ) -> Option<Hit<$Id>> {
                    let accept = |id| self.disc_passes(id, |disc| cone.touches(disc)) && accept(id);
                    self.nearest_where(cone.apex(), cone.range(), groups, accept)
                }

                #[inline]
                fn disc_passes(&self, id: $Id, test: impl Fn(Disc) -> bool) -> bool {
                    self.body(id).is_some_and(|body| test(body.disc()))
                }

                /// Calls `visit` once for each pair of touching bodies with one in `first` and the
                /// other in `second`, in that order. Where a pair fits both ways, the lower id
                /// comes first.
                #[inline]
                pub fn for_each_pair(
                    &self,
                    first: Groups,
                    second: Groups,
                    visit: impl FnMut($Id, $Id),
                ) {
                    self.context().for_each_pair(first, second, visit);
                }

                /// For each body in `askers`, counts the other bodies in `neighbours` that touch
                /// the disc of radius `range` around its centre.
                ///
                /// `counts` gets one answer for each body, in the order of ids, and 0 for those
                /// that did not ask. For a `PackedGrid`, an id indexes it.
                #[inline]
                pub fn count_neighbours(
                    &self,
                    askers: Groups,
                    neighbours: Groups,
                    range: f32,
                    counts: &mut Batch<u32>,
                ) {
                    let query = NeighbourQuery { askers, neighbours, range };
                    self.context().count_neighbours(query, counts);
                }

                /// Like [`count_neighbours`](Self::count_neighbours), but each body's answer is
                /// what `visit` makes of its id and its neighbours: a flock's steering, say. The
                /// others get the default.
                ///
                /// Neighbours are in the order of [`touching`](Self::touching). Askers are visited
                /// in no promised order.
                #[inline]
                pub fn map_neighbours<R: Default + Send>(
                    &self,
                    askers: Groups,
                    neighbours: Groups,
                    range: f32,
                    answers: &mut Batch<R>,
                    visit: impl Fn($Id, &[$Id]) -> R + Sync,
                ) {
                    let query = NeighbourQuery { askers, neighbours, range };
                    self.context().map_neighbours(query, answers, visit);
                }

                /// [`nearest`](Self::nearest) for each point, with the answers in the same order.
                #[inline]
                pub fn nearest_batch(
                    &self,
                    points: impl IntoIterator<Item = impl Into<[f32; 2]>>,
                    range: f32,
                    groups: Groups,
                    hits: &mut Batch<Option<Hit<$Id>>>,
                ) {
                    let points = points.into_iter().map(Into::into);
                    self.context_for(groups).nearest_batch(points, range, groups, hits, |_, _| true);
                }

                /// [`nearest_where`](Self::nearest_where) for each point. `accept` takes the
                /// point's index and a body.
                #[inline]
                pub fn nearest_batch_where(
                    &self,
                    points: impl IntoIterator<Item = impl Into<[f32; 2]>>,
                    range: f32,
                    groups: Groups,
                    hits: &mut Batch<Option<Hit<$Id>>>,
                    accept: impl Fn(usize, $Id) -> bool + Sync,
                ) {
                    let points = points.into_iter().map(Into::into);
                    self.context_for(groups).nearest_batch(points, range, groups, hits, accept);
                }

                /// [`k_nearest`](Self::k_nearest) for each point, with the answers in the same
                /// order.
                #[inline]
                pub fn k_nearest_batch(
                    &self,
                    points: impl IntoIterator<Item = impl Into<[f32; 2]>>,
                    k: usize,
                    range: f32,
                    groups: Groups,
                    hits: &mut Batch<Vec<Hit<$Id>>>,
                ) {
                    let near = NearQuery { point: [0.0; 2], range, groups, k };
                    let points = points.into_iter().map(Into::into);
                    self.context_for(groups).k_nearest_batch(points, near, hits);
                }

                /// [`k_nearest_where`](Self::k_nearest_where) for each point. `accept` takes the
                /// point's index and a body.
                #[inline]
                pub fn k_nearest_batch_where(
                    &self,
                    points: impl IntoIterator<Item = impl Into<[f32; 2]>>,
                    k: usize,
                    range: f32,
                    groups: Groups,
                    hits: &mut Batch<Vec<Hit<$Id>>>,
                    accept: impl Fn(usize, $Id) -> bool + Sync,
                ) {
                    let near = NearQuery { point: [0.0; 2], range, groups, k };
                    let points = points.into_iter().map(Into::into);
                    self.context_for(groups).k_nearest_batch_where(points, near, hits, accept);
                }

                /// [`first_hit`](Self::first_hit) for each ray, with the answers in the same order.
                #[inline]
                pub fn first_hit_batch(
                    &self,
                    rays: impl IntoIterator<Item = Ray2>,
                    groups: Groups,
                    hits: &mut Batch<Option<Hit<$Id>>>,
                ) {
                    self.first_hit_batch_where(rays, groups, hits, |_, _| true);
                }

                /// [`first_hit_where`](Self::first_hit_where) for each ray. `accept` takes the
                /// ray's index and a body: all but that ray's shooter, say.
                #[inline]
                pub fn first_hit_batch_where(
                    &self,
                    rays: impl IntoIterator<Item = Ray2>,
                    groups: Groups,
                    hits: &mut Batch<Option<Hit<$Id>>>,
                    accept: impl Fn(usize, $Id) -> bool + Sync,
                ) {
                    self.context_for(groups).first_hit_batch(rays.into_iter(), groups, hits, accept);
                }
            }
        };
    };
}

pub(crate) use body_queries;
