//! From the broad phase's pairs to this step's contacts.

use super::shape_pair::ShapePair;
use super::simulation::{MARGIN, Simulation};
use crate::broadphase::ProxyId;
use crate::contact::contacts::{Approach, PersistentContact, Touch, skip_to};
use crate::contact::narrow::{Contact2, Manifold};
use crate::contact::solver::{BodyState, ContactPlane, Timing};
use crate::support::arena::slot;
use crate::support::bits::pack;
use crate::support::float::greater;
use glam::{DVec2, Vec2, vec2};

/// The cosine and sine of the golden angle, by which no two directions come near each other.
const GOLDEN_TURN: Vec2 = vec2(-0.737_368_9, 0.675_490_3);

/// What the narrow phase makes of a pair.
enum Finding {
    Nothing,
    Contact(Manifold<2>, Approach),
    /// The body is deep in the wall, among buried faces.
    NoWayOut(Manifold<2>),
}

impl Simulation {
    /// A pair that had a contact in the last step keeps its warm start.
    pub(super) fn find_contacts(&mut self, timing: &Timing) {
        let mut next = std::mem::take(&mut self.contacts.next);
        let mut old = &self.contacts.persistent[..];
        next.clear();
        self.near_wall.clear();
        self.embedded.clear();
        std::mem::swap(&mut self.spawned, &mut self.was_spawned);
        self.spawned.clear();
        self.trapped.clear();
        self.overlapping.clear();
        let mut spread = (usize::MAX, Vec2::X);
        for &ids in self.pairs.tracker.current() {
            let key = |(a, b): (ProxyId, ProxyId)| pack(slot(a), slot(b));
            let old = skip_to(&mut old, |&other| key(other).cmp(&key(ids)))
                .filter(|old| old.touch.pair == ids);
            let pair = ShapePair::new(self, slot(ids.0) as usize, slot(ids.1) as usize);
            let now = pair.manifold(DVec2::ZERO);
            let finding = self.examine(&pair, now, old, timing.step);

            let ShapePair { slots: [first, second], has_wall, offset, size, .. } = pair;
            let (slop, is_embedded) =
                (pair.slop(), has_wall && now.separation <= -pair.wall_slop());
            let is_spawned_inside = is_embedded
                && pair.is_inside(now.separation)
                && (self.was_spawned.contains(first) || self.was_spawned.contains(second));
            if has_wall {
                self.near_wall.insert(second);
                if is_embedded {
                    self.embedded.insert(second);
                }
                if is_spawned_inside {
                    self.spawned.insert(second);
                }
            }
            let is_trapped = matches!(finding, Finding::NoWayOut(_));
            let (manifold, approach) = match finding {
                Finding::Nothing => continue,
                Finding::Contact(manifold, approach) => (manifold, approach),
                Finding::NoWayOut(manifold) => {
                    self.trapped.push((second as u32, next.len() as u32));
                    (manifold, Approach::Slow)
                }
            };
            let mut normal = DVec2::from(manifold.normal).as_vec2();
            if offset == DVec2::ZERO && !has_wall && self.are_concentric(first, second) {
                // Many bodies on one spot would all part along one line.
                let turned = spread.1.rotate(GOLDEN_TURN).normalize();
                normal = if spread.0 == first { turned } else { normal };
                spread = (first, normal);
            }
            let origin = self.movers[first].exact_position();
            let contact = Contact2 {
                point: (origin + DVec2::from(manifold.point)).as_vec2().into(),
                normal: facing(ids, first, normal).into(),
                depth: -manifold.separation as f32,
            };
            let reach = if old.is_some_and(|old| old.is_touching) { slop } else { 0.0 };
            let mut contact = PersistentContact {
                warm_start: old.map_or([0.0; 2], |old| old.warm_start),
                is_touching: manifold.separation <= reach,
                approach,
                size: size as f32,
                ..PersistentContact::new(Touch { pair: ids, contact, impulse: 0.0 })
            };
            if contact.split_overlap(timing) || is_trapped {
                self.overlapping.push(next.len() as u32);
            }
            next.push(contact);
        }
        self.contacts.next = std::mem::replace(&mut self.contacts.persistent, next);
    }

    fn are_concentric(&self, a: usize, b: usize) -> bool {
        self.shapes[a].aabb.centre() == self.shapes[b].aabb.centre()
    }

