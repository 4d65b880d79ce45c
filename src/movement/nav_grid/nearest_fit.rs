//! The nearest position at which a disc is in no wall.
//!
//! Those positions are bounded by lines, one radius from the walls' faces, and by circles around
//! their convex corners. So the nearest one is the foot of a perpendicular on one such curve, or a
//! crossing of two. Within a block there are few, and each is tried.
//!
//! A disc whose centre is on open ground is on one side of the walls, and stays there.

use super::config_space::ConfigSpace;
use super::ring_search::search_rings;
use super::units::{corner_of, sector_of};
use super::walls::{Segment, square_around};
use crate::grid::Coord;
use glam::DVec2;
use hashbrown::HashSet;

/// More than the error of the arithmetic here.
const SLACK: f64 = 1e-7;

/// More than the distance from a block's centre to any position in it.
const HALF_DIAGONAL: f64 = 0.7072;

/// The circles that cross a block have their centres in a ring, which for the largest radius holds
/// fewer points of the lattice than this.
const MAX_CORNERS: usize = 192;

impl ConfigSpace<'_> {
    fn fits_exactly(&self, position: DVec2) -> bool {
        self.walls.nearest(position, self.radius * (1.0 - SLACK)).is_none()
    }

    /// Moves the disc straight out of the nearest wall, up to so many times. Returns where it then
    /// fits, if it does. After one push that is the nearest such position.
    pub fn push_out(&self, mut position: DVec2, pushes: u32) -> Option<DVec2> {
        for _ in 0..pushes {
            let Some(wall) = self.walls.nearest(position, self.radius) else {
                return Some(position);
            };
            position += wall.normal * (self.radius - wall.distance);
        }
        self.fits_exactly(position).then_some(position)
    }

    /// `None` if it fits nowhere on its side of the walls.
    pub fn nearest_fit(&self, position: DVec2) -> Option<DVec2> {
        let nearest = self.nearest_fit_within(position, f64::INFINITY)?;
        let line = Segment::new(position, nearest - position);
        let is_on_own_side = self.walls.is_wall(sector_of(position))
            || self.walls.sweep(line, self.units.tolerance).is_none();
        if is_on_own_side { Some(nearest) } else { self.nearest_connected_fit(position) }
    }

    /// On either side of the walls. Within the disc's radius there is no other side.
    pub fn nearest_fit_within(&self, position: DVec2, reach: f64) -> Option<DVec2> {
        if let Some(pushed) = self.push_out(position, 1) {
            return Some(pushed);
        }
        let position = self.within_precision(position);
        let (mut least, mut nearest) = (reach * reach, None);
        search_rings(self.blocks.costs.rect, position - self.inset(), &mut |block| {
            if let Some(fit) = self.nearest_fit_in(block, position, 0.0)
                && fit.distance_squared(position) < least
            {
                (least, nearest) = (fit.distance_squared(position), Some(fit));
            }
            least
        });
        nearest
    }

    /// Searches the open sectors breadth first. Of the fits that take the fewest steps, the nearest
    /// wins.
    #[cold]
    fn nearest_connected_fit(&self, position: DVec2) -> Option<DVec2> {
        let mut front = vec![sector_of(position)];
        let mut seen: HashSet<Coord> = front.iter().copied().collect();
        while !front.is_empty() {
            let fits = front.iter().flat_map(|&sector| {
                let blocks = square_around(corner_of(sector) + 0.5 - self.inset(), 0.25).coords();
                let fits = blocks.filter_map(|block| self.nearest_fit_in(block, position, 0.0));
                fits.filter(move |&fit| sector_of(fit) == sector)
            });
            if let Some(fit) = fits.min_by_key(|fit| fit.distance_squared(position).to_bits()) {
                return Some(fit);
            }
            let next = front.iter().flat_map(|sector| sector.neighbours4());
            front = next.filter(|&next| !self.walls.is_wall(next) && seen.insert(next)).collect();
        }
        None
    }

    /// Brings a position from far outside to where squared distances still tell sectors apart.
    pub fn within_precision(&self, position: DVec2) -> DVec2 {
        let (rect, far) = (self.blocks.costs.rect, f64::from(1 << 20));
        position.clamp(DVec2::splat(-far), corner_of(Coord::new(rect.right, rect.top)) + far)
    }

    /// Among the positions of one block that are at least `margin` from those of any other.
    pub fn nearest_fit_in(&self, block: Coord, position: DVec2, margin: f64) -> Option<DVec2> {
        let (centre, radius) = (self.centre_of(block), self.radius);
        let cannot_fit = match self.blocks.width {
            1 => !self.is_free(block),
            _ => {
                radius > HALF_DIAGONAL
                    && self.walls.nearest(centre, radius - HALF_DIAGONAL).is_some()
            }
        };
        if cannot_fit {
            return None;
        }
        // From here on, relative to the block's centre.
        let (target, edge) = (position - centre, 0.5 - margin);
        let (mut least, mut nearest) = (f64::INFINITY, None);
        let consider: &mut dyn FnMut(DVec2) = &mut |offset| {
            if offset.abs().max_element() <= edge + SLACK
                && offset.distance_squared(target) < least
                && self.fits_exactly(centre + offset)
            {
                (least, nearest) = (offset.distance_squared(target), Some(centre + offset));
            }
        };
        let play = f64::from(self.blocks.width) * 0.5 - radius;
        let lines = [-play, play, -edge, edge];
        consider(target);
        for x in lines {
            consider(DVec2::new(x, target.y));
            consider(DVec2::new(target.x, x));
            lines.iter().for_each(|&y| consider(DVec2::new(x, y)));
        }
        let (mut corners, mut len) = ([Coord::default(); MAX_CORNERS], 0);
        for corner in square_around(centre + 0.5, radius + 0.5).coords() {
            let offset = corner_of(corner) - centre;
            if (offset.length() - radius).abs() <= HALF_DIAGONAL
                && self.walls.is_convex_corner(corner)
            {
                consider(offset + Segment::new(offset, target - offset).direction * radius);
                for line in lines {
                    cross_circle(offset, radius, DVec2::X, line - offset.x, consider);
                    cross_circle(offset, radius, DVec2::Y, line - offset.y, consider);
                }
                for &other in &corners[..len] {
                    let between = Segment::new(offset, corner_of(other) - corner_of(corner));
                    cross_circle(offset, radius, between.direction, between.length * 0.5, consider);
                }
                (corners[len], len) = (corner, len + 1);
            }
        }
        nearest
    }
}

/// Visits the points where a circle crosses the line that is `distance` from its centre along
/// `normal`.
fn cross_circle(
    centre: DVec2,
    radius: f64,
    normal: DVec2,
    distance: f64,
    visit: &mut dyn FnMut(DVec2),
) {
    if distance.abs() <= radius {
        let foot = centre + normal * distance;
        let half_chord = normal.perp() * (radius * radius - distance * distance).sqrt();
        visit(foot + half_chord);
        visit(foot - half_chord);
    }
}
