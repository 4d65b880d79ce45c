//! Walking a tree of boxes, however it was built. Every tree here has a bounded height, so the
//! recursion is shallow.

use super::report::Report;
use crate::Aabb;
use crate::broadphase::beam::Beam;
use crate::broadphase::finder::{Best, Cursor, Entry, Found, Progress};

/// An octree's eight, and one for the boxes that fit in none of them.
const MOST_CHILDREN: usize = 9;

pub(super) trait Hierarchy<const N: usize> {
    fn root(&self) -> u32;

    fn bounds(&self, node: u32) -> &Aabb<N>;

    /// Empty unless it is a leaf.
    fn entries(&self, node: u32) -> &[Entry<N>];

    fn children(&self, node: u32) -> impl Iterator<Item = u32> + Clone;

    /// The node that a depth-first walk comes to when it has done with all below this one.
    fn after(&self, node: u32) -> Option<u32>;

    fn pairs_within(&self, node: u32, report: &mut Report) {
        report.every_pair(self.entries(node));
        let mut children = self.children(node);
        while let Some(child) = children.next() {
            self.pairs_within(child, report);
            children.clone().for_each(|other| self.pairs_between(child, other, report));
        }
    }

    #[inline(always)]
    fn pairs_between(&self, a: u32, b: u32, report: &mut Report) {
        if report.overlap(self.bounds(a), self.bounds(b)) {
            self.open_larger(a, b, report);
        }
    }

    fn open_larger(&self, a: u32, b: u32, report: &mut Report) {
        let rank = |node: u32| (self.entries(node).is_empty(), self.bounds(node).longest_side());
        let (larger, other) = if rank(a) > rank(b) { (a, b) } else { (b, a) };
        self.children(larger).for_each(|child| self.pairs_between(child, other, report));
        for entry in self.entries(larger) {
            if report.overlap(&entry.aabb, self.bounds(other)) {
                report.one_against(entry, self.entries(other));
            }
        }
    }

    fn walk(&self, probe: &Aabb<N>, cursor: &mut Cursor, found: &mut Found) -> Progress {
        let mut next = Some(if cursor.part == 0 { self.root() } else { cursor.cell });
        while let Some(node) = next {
            found.tests += 1;
            next = None;
            if self.bounds(node).separation(probe) <= 0.0 {
                if found.scan(&Entry::probe(probe), self.entries(node), &mut cursor.at)
                    == Progress::Paused
                {
                    (cursor.part, cursor.cell) = (1, node);
                    return Progress::Paused;
                }
                next = self.children(node).next();
            }
            next = next.or_else(|| self.after(node));
        }
        Progress::Done
    }

    fn cast_below(&self, node: u32, beam: &Beam<N>, best: &mut Best) {
        best.offer_each(beam, self.entries(node));
        let (mut met, mut len) = ([(0.0, 0); MOST_CHILDREN], 0);
        for child in self.children(node) {
            if let Some((enter, _)) = beam.span(self.bounds(child), best.limit) {
                (met[len], len) = ((enter, child), len + 1);
            }
        }
        met[..len].sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for &(enter, child) in &met[..len] {
            if enter <= Beam::<N>::whole(best.limit).1 {
                self.cast_below(child, beam, best);
            }
        }
    }

    fn outline_below(&self, node: u32, visit: &mut dyn FnMut(Aabb<N>)) {
        visit(*self.bounds(node));
        self.children(node).for_each(|child| self.outline_below(child, visit));
    }
}

/// The methods of `Finder` that a tree has by being a [`Hierarchy`].
macro_rules! walks {
    ($self:ident => $tree:expr) => {
        fn build_and_pair(&mut $self, items: Items<N>, deliver: Deliver) -> (Aabb<N>, u64) {
            let bounds = $self.build(items);
            (bounds, Report::run(deliver, |report| $tree.pairs_within($tree.root(), report)))
        }

        fn search(&$self, probe: &Aabb<N>, cursor: &mut Cursor, found: &mut Found) -> Progress {
            $tree.walk(probe, cursor, found)
        }

        fn cast(&$self, beam: &Beam<N>, best: &mut Best) -> bool {
            $tree.cast_below($tree.root(), beam, best);
            true
        }
    };
}

pub(super) use walks;

/// Half a box's surface, or its perimeter in 2D: how likely a ray is to meet it.
#[inline(always)]
pub(super) fn surface<const N: usize>(aabb: &Aabb<N>) -> f32 {
    match aabb.size()[..] {
        [x, y, z] => x * y + y * z + z * x,
        ref sides => sides.iter().sum(),
    }
}
