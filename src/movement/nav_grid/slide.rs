//! Collide and slide: a disc goes as far as the first wall, and then on with the part of its motion
//! that is along that wall.

use super::config_space::ConfigSpace;
use super::walls::Segment;
use glam::DVec2;

/// What is left of the motion after this many walls is dropped.
const MAX_CONTACTS: usize = 16;

impl ConfigSpace<'_> {
    /// Where the disc ends. It fits where it starts.
    pub fn slide(&self, mut position: DVec2, motion: DVec2) -> DVec2 {
        let mut rest = motion;
        for _ in 0..MAX_CONTACTS {
            let segment = Segment::new(position, rest);
            let Some(wall) = self.walls.sweep(segment, self.slim_radius()) else {
                position += rest;
                break;
            };
            position += segment.direction * wall.distance;
            rest -= segment.direction * wall.distance;
            let tangent = wall.normal.perp();
            rest = tangent * rest.dot(tangent);
            // In a corner it would otherwise be turned back.
            if rest.dot(motion) <= 0.0 {
                break;
            }
        }
        // The sweeps let it sink in by the tolerance, so that it can enter a gap of its own width.
        let pushed = self.push_out(position, 2);
        // Between two corners, each push is into the other.
        pushed.or_else(|| self.nearest_fit_within(position, self.radius)).unwrap_or(position)
    }

    /// A position as a point of the world, unless rounding would put the disc in a wall.
    #[inline]
    pub fn rounded(&self, position: DVec2) -> Option<[f32; 2]> {
        let point = self.units.to_world(position);
        self.fits(self.units.of_point(point)).then_some(point)
    }
}
