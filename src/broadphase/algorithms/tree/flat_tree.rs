//! A tree that is built in one go, with its nodes in depth-first order.

use super::hierarchy::Hierarchy;
use crate::broadphase::algorithms::entry::Entry;
use crate::broadphase::algorithms::proxy_slice::ProxySlice;
use crate::geometry::Aabb;
use crate::support::memory::{bytes, reusing_clone};
use std::ops::Range;

#[derive(Default)]
pub(super) struct FlatTree<const N: usize> {
    nodes: Vec<Node<N>>,
    pub entries: Vec<Entry<N>>,
}

reusing_clone!([const N: usize] FlatTree<N> { nodes, entries });

#[derive(Clone, Copy)]
struct Node<const N: usize> {
    bounds: Aabb<N>,
    /// A leaf's entries.
    start: u32,
    end: u32,
    /// The first node that is not below it.
    after: u32,
}

impl<const N: usize> FlatTree<N> {
    /// Starts a build, and returns the box around the entries.
    pub fn restart(&mut self, items: ProxySlice<N>) -> Aabb<N> {
        self.nodes.clear();
        items.copy_to(&mut self.entries)
    }

    /// Adds nothing for an empty range.
    pub fn leaf(&mut self, range: Range<usize>) {
        if !range.is_empty() {
            let (start, end, after) =
                (range.start as u32, range.end as u32, self.nodes.len() as u32 + 1);
            self.nodes.push(Node {
                bounds: Entry::bounds(&self.entries[range]),
                start,
                end,
                after,
            });
        }
    }

    pub fn branch(&mut self, add_children: impl FnOnce(&mut Self)) {
        let node = self.nodes.len();
        self.nodes.push(Node { bounds: Aabb::EMPTY, start: 0, end: 0, after: 0 });
        add_children(self);
        self.nodes[node].after = self.nodes.len() as u32;
        let children = self.children(node as u32);
        self.nodes[node].bounds =
            children.fold(Aabb::EMPTY, |all, child| all.union(self.bounds(child)));
    }

    /// Moves the entries that come first to the front of a range, and returns where the rest start.
    #[inline(always)]
    pub fn partition(&mut self, range: Range<usize>, is_first: impl Fn(&Aabb<N>) -> bool) -> usize {
        let (entries, mut middle) = (&mut self.entries[range.clone()], 0);
        for index in 0..entries.len() {
            let is_first = is_first(&entries[index].aabb);
            entries.swap(middle, index);
            middle += usize::from(is_first);
        }
        range.start + middle
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.nodes) + bytes(&self.entries)
    }
}

impl<const N: usize> Hierarchy<N> for FlatTree<N> {
    fn root(&self) -> u32 {
        0
    }

    #[inline(always)]
    fn bounds(&self, node: u32) -> &Aabb<N> {
        &self.nodes[node as usize].bounds
    }

    #[inline(always)]
    fn entries(&self, node: u32) -> &[Entry<N>] {
        let Node { start, end, .. } = self.nodes[node as usize];
        &self.entries[start as usize..end as usize]
    }

    #[inline(always)]
    fn children(&self, node: u32) -> impl Iterator<Item = u32> + Clone {
        let end = self.nodes[node as usize].after;
        let below = move |child: u32| (child < end).then_some(child);
        std::iter::successors(below(node + 1), move |&child| {
            below(self.nodes[child as usize].after)
        })
    }

    #[inline(always)]
    fn after(&self, node: u32) -> Option<u32> {
        Some(self.nodes[node as usize].after).filter(|&after| (after as usize) < self.nodes.len())
    }
}
