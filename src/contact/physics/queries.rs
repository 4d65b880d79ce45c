//! The public face of the world: asking who is where.

use super::physics_world::Physics;
use super::simulation::Simulation;
use crate::broadphase::ProxyId;
use crate::contact::narrow::{Collider, ColliderShape, Contact2};
use crate::geometry::{Groups, Hit, Ray2};

/// Queries test the bodies' true shapes, where they are now. They match a body that is in any of
/// `groups`, whatever it collides with.
impl<T> Physics<T> {
    /// The bodies that touch a disc, a box or a polygon, in the order of ids.
    #[inline]
    pub fn touching(
        &self,
        shape: impl Into<Collider>,
        groups: Groups,
    ) -> impl Iterator<Item = ProxyId> {
        let (shape, simulation) = (shape.into(), &self.simulation);
        let near = simulation.proxies.touching(shape.aabb().into(), groups, |_| {});
        near.filter(move |&slot| simulation.touches(slot, &shape)).map(|slot| self.id(slot))
    }

    /// The first body that a ray meets, with its [`cast`](crate::Ray::cast) distance. The lower id
    /// wins a tie.
    pub fn first_hit(&self, ray: Ray2, groups: Groups) -> Option<Hit<ProxyId>> {
        self.first_hit_where(ray, groups, |_| true)
    }

    /// [`first_hit`](Self::first_hit), among the bodies that `accept` is true for: all but the
    /// shooter, say.
    pub fn first_hit_where(
        &self,
        ray: Ray2,
        groups: Groups,
        mut accept: impl FnMut(ProxyId) -> bool,
    ) -> Option<Hit<ProxyId>> {
        let cast =
            &mut |slot, _| self.simulation.cast(slot, &ray).filter(|_| accept(self.id(slot)));
        let Hit { id, distance } = self.simulation.proxies.first_hit(&ray, groups, cast)?;
        Some(Hit { id: self.id(id), distance })
    }

    fn id(&self, slot: u32) -> ProxyId {
        self.payloads.by_slot()[slot as usize]
    }
}

impl Simulation {
    /// A body's shape, where it is now.
    pub(super) fn collider(&self, slot: u32) -> Collider {
        self.shapes[slot as usize].shape.collider().moved_by(self.movers[slot as usize].position)
    }

    fn touches(&self, slot: u32, shape: &Collider) -> bool {
        let own = self.collider(slot);
        match (own.shape(), shape.shape()) {
            (ColliderShape::Simple(own), ColliderShape::Simple(other)) => own.touches(other),
            _ => Contact2::between(own, *shape).is_some(),
        }
    }

    fn cast(&self, slot: u32, ray: &Ray2) -> Option<f32> {
        match self.collider(slot).shape() {
            ColliderShape::Simple(shape) => ray.cast(shape),
            ColliderShape::Polygon(polygon) => ray.prepare()?.cast_polygon(polygon),
        }
    }
}
