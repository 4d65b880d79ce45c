//! A dynamic bounding volume tree. A leaf's box is fattened, and the leaf is moved only when its
//! proxy leaves that box. As in an AVL tree, the heights of two siblings differ by at most one.

use super::hierarchy::{Hierarchy, hierarchy_methods, surface};
use crate::broadphase::algorithms::cull_ray::CullRay;
use crate::broadphase::algorithms::entry::Entry;
use crate::broadphase::algorithms::pair_tester::PairTester;
use crate::broadphase::algorithms::proxy_slice::{ProxySlice, retain_still_listed};
use crate::broadphase::algorithms::spatial_index::{
    Progress, RayCollector, SearchBuffer, SearchCursor, SpatialIndex,
};
use crate::broadphase::settings::Margin;
use crate::geometry::Aabb;
use crate::support::memory::{bytes, reusing_clone};
use crate::support::pair_buffer::PairSink;

const NONE: u32 = u32::MAX;

pub(crate) struct DynamicTree<const N: usize> {
    margin: Margin,
    nodes: Vec<Node<N>>,
    free: Vec<u32>,
    root: u32,
    /// The slot and the node of each leaf, in the order of the last build.
    leaves: Vec<(u32, u32)>,
}

reusing_clone!([const N: usize] DynamicTree<N> { margin, nodes, free, root, leaves });

#[derive(Clone, Copy)]
struct Node<const N: usize> {
    bounds: Aabb<N>,
    parent: u32,
    children: [u32; 2],
    /// 0 for a leaf.
    height: u32,
    entry: Entry<N>,
}

impl<const N: usize> DynamicTree<N> {
    pub fn new(margin: Margin) -> Self {
        Self { margin, nodes: Vec::new(), free: Vec::new(), root: NONE, leaves: Vec::new() }
    }

    #[inline(always)]
    fn node(&self, node: u32) -> &Node<N> {
        &self.nodes[node as usize]
    }

    fn add_node(&mut self, bounds: Aabb<N>, entry: Entry<N>) -> u32 {
        let node = Node { bounds, parent: NONE, children: [NONE; 2], height: 0, entry };
        let Some(number) = self.free.pop() else {
            self.nodes.push(node);
            return self.nodes.len() as u32 - 1;
        };
        self.nodes[number as usize] = node;
        number
    }

    fn margin_of(&self, aabb: &Aabb<N>) -> f32 {
        self.margin.0.unwrap_or(0.25 * aabb.longest_side())
    }

    fn insert(&mut self, entry: Entry<N>) -> u32 {
        let fat = entry.aabb.grown(self.margin_of(&entry.aabb));
        let (leaf, mut sibling) = (self.add_node(fat, entry), self.root);
        if sibling == NONE {
            self.root = leaf;
            return leaf;
        }
        // Always down to a leaf, so that no height grows by more than one.
        while self.node(sibling).height > 0 {
            let cost = |child: u32| {
                let Node { bounds, height, .. } = self.node(child);
                let joined = surface(&bounds.union(&fat));
                let apart = Aabb::point(bounds.centre()).separation(&Aabb::point(fat.centre()));
                (joined - if *height > 0 { surface(bounds) } else { 0.5 * surface(bounds) }, apart)
            };
            let [first, second] = self.node(sibling).children;
            sibling = if cost(first) <= cost(second) { first } else { second };
        }
        let branch = self.add_node(fat, Entry::EMPTY);
        self.replace_child(sibling, branch);
        self.set_children(branch, [sibling, leaf]);
        self.refit_from(self.node(branch).parent);
        leaf
    }

    fn remove(&mut self, leaf: u32) {
        let parent = self.node(leaf).parent;
        self.free.push(leaf);
        if parent == NONE {
            self.root = NONE;
            return;
        }
        let [first, second] = self.node(parent).children;
        self.replace_child(parent, if first == leaf { second } else { first });
        self.refit_from(self.node(parent).parent);
        self.free.push(parent);
    }

    fn replace_child(&mut self, old: u32, new: u32) {
        let parent = self.node(old).parent;
        self.nodes[new as usize].parent = parent;
        match self.nodes.get_mut(parent as usize) {
            Some(Node { children, .. }) => children[usize::from(children[1] == old)] = new,
            None => self.root = new,
        }
    }

    fn set_children(&mut self, parent: u32, children: [u32; 2]) {
        children.iter().for_each(|&child| self.nodes[child as usize].parent = parent);
        let [first, second] = children.map(|child| self.node(child));
        let (bounds, height) =
            (first.bounds.union(&second.bounds), first.height.max(second.height) + 1);
        let node = &mut self.nodes[parent as usize];
        (node.children, node.bounds, node.height) = (children, bounds, height);
    }

