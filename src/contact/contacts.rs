//! Contacts that persist from tick to tick, with their events and impulses.

use super::narrow::Contact2;
use crate::error::{Error, ErrorKind, FirstError};
use crate::geometry::{DisplayVector, ValidRange, check_point, is_unit};
use crate::support::float::greater;
use crate::support::memory::{bytes, reusing_clone};
use crate::support::pair_tracker::PairTracker;
use crate::support::save::save_fields;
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

save_fields!(Id [Id] Touch<Id> as "Saved" {
    "pair" => pair,
    "contact" => contact,
    "impulse" => impulse as Exact<f32>,
});

#[derive(Clone, Copy)]
pub(crate) struct PersistentContact<Id> {
    /// Its depth is negative in a speculative contact, whose bodies are only about to touch.
    pub touch: Touch<Id>,
    /// The normal and tangent impulses that the solver starts from. They are kept as accelerations,
    /// so that the time step may change.
    pub warm_start: [f32; 2],
    pub is_touching: bool,
    // The rest is found anew in each step of a `Physics`, and is not saved.
    pub approach: Approach,
    /// The inner radius that its tolerances are shares of.
    pub size: f32,
    /// The part of its depth that the solver does not see.
    pub excess_depth: f32,
}

/// How the bodies of a contact come together.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Approach {
    /// They rest on each other, or nearly.
    Slow,
    /// They are together, or about to be, and closing fast.
    Impact,
    /// They are apart, and will meet unless something turns them aside first.
    Predicted,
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
    /// Sorted by pair.
    pub(super) persistent: Vec<PersistentContact<Id>>,
    pub(super) next: Vec<PersistentContact<Id>>,
    pub(super) events: PairTracker<(Id, Id)>,
    touching: Vec<(Id, Id)>,
}

reusing_clone!([Id: Clone] Contacts<Id> { persistent, events } scratch { next, touching });

impl<Id: Copy + Ord> Contacts<Id> {
    /// No contacts.
    pub fn new() -> Self {
        Self {
            persistent: Vec::new(),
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
            self.next.push(PersistentContact::new(touch));
        }
        // The key has every bit of a contact, so the order of the input changes nothing.
        self.next.sort_unstable_by_key(
            |PersistentContact { touch: Touch { pair, contact, .. }, .. }| {
                let Contact2 { point, normal, depth } = contact;
                (
                    *pair,
                    !depth.abs().to_bits(),
                    [point, normal].map(|vector| vector.map(f32::to_bits)),
                )
            },
        );
        self.next.dedup_by_key(|persistent| persistent.touch.pair);
        let mut old = &self.persistent[..];
        for new in &mut self.next {
            if let Some(old) = skip_to(&mut old, |pair| pair.cmp(&new.touch.pair)) {
                (new.warm_start, new.touch.impulse) = (old.warm_start, old.touch.impulse);
            }
        }
        std::mem::swap(&mut self.persistent, &mut self.next);
        self.update_events();
        error.or(())
    }

    pub(super) fn update_events(&mut self) {
        self.touching.clear();
        let touching = self.persistent.iter().filter(|persistent| persistent.is_touching);
        self.touching.extend(touching.map(|persistent| persistent.touch.pair));
        self.events.replace(&self.touching);
    }

    pub(super) fn bytes(&self) -> usize {
        bytes(&self.persistent) + bytes(&self.next) + self.events.bytes() + bytes(&self.touching)
    }

    /// Those that touch, sorted by pair.
    pub fn iter(&self) -> impl Iterator<Item = Touch<Id>> + Clone {
        self.persistent.iter().filter_map(PersistentContact::touch)
    }

    /// The touch between two bodies, given either way round.
    pub fn get(&self, a: Id, b: Id) -> Option<Touch<Id>> {
        let at = self
            .persistent
            .binary_search_by_key(&(a.min(b), a.max(b)), |persistent| persistent.touch.pair);
        self.persistent[at.ok()?].touch()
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

impl<Id: Copy> PersistentContact<Id> {
    #[inline(always)]
    pub fn new(touch: Touch<Id>) -> Self {
        let (warm_start, approach) = ([0.0; 2], Approach::Slow);
        Self { touch, warm_start, is_touching: true, approach, size: 0.0, excess_depth: 0.0 }
    }

    fn touch(&self) -> Option<Touch<Id>> {
        let mut touch = self.touch;
        touch.contact.depth = greater(touch.contact.depth, 0.0);
        self.is_touching.then_some(touch)
    }
}

/// Finds a pair in a sorted list, and drops those before it. `order` compares another with it.
#[inline(always)]
pub(super) fn skip_to<'a, Id>(
    list: &mut &'a [PersistentContact<Id>],
    order: impl Fn(&(Id, Id)) -> std::cmp::Ordering,
) -> Option<&'a PersistentContact<Id>> {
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
    // A shape reaches as far as its position plus its radius, which is twice the limit.
    check_point("contact", "point", point.map(|part| if part.abs() <= 2e18 { 0.0 } else { part }))?;
    if is_one_body {
        let detail = format_args!("has the same body on both sides: it needs two");
        return Err(Error::new(ErrorKind::Setting, "contact", detail));
    }
    ValidRange::new(ErrorKind::Extent, 0.0, 4e18, "finite and 0 or more").check(
        "contact",
        "has depth",
        depth,
    )?;
    if !is_unit(normal) {
        let detail = format_args!("has normal {}: it must be a unit vector", DisplayVector(normal));
        return Err(Error::new(ErrorKind::Direction, "contact", detail));
    }
    Ok(())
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
