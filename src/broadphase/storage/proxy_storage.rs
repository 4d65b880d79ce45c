//! Every proxy, in partitions by whom it collides with.

use super::partition::{PENDING, Partition};
use super::records::{Records, SegmentId};
use super::segment::Segment;
use crate::broadphase::algorithms::{IndexFactory, MAX_PROXIES};
use crate::broadphase::proxy::{Filter, Proxy};
use crate::broadphase::settings::Algorithm;
use crate::error::{Error, ErrorKind};
use crate::geometry::{Aabb, Groups};
use crate::support::memory::{bytes, reusing_clone};

/// With this many partitions, a proxy joins one of its [`kind`] even if that means tests between
/// proxies that cannot pair.
const MANY_PARTITIONS: usize = 32;

pub(crate) struct ProxyStorage<const N: usize> {
    pub(in crate::broadphase) records: Records<N>,
    pub(in crate::broadphase) partitions: Vec<Partition<N>>,
    pub(in crate::broadphase) factory: IndexFactory<N>,
    /// Whether a proxy was removed since the last update. Partitions count the other changes.
    pub has_removed: bool,
    /// Whether a proxy was inserted singly since the partitions were last settled.
    has_inserted: bool,
}

reusing_clone!([const N: usize] ProxyStorage<N> {
    records, partitions, factory, has_removed, has_inserted
});

/// Refuses another proxy when there are `len` already.
#[inline]
pub(crate) fn check_room_for_proxy(len: usize) -> Result<(), Error> {
    if len < MAX_PROXIES as usize {
        return Ok(());
    }
    let detail = format_args!("is full: it holds at most 2^29 proxies");
    Err(Error::new(ErrorKind::Capacity, "the broad phase", detail))
}

/// A coarse class of filters, which bounds the number of partitions at 2 × (33 + 32). Filters of
/// one class share a group, and either all collide with it, and so with each other, or none does.
#[derive(PartialEq)]
struct FilterClass {
    is_fixed: bool,
    avoids_own_kind: bool,
    /// 32 for a filter that is in no group.
    lowest_shared_group: u32,
}

fn class_of(filter: &Filter) -> FilterClass {
    let avoids_own_kind = filter.self_pairing_groups() == Groups::NONE;
    let shared = if avoids_own_kind { filter.groups } else { filter.self_pairing_groups() };
    let lowest_shared_group = shared.bits().trailing_zeros();
    FilterClass { is_fixed: filter.is_fixed, avoids_own_kind, lowest_shared_group }
}

impl<const N: usize> ProxyStorage<N> {
    pub fn new(factory: IndexFactory<N>) -> Self {
        Self {
            records: Records::default(),
            partitions: Vec::new(),
            factory,
            has_removed: false,
            has_inserted: false,
        }
    }

    /// The segments that may hold a proxy of these groups, with their partitions.
    #[inline(always)]
    pub fn segments(&self, groups: Groups) -> impl Iterator<Item = (&Partition<N>, &Segment<N>)> {
        let partitions = self
            .partitions
            .iter()
            .filter(move |partition| partition.filter.groups.intersects(groups));
        partitions.flat_map(|partition| {
            partition.segments_in_use().map(move |segment| (partition, segment))
        })
    }

    pub fn insert(&mut self, slot: u32, aabb: Aabb<N>, filter: Filter) {
        self.records.reset(slot as usize, aabb, filter);
        self.has_inserted = true;
        let partition = self.partition_for(&filter);
        self.partitions[partition].add(slot, &mut self.records, self.factory);
    }

    /// Gives a proxy another box and another filter.
    pub fn replace(&mut self, slot: u32, aabb: Aabb<N>, filter: Filter) {
        if self.records.filters[slot as usize] == filter {
            self.set_aabb(slot, aabb);
        } else {
            self.remove(slot);
            self.insert(slot, aabb, filter);
        }
    }

    #[inline]
    pub fn proxy(&self, slot: u32) -> Proxy<N> {
        Proxy::with_filter(self.records.boxes[slot as usize], self.records.filters[slot as usize])
    }

    pub fn algorithm(&self) -> Algorithm {
        self.factory.algorithm
    }

    pub fn set_algorithm(&mut self, algorithm: Algorithm) {
        self.factory.algorithm = algorithm;
        for partition in &mut self.partitions {
            partition.change_algorithm(&mut self.records, self.factory);
        }
    }

    pub fn for_each_cell(&self, visit: &mut dyn FnMut(Aabb<N>)) {
        for (_, segment) in self.segments(Groups::ALL) {
            if let Some(index) = segment.spatial_index() {
                index.outline(&segment.bounds, visit);
            }
        }
    }

