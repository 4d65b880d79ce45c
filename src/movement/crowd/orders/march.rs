//! A formation on its way. Lengths are in sectors.
//!
//! Its middle is an *anchor*, which moves along a line. Each member has a *station*: so far ahead of
//! the anchor along that line, and so far to the left of it. So a column bends round a corner.

use crate::support::float::greater;
use crate::support::memory::reusing_clone;
use glam::Vec2;

#[derive(Clone, Copy)]
pub(crate) struct Bend {
    pub position: Vec2,
    /// From the start of the line.
    pub along: f32,
}

#[derive(Default)]
pub(crate) struct March {
    /// It is empty until it has been planned, and then has at least two bends, none on the last.
    pub line: Vec<Bend>,
    /// The leg at whose end the line ends, where that end was, and whether the line falls short of it.
    pub leg: u32,
    pub goal: Vec2,
    pub is_short: bool,
    /// The revision of the map on which the line was last known to be open.
    pub checked_on: u64,
    /// How far along the line the anchor is, and its speed in the world's units.
    pub travelled: f32,
    pub pace: f32,
    /// The furthest that a station is ahead or behind, and to the side.
    pub extent: Vec2,
    /// Where the formation last faced. It is zero before it has set off.
    pub forward: Vec2,
    /// Whether someone has joined, and has no station yet.
    pub has_newcomers: bool,
}

reusing_clone!([] March {
    line, leg, goal, is_short, checked_on, travelled, pace, extent, forward, has_newcomers
});

impl March {
    pub fn is_planned(&self) -> bool {
        !self.line.is_empty()
    }

    /// It is planned.
    #[inline]
    pub fn end(&self) -> Bend {
        self.line[self.line.len() - 1]
    }

    /// Adds a bend, unless it is on the last.
    pub fn push(&mut self, position: Vec2) {
        let along =
            self.line.last().map_or(0.0, |last| last.along + last.position.distance(position));
        if self.line.last().is_none_or(|last| along > last.along + 0.01) {
            self.line.push(Bend { position, along });
        }
    }

    /// Before its start and after its end, the line goes straight on.
    #[inline]
    pub fn at(&self, along: f32) -> Vec2 {
        let inner = &self.line[1..self.line.len() - 1];
        let first = inner.partition_point(|bend| bend.along <= along);
        let (from, to) = (self.line[first], self.line[first + 1]);
        from.position
            + (to.position - from.position) * ((along - from.along) / (to.along - from.along))
    }

    /// The line's direction, smoothed over the formation's width, so that a rank wheels.
    #[inline]
    pub fn direction(&self, along: f32) -> Vec2 {
        let reach = greater(self.extent.y, 1.0);
        (self.at(along + reach) - self.at(along - reach)).normalize_or(self.forward)
    }

    /// Where a station is once the anchor has gone so much further, and which way it faces there.
    #[inline]
    pub fn locate(&self, station: Vec2, further: f32) -> (Vec2, Vec2) {
        let along = self.travelled + station.x + further;
        let direction = self.direction(along);
        (self.at(along) + direction.perp() * station.y, direction)
    }

    /// How far a station has to go to the end of the line.
    #[inline]
    pub fn remaining(&self, station: Vec2) -> f32 {
        self.end().along - self.travelled - station.x
    }

    /// Drops the bends that the last rank has passed.
    pub fn drop_passed(&mut self) {
        let rear = self.travelled - self.extent.element_sum() - 1.0;
        let passed = self.line[1..self.line.len() - 1].partition_point(|bend| bend.along < rear);
        self.line.drain(..passed);
        let start = self.line[0].along;
        self.line.iter_mut().for_each(|bend| bend.along -= start);
        self.travelled -= start;
    }
}
