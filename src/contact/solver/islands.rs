//! Islands: sets of bodies that contacts join, found by union-find. Walls join nothing.

use crate::support::memory::bytes;

#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    /// Of a root: the island's contacts, and whether one of them is an impact.
    contacts: u32,
    has_impact: bool,
    number: Option<u32>,
}

/// By the index of a mover. Only those that were [`reset`](Self::reset) mean anything.
#[derive(Default)]
pub(super) struct Islands(Vec<Node>);

impl Islands {
    pub fn resize(&mut self, movers: usize) {
        self.0.resize(movers, Node { parent: 0, contacts: 0, has_impact: false, number: None });
    }

    #[inline(always)]
    pub fn reset(&mut self, body: u32) {
        self.0[body as usize] = Node { parent: body, contacts: 0, has_impact: false, number: None };
    }

    #[inline(always)]
    pub fn root(&mut self, mut body: u32) -> u32 {
        loop {
            let parent = self.0[body as usize].parent;
            let grandparent = self.0[parent as usize].parent;
            if parent == grandparent {
                return parent;
            }
            (self.0[body as usize].parent, body) = (grandparent, grandparent);
        }
    }

    /// Adds a contact between two bodies, which are the same one if the other is a wall.
    #[inline(always)]
    pub fn join(&mut self, [a, b]: [u32; 2], is_impact: bool) {
        let (a, b) = (self.root(a) as usize, self.root(b) as usize);
        let (small, large) = if self.0[a].contacts < self.0[b].contacts { (a, b) } else { (b, a) };
        // No branch on whether they are one island already: it could not be predicted.
        let Node { contacts, has_impact, .. } = self.0[small];
        self.0[small].parent = large as u32;
        self.0[large].contacts += 1 + contacts * u32::from(small != large);
        self.0[large].has_impact |= has_impact | is_impact;
    }

    /// Numbers the islands that are asked about, from 0. `count` is how many have been.
    #[inline(always)]
    pub fn number(&mut self, root: u32, count: &mut usize) -> u32 {
        let root = &mut self.0[root as usize];
        let number = root.number.unwrap_or(*count as u32);
        *count += usize::from(root.number.replace(number).is_none());
        number
    }

    /// Whether the island with this root has an impact, and a number of contacts in a range.
    #[inline(always)]
    pub fn has_impact(&self, root: u32, contacts: std::ops::RangeInclusive<u32>) -> bool {
        let root = self.0[root as usize];
        root.has_impact & contacts.contains(&root.contacts)
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        bytes(&self.0)
    }
}