    /// The partition for a new proxy, which is made if none suits it.
    pub(super) fn partition_for(&mut self, filter: &Filter) -> usize {
        let avoids_own_kind = filter.self_pairing_groups() == Groups::NONE;
        let fits = |partition: &Partition<N>| {
            let (all, is_same_class) = (
                partition.filter.union(filter),
                class_of(&partition.first_filter) == class_of(filter),
            );
            if avoids_own_kind {
                return is_same_class
                    && (all.self_pairing_groups() == Groups::NONE
                        || self.partitions.len() >= MANY_PARTITIONS);
            }
            let all_collide =
                all.groups & partition.all_collide_with & filter.collides_with == all.groups;
            let is_alike = class_of(&partition.first_filter).is_fixed == filter.is_fixed
                && !class_of(&partition.first_filter).avoids_own_kind;
            is_same_class || (all_collide && is_alike)
        };
        let in_use =
            self.partitions.iter().position(|partition| partition.len > 0 && fits(partition));
        in_use
            .or_else(|| self.partitions.iter().position(|partition| partition.len == 0))
            .unwrap_or_else(|| {
                self.partitions.push(Partition::new(self.partitions.len() as u8));
                self.partitions.len() - 1
            })
    }

    pub fn remove(&mut self, slot: u32) {
        let SegmentId { partition, segment } = self.records.locations[slot as usize].segment_id;
        self.forget(slot);
        self.partitions[usize::from(partition)].remove(
            slot,
            segment.into(),
            &mut self.records,
            self.factory,
        );
    }

    /// Frees a slot without telling its partition.
    pub fn forget(&mut self, slot: u32) {
        self.records.reset(slot as usize, Aabb::EMPTY, Filter::NOBODY);
        self.has_removed = true;
    }

    #[inline(always)]
    pub fn set_aabb(&mut self, slot: u32, aabb: Aabb<N>) {
        let displacement = self.records.set_aabb(slot as usize, aabb);
        if displacement == 0.0 {
            return;
        }
        let location = &mut self.records.locations[slot as usize];
        location.drift = location.drift_after(displacement);
        let partition = &mut self.partitions[usize::from(location.segment_id.partition)];
        partition.writes += 1;
        if location.drift > partition.segments[usize::from(location.segment_id.segment)].drift {
            self.follow_drift(slot);
        }
    }

    /// [`Self::set_aabb`] for each, four at a time where their slots are in a row.
    #[inline(never)]
    pub fn set_aabbs(&mut self, mut slots: &[u32], mut boxes: &[Aabb<N>]) {
        while let ([first, ..], [aabb, ..]) = (slots, boxes) {
            let taken = if self.try_set_four(slots, boxes) {
                4
            } else {
                self.set_aabb(*first, *aabb);
                1
            };
            (slots, boxes) = (&slots[taken..], &boxes[taken..]);
        }
    }

    #[inline(always)]
    fn try_set_four(&mut self, slots: &[u32], boxes: &[Aabb<N>]) -> bool {
        let (Some(&slots), Some(boxes)) = (slots.first_chunk::<4>(), boxes.first_chunk()) else {
            return false;
        };
        if slots != [0, 1, 2, 3].map(|nth| slots[0] + nth) {
            return false;
        }
        let SegmentId { partition, segment } = self.records.locations[slots[0] as usize].segment_id;
        let partition = &mut self.partitions[usize::from(partition)];
        let limit = partition.segments[usize::from(segment)].drift;
        let is_set = self.records.try_set_four(slots[0] as usize, boxes, limit);
        partition.writes += 4 * u64::from(is_set);
        is_set
    }

    /// A proxy has drifted further than its segment's searches are widened. This widens them more,
    /// rebuilds the partition, or moves the proxy to the pending list.
    #[inline(never)]
    fn follow_drift(&mut self, slot: u32) {
        let location = &mut self.records.locations[slot as usize];
        let partition = &mut self.partitions[usize::from(location.segment_id.partition)];
        let number = usize::from(location.segment_id.segment);
        let (needs_rebuild, segment) = (partition.needs_rebuild(), &mut partition.segments[number]);
        if number == PENDING {
            location.drift = 0.0;
        } else if needs_rebuild && location.drift > 0.125 * segment.cheap_margin {
            partition.rebuild(&mut self.records, self.factory);
        // One moving platform should not widen the search among all the walls.
        } else if location.drift <= segment.cheap_margin && !partition.filter.is_fixed {
            segment.drift = location.drift;
        } else {
            location.segment_id.segment = u8::MAX;
            partition.remove(slot, number, &mut self.records, self.factory);
            partition.add(slot, &mut self.records, self.factory);
            partition.writes -= 1;
        }
        // Play has begun, and a game that only asks queries has no update to tidy its level.
        if std::mem::take(&mut self.has_inserted) {
            for partition in &mut self.partitions {
                partition.settle(&mut self.records, self.factory);
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.records.bytes()
            + bytes(&self.partitions)
            + self.partitions.iter().map(Partition::bytes).sum::<usize>()
    }
}
