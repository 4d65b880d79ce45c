//! Stage 3: contacts that last from tick to tick, with their events and impulses.

use super::Contact2;
use crate::error::FirstError;
use crate::geometry::limits::{self, Number, Tuple};
use crate::support::bytes::bytes;
use crate::support::pair_tracker::PairTracker;
use crate::support::reuse::reusing_clone;
use crate::support::save::save_fields;
use crate::{Error, ErrorKind};
use std::fmt;

/// Two bodies that touch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch<Id> {
    /// The lower id first.
    pub pair: (Id, Id),
    /// As it was found, with the normal from the first to the second.
    pub contact: Contact2,
    /// How hard the solver last pushed them apart: for damage, or a sound.
    pub impulse: f32,
}

save_fields!([Id] Touch<Id> { pair: (Id, Id), contact: Contact2, impulse: Exact<f32> });

#[derive(Clone, Copy)]
pub(super) struct Lasting<Id> {
    /// Its depth is negative if they are only about to touch.
    pub touch: Touch<Id>,
    /// What the solver starts from, along the normal and across it. They are accelerations, so the
    /// time step may change.
    pub loads: [f32; 2],
    pub is_touching: bool,
}

/// The contacts between bodies that are named by `Id`, kept from one update to the next.
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let contact = Contact2::between(Disc::new([0.0, 0.0], 1.0), Disc::new([1.5, 0.0], 1.0));
/// let mut contacts = Contacts::new();
/// contacts.update([(3, 7, contact.unwrap())])?;
/// assert_eq!(contacts.began(), [(3, 7)]);
/// contacts.update([])?;
/// assert_eq!(contacts.ended(), [(3, 7)]);
/// # Ok::<(), sectorgrid::Error>(())
/// ```
pub struct Contacts<Id> {
    /// By pair.
    pub(super) lasting: Vec<Lasting<Id>>,
    pub(super) next: Vec<Lasting<Id>>,
    pub(super) events: PairTracker<(Id, Id)>,
    touching: Vec<(Id, Id)>,
}

reusing_clone!([Id: Clone] Contacts<Id> { lasting, events } scratch { next, touching });

impl<Id: Copy + Ord> Contacts<Id> {
    /// No contacts.
    pub fn new() -> Self {
        Self {
            lasting: Vec::new(),
            next: Vec::new(),
            events: PairTracker::new(),
            touching: Vec::new(),
        }
    }

    /// Takes every contact that there is now, in any order and either way round. Of several for one
    /// pair, the deepest counts. A pair that was there before keeps its impulse.
    ///
    /// # Errors
    /// Names the first contact with a NaN, a negative depth, a normal that is not a unit vector, or
    /// the same body twice. All the good ones are taken even so.
    pub fn update(
        &mut self,
        contacts: impl IntoIterator<Item = (Id, Id, Contact2)>,
    ) -> Result<(), Error> {
        let mut error = FirstError::default();
        self.next.clear();
        for (index, (a, b, mut contact)) in contacts.into_iter().enumerate() {
            if let Err(bad) = check_contact(a == b, &contact) {
                error.note(index, || Err(bad));
                continue;
            }
            contact.normal = contact.normal.map(|part| if a < b { part } else { 0.0 - part });
            let touch = Touch { pair: (a.min(b), a.max(b)), contact, impulse: 0.0 };
            self.next.push(Lasting { touch, loads: [0.0; 2], is_touching: true });
        }
        // By every bit, so that the order of the input changes nothing.
        self.next.sort_unstable_by_key(|Lasting { touch: Touch { pair, contact, .. }, .. }| {
            let Contact2 { point, normal, depth } = contact;
            (*pair, !depth.abs().to_bits(), [point, normal].map(|vector| vector.map(f32::to_bits)))
        });
        self.next.dedup_by_key(|lasting| lasting.touch.pair);
        let mut old = &self.lasting[..];
        for new in &mut self.next {
            if let Some(old) = seek(&mut old, |pair| pair.cmp(&new.touch.pair)) {
                (new.loads, new.touch.impulse) = (old.loads, old.touch.impulse);
            }
        }
        std::mem::swap(&mut self.lasting, &mut self.next);
        self.publish();
        error.or(())
    }

    pub(super) fn publish(&mut self) {
        self.touching.clear();
        let touching = self.lasting.iter().filter(|lasting| lasting.is_touching);
        self.touching.extend(touching.map(|lasting| lasting.touch.pair));
        self.events.replace(&self.touching);
    }

    pub(super) fn bytes(&self) -> usize {
        bytes(&self.lasting) + bytes(&self.next) + self.events.bytes() + bytes(&self.touching)
    }

    /// Those that touch, sorted by pair.
    pub fn iter(&self) -> impl Iterator<Item = Touch<Id>> + Clone {
        self.lasting.iter().filter_map(Lasting::shown)
    }

    /// The touch between two bodies, given either way round.
    pub fn get(&self, a: Id, b: Id) -> Option<Touch<Id>> {
        let place =
            self.lasting.binary_search_by_key(&(a.min(b), a.max(b)), |lasting| lasting.touch.pair);
        self.lasting[place.ok()?].shown()
    }

    /// The pairs that touch. This list and the next two are sorted, with the lower id first.
    pub fn current(&self) -> &[(Id, Id)] {
        self.events.current()
    }

    /// The pairs that touch, and did not at the update before.
    pub fn began(&self) -> &[(Id, Id)] {
        &self.events.began
    }

    /// The pairs that touched at the update before, and do not now. Their ids may be stale.
    pub fn ended(&self) -> &[(Id, Id)] {
        &self.events.ended
    }
}

impl<Id: Copy> Lasting<Id> {
    fn shown(&self) -> Option<Touch<Id>> {
        let mut touch = self.touch;
        touch.contact.depth = crate::support::order::greater(touch.contact.depth, 0.0);
        self.is_touching.then_some(touch)
    }
}

/// Finds a pair in a sorted list, and drops those before it. `order` compares another with it.
#[inline(always)]
pub(super) fn seek<'a, Id>(
    list: &mut &'a [Lasting<Id>],
    order: impl Fn(&(Id, Id)) -> std::cmp::Ordering,
) -> Option<&'a Lasting<Id>> {
    while let [first, rest @ ..] = *list {
        let order = order(&first.touch.pair);
        if order.is_gt() {
            break;
        }
        *list = rest;
        if order.is_eq() {
            return Some(first);
        }
    }
    None
}

pub(super) fn check_contact(
    is_one_body: bool,
    &Contact2 { point, normal, depth }: &Contact2,
) -> Result<(), Error> {
    let refuse = |kind, complaint: fmt::Arguments| Err(Error::new(kind, "contact", complaint));
    // A shape may reach twice as far as its numbers do.
    limits::check_point(
        "contact",
        "point",
        point.map(|part| if part.abs() <= 2e18 { 0.0 } else { part }),
    )?;
    if is_one_body {
        refuse(ErrorKind::Setting, format_args!("has the same body on both sides: it needs two"))
    } else if !(0.0..=4e18).contains(&depth) {
        refuse(
            ErrorKind::Extent,
            format_args!("has depth {}: it must be finite and 0 or more", Number(depth)),
        )
    } else if !(0.999..=1.001).contains(&(normal[0] * normal[0] + normal[1] * normal[1])) {
        refuse(
            ErrorKind::Direction,
            format_args!("has normal {}: it must be a unit vector", Tuple(normal)),
        )
    } else {
        Ok(())
    }
}

impl<Id: Copy + Ord> Default for Contacts<Id> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Id: Copy + Ord + fmt::Debug> fmt::Debug for Contacts<Id> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