    #[inline(always)]
    fn examine(
        &self,
        pair: &ShapePair,
        now: Manifold<2>,
        old: Option<&PersistentContact<ProxyId>>,
        time_step: f32,
    ) -> Finding {
        let [first, second] = pair.slots.map(|slot| self.solver.states[slot]);
        let motion = second.displacement.as_dvec2() - first.displacement.as_dvec2();
        let velocity = second.velocity.as_dvec2() - first.velocity.as_dvec2();
        let (slop, margin) = (pair.slop(), f64::from(MARGIN) * pair.size);
        let loaded = old.filter(|old| old.warm_start[0] > 0.0);

        // The plane between them now serves for the whole step, unless they are apart and fast.
        let is_slow = motion.length_squared() <= 4.0 * margin * margin;
        let reach = if !is_slow {
            slop
        } else if pair.has_wall {
            margin
        } else {
            2.0 * margin
        };
        let may_be_graze = now.face_width < slop && now.separation > -slop && loaded.is_none();
        if now.separation > reach || may_be_graze {
            return self.predict(pair, now, motion, velocity);
        }
        // A face that bore a load in the last step was exposed then.
        let is_same_face = |old: &PersistentContact<ProxyId>| {
            let normal = facing(old.touch.pair, pair.slots[0], old.touch.contact.normal.into());
            now.separation > -slop && normal == DVec2::from(now.normal).as_vec2()
        };
        let mut manifold = now;
        if pair.has_wall && !loaded.is_some_and(is_same_face) {
            manifold = match self.exposed_contact(pair, now, DVec2::ZERO) {
                Some(exposed) if exposed.normal == now.normal || now.separation <= 0.0 => exposed,
                None if now.separation <= -pair.wall_slop() => return Finding::NoWayOut(now),
                _ => return self.predict(pair, now, motion, velocity),
            };
        }
        let closed = -velocity.dot(manifold.normal.into()) * f64::from(time_step);
        let is_impact = closed - greater(manifold.separation, 0.0) > 0.25 * slop;
        Finding::Contact(manifold, if is_impact { Approach::Impact } else { Approach::Slow })
    }

    /// The speculative contact that a pair's motion will bring about, if any. It comes from the
    /// time of impact, since the plane between their nearest points now would also stop bodies that
    /// pass each other.
    #[inline(always)]
    fn predict(
        &self,
        pair: &ShapePair,
        now: Manifold<2>,
        motion: DVec2,
        velocity: DVec2,
    ) -> Finding {
        if now.separation + motion.dot(now.normal.into()) > 0.0 {
            return Finding::Nothing;
        }
        match self.first_touch(pair, motion, velocity) {
            Some(then) if then.separation > 0.0 => Finding::Contact(then, Approach::Predicted),
            Some(then) => Finding::Contact(then, Approach::Impact),
            None => Finding::Nothing,
        }
    }

    /// With the separation as it is now, along the normal that they will meet on.
    fn first_touch(
        &self,
        pair: &ShapePair,
        mut motion: DVec2,
        velocity: DVec2,
    ) -> Option<Manifold<2>> {
        let (mut time, mut then) = pair.time_of_impact(DVec2::ZERO, motion, 0.0)?;
        if then.face_width < pair.slop() {
            // A corner counts only if the body is heading well into it. That is decided without
            // gravity, which a floor may be about to cancel.
            motion = velocity.try_normalize()? * (motion.length() + 8.0 * pair.slop());
            (time, then) = pair.time_of_impact(DVec2::ZERO, motion, pair.slop())?;
        }
        let exposed = self.exposed_contact(pair, then, motion * time)?;
        let separation = exposed.separation - time * motion.dot(exposed.normal.into());
        // If the body is level with the face that a ghost snaps to, the wall before it holds it.
        (exposed.normal == then.normal || separation > 0.0)
            .then_some(Manifold { separation, ..exposed })
    }

    /// Whether a predicted contact comes about in a substep, now that the solver may have turned
    /// its bodies aside. `relative` is the state of its second body against its first.
    pub(super) fn confirm(
        &self,
        contact: usize,
        relative: BodyState,
        substep: f32,
    ) -> Option<ContactPlane> {
        let ids = self.contacts.persistent[contact].touch.pair;
        let pair = ShapePair::new(self, slot(ids.0) as usize, slot(ids.1) as usize);
        let [moved, motion] = [relative.displacement, relative.velocity * substep]
            .map(|vector| facing(ids, pair.slots[0], vector).as_dvec2());
        let (time, then) = pair.time_of_impact(moved, motion, 0.0)?;
        let moved = moved + motion * time;
        let Manifold { separation, normal, .. } = self.exposed_contact(&pair, then, moved)?;
        Some(ContactPlane {
            normal: facing(ids, pair.slots[0], DVec2::from(normal).as_vec2()),
            separation: (separation - moved.dot(normal.into())) as f32,
        })
    }

    /// Turns the contacts of each trapped body towards its nearest way out, if it has one.
    pub(super) fn find_exits(&mut self, timing: &Timing) {
        self.trapped.sort_unstable();
        for trapped in self.trapped.chunk_by(|a, b| a.0 == b.0) {
            let body = trapped[0].0 as usize;
            let Some((direction, distance)) = self.nearest_exit(body) else { continue };
            for &(_, index) in trapped {
                let persistent = &mut self.contacts.persistent[index as usize];
                let Touch { pair, contact, .. } = &mut persistent.touch;
                contact.normal = facing(*pair, body, Vec2::ZERO - direction.as_vec2()).into();
                contact.depth = distance as f32;
                persistent.split_overlap(timing);
            }
        }
    }
}

/// Turns a vector that points away from the body in slot `from` into one that points from the first
/// id to the second, or back again.
#[inline(always)]
fn facing((first, _): (ProxyId, ProxyId), from: usize, vector: Vec2) -> Vec2 {
    if slot(first) as usize == from { vector } else { Vec2::ZERO - vector }
}
