//! A ray as a series of box searches, which works with any algorithm.

use super::beam::{Beam, Span};
use super::finder::{Cursor, Found, Progress};
use super::shelf::Shelf;
use crate::Aabb;
use crate::support::order::{greater, lesser};

pub(super) struct March<'a, const N: usize> {
    shelf: &'a Shelf<N>,
    beam: Beam<N>,
    /// The part of the beam that is left, with the current leg.
    rest: Span,
    /// The current leg owns the hits beyond the first of these distances, up to the second.
    leg: Span,
    probe: Aabb<N>,
    cursor: Option<Cursor>,
    stride: f64,
    shortest_stride: f64,
    /// Boxes that lie along the ray are found by every leg. Past this many finds, one leg takes the
    /// rest of the way.
    patience: usize,
}

impl<'a, const N: usize> March<'a, N> {
    #[inline]
    pub fn new(shelf: &'a Shelf<N>, beam: &Beam<N>, limit: f32) -> Option<Self> {
        let beam = beam.widened(shelf.drift);
        let rest = shelf
            .finder()
            .map_or(Some(Beam::<N>::whole(limit)), |_| beam.span(&shelf.bounds, limit))?;
        let stride = 2.0 * f64::from(shelf.grain + beam.radius);
        Some(Self {
            shelf,
            beam,
            rest,
            leg: (f64::NEG_INFINITY, f64::NEG_INFINITY),
            probe: Aabb::EMPTY,
            cursor: None,
            stride,
            shortest_stride: stride,
            patience: shelf.finder().map_or(0, |_| 2 * shelf.slots.len()),
        })
    }

    /// Fills `found` with more slots that may be hit, unless none within `limit` are left.
    #[inline]
    pub fn advance(&mut self, limit: f32, found: &mut Found) -> bool {
        found.len = 0;
        if let Some(mut cursor) = self.cursor.take() {
            let progress = self.shelf.search(&self.probe, &mut cursor, found);
            self.cursor = (progress == Progress::Paused).then_some(cursor);
        } else if self.leg.1 >= f64::from(limit) {
            return false;
        } else {
            self.start_leg(limit, found);
        }
        self.patience = self.patience.saturating_sub(found.len + 1);
        true
    }

    #[inline]
    fn start_leg(&mut self, limit: f32, found: &mut Found) {
        let (from, end) = (self.rest.0, lesser(self.rest.1, Beam::<N>::whole(limit).1));
        loop {
            // Far from the origin, distances are too coarse for short legs.
            let shortest = greater(self.shortest_stride, from * 1e-5);
            let to = if self.patience == 0 { end } else { from + greater(self.stride, shortest) };
            let mut cursor = Cursor::default();
            self.probe = self.beam.region((from, lesser(to, end)));
            let progress = self.shelf.search(&self.probe, &mut cursor, found);
            if progress == Progress::Paused && self.stride > shortest && self.patience > 0 {
                (self.stride, found.len) = (self.stride * 0.25, 0);
                continue;
            }
            self.stride *= if found.len < 4 { 2.0 } else { 1.0 };
            self.leg = (self.leg.1, if to < end { to } else { f64::INFINITY });
            (self.rest.0, self.cursor) = (to, (progress == Progress::Paused).then_some(cursor));
            return;
        }
    }

    /// Whether a hit at this distance is the current leg's to report.
    #[inline]
    pub fn owns(&self, distance: f32) -> bool {
        self.leg.0 < f64::from(distance) && f64::from(distance) <= self.leg.1
    }
}
