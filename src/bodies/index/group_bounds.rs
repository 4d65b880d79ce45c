//! The box around each group. A search from far off starts at the near side of that, and reads only
//! the sliver that can hold anything nearer.

use crate::geometry::{Aabb2, Groups};
use crate::support::memory::{bytes, reusing_clone};

/// A group is widespread if its box has this share of each side of the box around everyone.
const WIDESPREAD: f32 = 0.75;

pub(crate) struct GroupBounds {
    /// The groups whose box means nothing.
    unknown: Groups,
    /// Those whose box, when it was last reviewed, was too large to narrow a search.
    widespread: Groups,
    /// By group number, around the whole of each member.
    boxes: Vec<Aabb2>,
}

reusing_clone!([] GroupBounds { unknown, widespread, boxes });

impl GroupBounds {
    /// For no bodies.
    pub fn new() -> Self {
        Self { unknown: Groups::NONE, widespread: Groups::NONE, boxes: vec![Aabb2::EMPTY; 32] }
    }

    pub fn clear(&mut self) {
        (self.unknown, self.widespread) = (Groups::NONE, Groups::NONE);
        self.boxes.fill(Aabb2::EMPTY);
    }

    #[inline(always)]
    pub fn include(&mut self, groups: Groups, aabb: &Aabb2) {
        groups.numbers().for_each(|number| self.boxes[number] = self.boxes[number].union(aabb));
    }

    /// For groups whose members are not all included.
    #[inline(always)]
    pub fn forget(&mut self, groups: Groups) {
        self.unknown |= groups;
    }

    /// Finds which of the groups are widespread. `others` is around the bodies that no box has.
    pub fn review(&mut self, groups: Groups, others: Aabb2) {
        let whole = self.union(groups).union(&others).size();
        self.widespread = Groups::NONE;
        for number in groups.numbers() {
            let [width, height] = self.boxes[number].size();
            if width >= WIDESPREAD * whole[0] && height >= WIDESPREAD * whole[1] {
                self.widespread |= Groups::bit(number as u32);
            }
        }
    }

    #[inline(always)]
    pub fn are_widespread(&self, groups: Groups) -> bool {
        !groups.intersects(!self.widespread)
    }

    /// A box around all bodies of these groups, if one is known and worth having.
    #[inline(always)]
    pub fn around(&self, groups: Groups) -> Option<Aabb2> {
        (!groups.intersects(self.unknown | self.widespread)).then(|| self.union(groups))
    }

    /// Cold, so that the many searches which need no box pay nothing for the few.
    #[cold]
    #[inline(never)]
    fn union(&self, groups: Groups) -> Aabb2 {
        groups.numbers().fold(Aabb2::EMPTY, |all, number| all.union(&self.boxes[number]))
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        bytes(&self.boxes)
    }
}