    fn refit_from(&mut self, mut node: u32) {
        while node != NONE {
            let [mut short, mut tall] = self.node(node).children;
            if self.node(short).height > self.node(tall).height {
                (short, tall) = (tall, short);
            }
            if self.node(tall).height > self.node(short).height {
                short = self.rotate(short, tall);
            }
            self.set_children(node, [short, tall]);
            node = self.node(node).parent;
        }
    }

    /// Swaps `short` with a child of its sibling, if that restores the balance or keeps it and
    /// tightens the boxes. Returns the node that has `short`'s place now.
    fn rotate(&mut self, short: u32, tall: u32) -> u32 {
        let height = |node: u32| self.node(node).height;
        let [first, second] = self.node(tall).children;
        let cost = |rises: u32, stays: u32| {
            let new_height = height(short).max(height(stays)) + 1;
            let is_balanced = height(rises).abs_diff(new_height) <= 1
                && height(short).abs_diff(height(stays)) <= 1;
            let keeps_height = height(rises).max(new_height) + 1 >= height(tall);
            (
                !(is_balanced && keeps_height),
                surface(&self.node(short).bounds.union(&self.node(stays).bounds)),
            )
        };
        let (rises, stays) = if cost(first, second) <= cost(second, first) {
            (first, second)
        } else {
            (second, first)
        };
        if cost(rises, stays)
            >= (height(tall) > height(short) + 1, surface(&self.node(tall).bounds))
        {
            return short;
        }
        self.set_children(tall, [short, stays]);
        rises
    }
}

impl<const N: usize> Hierarchy<N> for DynamicTree<N> {
    fn root(&self) -> u32 {
        self.root
    }

    #[inline(always)]
    fn bounds(&self, node: u32) -> &Aabb<N> {
        &self.node(node).bounds
    }

    #[inline(always)]
    fn entries(&self, node: u32) -> &[Entry<N>] {
        let Node { height, entry, .. } = self.node(node);
        if *height == 0 { std::slice::from_ref(entry) } else { &[] }
    }

    #[inline(always)]
    fn children(&self, node: u32) -> impl Iterator<Item = u32> + Clone {
        self.node(node).children.into_iter().filter(|&child| child != NONE)
    }

    #[inline(always)]
    fn after(&self, mut node: u32) -> Option<u32> {
        loop {
            let parent = self.node(node).parent;
            match self.nodes.get(parent as usize)?.children {
                [first, second] if first == node => return Some(second),
                _ => node = parent,
            }
        }
    }
}

impl<const N: usize> SpatialIndex<N> for DynamicTree<N> {
    fn build(&mut self, items: ProxySlice<N>) -> Aabb<N> {
        let mut leaves = std::mem::take(&mut self.leaves);
        let new = retain_still_listed(
            &mut leaves,
            items.slots,
            |&(slot, _)| slot,
            |_, &(_, leaf)| self.remove(leaf),
        );
        for ((_, leaf), entry) in leaves.iter_mut().zip(items.entries()) {
            self.nodes[*leaf as usize].entry = entry;
            let (fat, aabb) = (self.bounds(*leaf), &entry.aabb);
            // A box that has shrunk, or a slot that has a new owner, should not keep a vast leaf.
            if aabb.overhang(fat) > 0.0 || fat.overhang(aabb) > 4.0 * self.margin_of(aabb) {
                self.remove(*leaf);
                *leaf = self.insert(entry);
            }
        }
        for entry in (ProxySlice { slots: new, ..items }).entries() {
            leaves.push((entry.index, self.insert(entry)));
        }
        self.leaves = leaves;
        *self.bounds(self.root)
    }

    hierarchy_methods!(self => self);

    fn outline(&self, _: &Aabb<N>, visit: &mut dyn FnMut(Aabb<N>)) {
        self.outline_below(self.root, visit);
    }

    fn bytes(&self) -> usize {
        bytes(&self.nodes) + bytes(&self.free) + bytes(&self.leaves)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Aabb2;

    #[test]
    fn it_stays_balanced_under_sorted_insertion_and_removal() {
        let boxes: Vec<_> =
            (0..4096).map(|i| Aabb2::around([i as f32, (i % 7) as f32], [0.4; 2])).collect();
        let mut tree = DynamicTree::new(Margin::default());
        for step in [1, 2, 6, 1] {
            let slots: Vec<u32> = (0..4096).step_by(step).collect();
            tree.build(ProxySlice {
                slots: &slots,
                boxes: &boxes,
                before: &boxes,
                max_displacement: f32::INFINITY,
            });
            let mut nodes = vec![tree.root];
            while let Some(node) = nodes.pop() {
                let heights: Vec<_> =
                    tree.children(node).map(|child| tree.node(child).height).collect();
                assert!(heights.is_empty() || heights[0].abs_diff(heights[1]) <= 1);
                assert_eq!(tree.node(node).height, heights.iter().max().map_or(0, |most| most + 1));
                nodes.extend(tree.children(node));
            }
            // An AVL tree of 4,096 leaves is at most 1.44 × 12 high.
            assert!(tree.node(tree.root).height <= 17);
        }
    }
}
