//! The boxes that an index is built from, and samples of them.

use super::entry::Entry;
use crate::geometry::Aabb;

/// Some of the proxies.
#[derive(Clone, Copy)]
pub(crate) struct ProxySlice<'a, const N: usize> {
    pub slots: &'a [u32],
    /// By slot.
    pub boxes: &'a [Aabb<N>],
    /// By slot, the boxes at the last update.
    pub before: &'a [Aabb<N>],
    /// No edge has moved further since then, nor since the last build. It is infinite if that is
    /// not known, or if a proxy may be new.
    pub max_displacement: f32,
}

impl<'a, const N: usize> ProxySlice<'a, N> {
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn entries(self) -> impl ExactSizeIterator<Item = Entry<N>> + Clone + 'a {
        self.slots.iter().map(move |&index| Entry { aabb: self.boxes[index as usize], index })
    }

    /// Replaces `entries` with these, and returns the box around them.
    #[inline(never)]
    pub fn copy_to(self, entries: &mut Vec<Entry<N>>) -> Aabb<N> {
        entries.clear();
        entries.extend(self.entries());
        Entry::bounds(entries)
    }

    /// Up to `count` boxes from all over the list, at scrambled offsets so that a pattern in the
    /// list does not bias them.
    pub fn sample(self, count: usize) -> impl ExactSizeIterator<Item = Aabb<N>> + Clone + 'a {
        let count = count.min(self.len());
        (0..count)
            .map(move |nth| self.boxes[self.slots[sample_index(nth, count, self.len())] as usize])
    }

    /// The median of the boxes' longest sides, roughly.
    #[inline(never)]
    pub fn median_size(self) -> f32 {
        median::<15>(self.sample(15).map(|aabb| aabb.longest_side()))
    }

    /// The median of their shortest sides, roughly.
    #[inline(never)]
    pub fn median_thickness(self) -> f32 {
        median::<15>(self.sample(15).map(|aabb| aabb.size().into_iter().fold(f32::MAX, f32::min)))
    }
}

/// An index in the `nth` of `count` equal parts of `0..len`.
#[inline(never)]
fn sample_index(nth: usize, count: usize, len: usize) -> usize {
    let start_of = |part: usize| part as u64 * len as u64 / count as u64;
    let scrambled = (nth as u64 * 2 + 1).wrapping_pow(3).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (start_of(nth) + (scrambled >> 33) % (start_of(nth + 1) - start_of(nth))) as usize
}

/// The median of from 1 to `MOST` values.
pub(super) fn median<const MOST: usize>(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let (mut all, len) = ([0.0; MOST], values.len());
    all.iter_mut().zip(values).for_each(|(at, value)| *at = value);
    *all[..len].select_nth_unstable_by(len / 2, f32::total_cmp).1
}

/// For an index that keeps its work between builds: keeps what it `holds` for each slot that is
/// still in `slots`, hands the rest to `leave`, and returns the slots that are new.
pub(crate) fn retain_still_listed<'a, T>(
    holds: &mut Vec<T>,
    mut slots: &'a [u32],
    slot_of: impl Fn(&T) -> u32,
    mut leave: impl FnMut(usize, &T),
) -> &'a [u32] {
    let mut at = 0;
    holds.retain(|held| {
        let stays = slots.first() == Some(&slot_of(held));
        if stays {
            slots = &slots[1..];
        } else {
            leave(at, held);
        }
        at += 1;
        stays
    });
    slots
}
