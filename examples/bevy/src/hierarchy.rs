//! Where an entity is in the world now. Bevy propagates transforms only once a frame, so a
//! `GlobalTransform` is out of date in a fixed step, and at the origin for a new entity.

use std::iter::successors;

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sectorgrid::{Error, ErrorKind};

type Node<'a> = (Ref<'a, Transform>, Option<Ref<'a, ChildOf>>);

/// Unlike Bevy's `TransformHelper`, it sees disabled ancestors, and multiplies from the root down.
/// Propagation does so too, and the same rounding keeps results independent of the frame rate.
#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    nodes: Query<'w, 's, Node<'static>, Allow<Disabled>>,
}

impl Hierarchy<'_, '_> {
    /// It prefers a `GlobalTransform` that is up to date, since a game may write one itself.
    pub fn position(&self, entity: Entity, global: &Ref<GlobalTransform>) -> Vec2 {
        let is_stale = self.self_and_ancestors(entity).any(|(transform, child_of)| {
            global.last_changed() == global.added()
                || !global.is_changed_after(transform.last_changed())
                || child_of.is_some_and(|link| !global.is_changed_after(link.last_changed()))
        });
        if is_stale { self.computed_position(entity) } else { global.translation().xy() }
    }

    /// From the `Transform`s alone.
    pub fn computed_position(&self, entity: Entity) -> Vec2 {
        self.global_transform(entity).unwrap_or_default().translation().xy()
    }

    /// The x and y that an entity's translation needs to put it at a position, given its z.
    pub fn to_local(&self, entity: Entity, position: Vec2) -> Result<Vec2, Error> {
        let Ok((transform, Some(child_of))) = self.nodes.get(entity) else { return Ok(position) };
        let Some(parent) = self.global_transform(child_of.parent()) else { return Ok(position) };
        let origin = parent.transform_point(Vec3::Z * transform.translation.z).xy();
        let axes = Mat2::from_cols(parent.affine().x_axis.xy(), parent.affine().y_axis.xy());
        let local = axes.inverse() * (position - origin);
        if local.is_finite() {
            Ok(local)
        } else {
            let complaint = "has a NaN or a scale of 0: it must be invertible in x and y";
            Err(Error::new(ErrorKind::Coordinate, "the parent's transform", complaint))
        }
    }

    pub fn depth(&self, entity: Entity) -> usize {
        self.self_and_ancestors(entity).count()
    }

    fn global_transform(&self, entity: Entity) -> Option<GlobalTransform> {
        let (transform, child_of) = self.nodes.get(entity).ok()?;
        Some(match child_of.and_then(|link| self.global_transform(link.parent())) {
            Some(parent) => parent.mul_transform(*transform),
            None => GlobalTransform::from(*transform),
        })
    }

    fn self_and_ancestors(&self, entity: Entity) -> impl Iterator<Item = Node<'_>> {
        successors(self.nodes.get(entity).ok(), |(_, child_of)| {
            self.nodes.get(child_of.as_ref()?.parent()).ok()
        })
    }
}

/// A removal leaves no change tick, yet one that loses its parent has moved, and one that is
/// enabled must rejoin its layers.
pub(crate) fn mark_changed(
    removal: On<Remove, (ChildOf, Disabled)>,
    mut transforms: Query<&mut Transform, Allow<Disabled>>,
) {
    if let Ok(mut transform) = transforms.get_mut(removal.entity) {
        transform.set_changed();
    }
}
