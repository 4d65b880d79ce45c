//! A member of a formation keeps its station.
//!
//! It makes for where that will be in a few steps, at the speed that gets it there by then. If it
//! cannot walk straight there and a little beyond, it closes in on the line. If that fails too, it
//! follows its own route at that speed.

use super::paths::has_line_over;
use super::review::{Review, Way};
use crate::grid::Rect;
use crate::movement::crowd::orders::March;
use crate::movement::crowd::scale::{Scale, cell_at};
use crate::movement::crowd::settings::{MIN_MARCH_PACE, NARROWINGS, STATION_LEAD, STATION_STEPS};
use crate::movement::crowd::storage::Circle;
use crate::movement::nav_grid::ConfigSpace;
use crate::support::float::{greater, lesser};
use glam::Vec2;

pub(crate) struct Member<'a> {
    pub march: &'a March,
    pub station: Vec2,
    pub circle: Circle,
    /// In sectors a step.
    pub stride: f32,
    pub scale: &'a Scale,
}

/// In steps, the time over which an agent closes on its station.
pub(super) fn closing_time(radius: f32, stride: f32) -> f32 {
    lesser(greater(STATION_LEAD * radius / stride, STATION_STEPS[0]), STATION_STEPS[1])
}

impl<'a> Member<'a> {
    /// `None` unless the agent is in a formation that has set off.
    pub(super) fn under(review: &'a Review) -> Option<Self> {
        let march = review.world.order(review.row).march();
        let march = march.filter(|march| march.is_planned() && !march.has_newcomers)?;
        let (station, circle) = (review.world.stations[review.slot.index()], review.circle());
        Some(Self { march, station, circle, stride: review.stride(), scale: &review.scale })
    }

    /// The way to its station, and whether it keeps up with that. `None` if there is no straight one,
    /// as far as it looks: so many sectors.
    #[inline]
    pub fn way(&self, space: &ConfigSpace, sight: f32) -> Option<(Way, bool)> {
        let (Self { march, station, .. }, Circle { position, radius, .. }) = (self, self.circle);
        let steps = closing_time(radius, self.stride);
        let lead = self.scale.stride(march.pace) * steps;
        let left = greater(march.remaining(Vec2::ZERO) - lead, 0.0);
        let ground = [position, march.at(march.travelled + station.x + lead)]
            .map(|at| space.cost_at(at.as_dvec2()));
        let cost = ground[0].max(ground[1]);
        let is_clear = |points @ [from, aim, beyond]: [Vec2; 3]| {
            is_in_the_open(space, points, cost)
                || has_line_over(space, aim, beyond, cost)
                    && has_line_over(space, from, from.move_towards(aim, sight), cost)
        };
        let (aim, forward) = NARROWINGS.into_iter().find_map(|share| {
            let narrowed = Vec2::new(station.x, station.y * share);
            let (aim, forward) = march.locate(narrowed, lead);
            // One on the flank needs as long to get in to a gate as it is far out.
            let beyond =
                march.locate(narrowed, lead + lesser(narrowed.y.abs() + 2.0 * radius, left)).0;
            is_clear([position, aim, beyond]).then_some((aim, forward))
        })?;
        // One who is ahead waits for its station, and does not walk back to it.
        let (ahead, aside) = ((aim - position).dot(forward), (aim - position).dot(forward.perp()));
        let (heading, length) =
            (forward * greater(ahead, 0.0) + forward.perp() * aside).normalize_and_length();
        let error = (ahead - lead).abs() + aside.abs();
        let way = Way {
            heading: if length > 0.1 * radius { heading } else { forward },
            remaining: greater(march.remaining(*station) + ahead - lead, 0.0),
            straight_for: length / steps,
            steady_for: steps * self.stride * if error < radius { 0.51 } else { 0.26 },
        };
        Some((way, ahead - lead < 2.0 * radius))
    }

    /// Its own way, at the speed that keeps it level with its station. Also says whether it is.
    /// The line ends so far `beyond` that way.
    pub fn paced(&self, way: Way, beyond: f32) -> (Way, bool) {
        let (pace, lag) = (
            self.scale.stride(self.march.pace),
            way.remaining + beyond - self.march.remaining(self.station),
        );
        let stride = greater(
            pace + lag / closing_time(self.circle.radius, self.stride),
            MIN_MARCH_PACE * self.stride,
        );
        (Way { straight_for: lesser(way.straight_for, stride), ..way }, lag < 0.0)
    }
}

/// Whether the box round some points is small, and all of ground that costs at most so much. That is
/// much quicker to tell than that the lines between them are.
#[inline]
fn is_in_the_open(space: &ConfigSpace, [a, b, c]: [Vec2; 3], cost: u8) -> bool {
    let (inset, radius) = (space.inset() as f32, space.radius as f32);
    let (low, high) = (a.min(b).min(c) - inset - radius, a.max(b).max(c) - inset + radius);
    let blocks = Rect::of(cell_at(low)).including(cell_at(high));
    low.min_element() >= 0.0 && blocks.area() <= 256 && space.blocks.costs.are_at_most(blocks, cost)
}
