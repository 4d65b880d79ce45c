//! Rectangles of sectors.

use super::coord::Coord;

/// A rectangle of sectors, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rect {
    pub left: i32,
    pub right: i32,
    pub bottom: i32,
    pub top: i32,
}

impl Rect {
    pub const EMPTY: Self = Self { left: 0, right: -1, bottom: 0, top: -1 };

    /// One sector.
    #[inline(always)]
    pub const fn of(Coord { x, y }: Coord) -> Self {
        Self { left: x, right: x, bottom: y, top: y }
    }

    /// With this many more sectors on every side.
    #[inline(always)]
    pub fn grown(self, by: i32) -> Self {
        Self {
            left: self.left - by,
            right: self.right + by,
            bottom: self.bottom - by,
            top: self.top + by,
        }
    }

    /// The smallest that holds this one and a sector.
    #[inline(always)]
    pub fn including(self, at: Coord) -> Self {
        if self.is_empty() {
            return Self::of(at);
        }
        let (left, right) = (self.left.min(at.x), self.right.max(at.x));
        Self { left, right, bottom: self.bottom.min(at.y), top: self.top.max(at.y) }
    }

    /// The number of sectors.
    #[inline(always)]
    pub fn area(&self) -> u64 {
        let side = |low: i32, high: i32| (i64::from(high) - i64::from(low) + 1).max(0) as u64;
        // Only the whole of endless axes has 2^32 sectors a side.
        side(self.left, self.right).min(u32::MAX.into()) * side(self.bottom, self.top)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.left > self.right || self.bottom > self.top
    }

    #[inline(always)]
    pub fn contains(&self, coord: Coord) -> bool {
        (self.left..=self.right).contains(&coord.x) && (self.bottom..=self.top).contains(&coord.y)
    }

    #[inline(always)]
    pub fn intersection(&self, other: &Self) -> Self {
        Self {
            left: self.left.max(other.left),
            right: self.right.min(other.right),
            bottom: self.bottom.max(other.bottom),
            top: self.top.min(other.top),
        }
    }

    /// Row by row.
    #[inline]
    pub fn coords(self) -> impl Iterator<Item = Coord> + Clone {
        let next = (!self.is_empty()).then_some(Coord::new(self.left, self.bottom));
        Coords { rect: self, next }
    }
}

/// A `flat_map` over two ranges would do, and is several times the code at each use.
#[derive(Clone)]
struct Coords {
    rect: Rect,
    next: Option<Coord>,
}

impl Iterator for Coords {
    type Item = Coord;

    #[inline]
    fn next(&mut self) -> Option<Coord> {
        let at = self.next?;
        self.next = if at.x < self.rect.right {
            Some(Coord::new(at.x + 1, at.y))
        } else {
            (at.y < self.rect.top).then(|| Coord::new(self.rect.left, at.y + 1))
        };
        Some(at)
    }

    /// The inner loop is a plain count, which the compiler can vectorise.
    #[inline]
    fn fold<B, F: FnMut(B, Coord) -> B>(self, mut sum: B, mut add: F) -> B {
        let Some(first) = self.next else { return sum };
        let mut left = first.x;
        for y in i64::from(first.y)..i64::from(self.rect.top) + 1 {
            for x in i64::from(left)..i64::from(self.rect.right) + 1 {
                sum = add(sum, Coord::new(x as i32, y as i32));
            }
            left = self.rect.left;
        }
        sum
    }
}
