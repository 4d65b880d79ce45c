//! Handing the old components' ids on to the new ones, and saying what has changed.

use crate::grid::rect::Rect;
use crate::support::arena::{Arena, slot};
use crate::support::bits::pack;
use crate::support::counting_sort::sort_keys;
use crate::support::memory::bytes;
use slotmap::Key;

slotmap::new_key_type! {
    /// Names one of some [`Components`](crate::Components), until it is
    /// [removed](ComponentChange::Removed).
    pub struct ComponentId;
}

/// One thing that an [update](crate::Components::update) did to the components.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ComponentChange {
    /// A new component, all of whose sectors have just opened.
    Created(ComponentId),
    /// A new component that has parted from another.
    Split {
        /// The component that it was in.
        from: ComponentId,
        /// The new component.
        part: ComponentId,
    },
    /// Sectors of one component have joined another. If that leaves none, it is then removed.
    Merged {
        /// The component that they were in.
        from: ComponentId,
        /// The component that they are in now.
        into: ComponentId,
        /// How many they are.
        sectors: usize,
        /// How many `into` has with them, before any later merge of this update. So `sectors / total`
        /// is their weight in a mean.
        total: usize,
    },
    /// A component is gone, since its sectors have closed or joined others. Its id is stale.
    Removed(ComponentId),
}

#[derive(Clone, Copy)]
pub(super) struct Component {
    /// The number of its sectors.
    pub size: u32,
    /// Around its tiles, and perhaps around some that it has left.
    pub tiles: Rect,
}

pub(super) type Table = Arena<ComponentId, Component>;

/// Sectors that were in one component, and are now in one part.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub part: u32,
    pub old: ComponentId,
    pub sectors: u32,
}

/// A component of the edited grid.
#[derive(Clone, Copy, Default)]
pub(super) struct Part {
    /// Null until it has one.
    pub id: ComponentId,
    /// While the shares are summed, where its latest is among the sums.
    sum: u32,
}

/// What the parts hold of the old components. Whatever is in a share is not in its component's size.
#[derive(Default)]
pub(super) struct Shares {
    pub list: Vec<Share>,
    /// The components that all their sectors have closed.
    pub emptied: Vec<ComponentId>,
    pub parts: Vec<Part>,
    sums: Vec<Share>,
    keys: Vec<u64>,
}

#[inline(always)]
pub(super) fn component_mut(table: &mut Table, id: ComponentId) -> &mut Component {
    table.get_mut(id).expect("a region's component is live")
}

impl Shares {
    /// Takes sectors out of their component, for a part.
    #[inline]
    pub fn take(&mut self, table: &mut Table, share: Share) {
        component_mut(table, share.old).size -= share.sectors;
        match self.list.last_mut() {
            Some(last) if (last.part, last.old) == (share.part, share.old) => {
                last.sectors += share.sectors;
            }
            _ => self.list.push(share),
        }
    }

    /// Gives an id to each part that has a share, and gives the components their sizes back. The
    /// largest share chooses first, and the lower id wins a tie.
    #[inline]
    pub fn hand_on(&mut self, table: &mut Table, note: &mut dyn FnMut(ComponentChange)) {
        self.sum();
        self.keys.clear();
        self.keys.extend(self.sums.iter().zip(0..).map(|(sum, index)| pack(!sum.sectors, index)));
        sort_keys(&mut self.keys);
        let largest_first = self.keys.iter().map(|&key| self.sums[key as u32 as usize]);
        for Share { part, old, sectors } in largest_first.clone() {
            let (id, size) =
                (&mut self.parts[part as usize].id, &mut component_mut(table, old).size);
            if id.is_null() && *size == 0 {
                (*id, *size) = (old, sectors);
            }
        }
        for Share { part, old: from, sectors } in largest_first {
            let id = &mut self.parts[part as usize].id;
            if id.is_null() {
                *id = table.insert(Component { size: sectors, tiles: Rect::EMPTY });
                note(ComponentChange::Split { from, part: *id });
            } else if *id != from {
                let size = &mut component_mut(table, *id).size;
                *size += sectors;
                let (sectors, total) = (sectors as usize, *size as usize);
                note(ComponentChange::Merged { from, into: *id, sectors, total });
            }
        }
    }

    /// Leaves one sum for each part and old component, in the order of those.
    #[inline]
    fn sum(&mut self) {
        self.keys.clear();
        self.keys.extend(self.list.iter().zip(0..).map(|(share, at)| pack(slot(share.old), at)));
        sort_keys(&mut self.keys);
        for share in self.keys.iter().map(|&key| self.list[key as u32 as usize]) {
            let latest = &mut self.parts[share.part as usize].sum;
            match self.sums.get_mut(*latest as usize) {
                Some(sum) if (sum.part, sum.old) == (share.part, share.old) => {
                    sum.sectors += share.sectors;
                }
                _ => {
                    *latest = self.sums.len() as u32;
                    self.sums.push(share);
                }
            }
        }
    }

    /// Removes the components that have no sectors left. That comes last, so that no new id takes
    /// the slot of one that a game has yet to hear of.
    #[inline]
    pub fn finish(&mut self, table: &mut Table, note: &mut dyn FnMut(ComponentChange)) {
        for id in self.emptied.drain(..).chain(self.sums.drain(..).map(|sum| sum.old)) {
            if table.get(id).is_some_and(|component| component.size == 0) {
                table.remove(id);
                note(ComponentChange::Removed(id));
            }
        }
        self.list.clear();
        self.parts.clear();
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        let lists = bytes(&self.list) + bytes(&self.emptied) + bytes(&self.parts);
        lists + bytes(&self.sums) + bytes(&self.keys)
    }
}
