//! Where an entity is in the world now. Bevy propagates transforms only once a frame, so a
//! `GlobalTransform` is out of date in a fixed step, and at the origin for a new entity.

use std::iter::successors;

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::plane::GroundPlane;

/// Its `GlobalTransform` says where it is drawn, which is not where it is.
#[derive(Component, Default)]
pub struct Interpolated;

/// The flag is whether it is interpolated.
type Node<'a, Flag = bool> = (Ref<'a, Transform>, Option<Ref<'a, ChildOf>>, Flag);

/// Unlike Bevy's `TransformHelper`, it sees disabled ancestors, and multiplies from the root down.
/// Propagation does so too, and the same rounding keeps results independent of the frame rate.
#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    nodes: Query<'w, 's, Node<'static, Has<Interpolated>>, Allow<Disabled>>,
    pub plane: Res<'w, GroundPlane>,
}

impl Hierarchy<'_, '_> {
    /// It prefers a `GlobalTransform` that is up to date, since a game may write one itself.
    pub fn position(&self, entity: Entity, global: &Ref<GlobalTransform>) -> Vec2 {
        let is_stale =
            self.self_and_ancestors(entity).any(|(transform, child_of, is_interpolated)| {
                is_interpolated
                    || global.last_changed() == global.added()
                    || !global.is_changed_after(transform.last_changed())
                    || child_of.is_some_and(|link| !global.is_changed_after(link.last_changed()))
            });
        if is_stale {
            self.computed_position(entity)
        } else {
            self.plane.project(global.translation())
        }
    }

    /// From the `Transform`s alone.
    pub fn computed_position(&self, entity: Entity) -> Vec2 {
        self.plane.project(self.global_transform(entity).unwrap_or_default().translation())
    }

    /// Likewise.
    pub fn global_transform(&self, entity: Entity) -> Option<GlobalTransform> {
        let (transform, ..) = self.nodes.get(entity).ok()?;
        let parent = self.parent_transform(entity);
        Some(parent.map_or((*transform).into(), |parent| parent.mul_transform(*transform)))
    }

    pub fn parent_transform(&self, entity: Entity) -> Option<GlobalTransform> {
        self.global_transform(self.nodes.get(entity).ok()?.1?.parent())
    }

    pub fn self_and_ancestors(&self, entity: Entity) -> impl Iterator<Item = Node<'_>> {
        successors(self.nodes.get(entity).ok(), |(_, child_of, _)| {
            self.nodes.get(child_of.as_ref()?.parent()).ok()
        })
    }
}

/// A removal leaves no change tick, yet one that loses its parent has moved, and one that is
/// enabled must rejoin its layers.
pub(crate) fn mark_changed<B: Bundle>(
    removal: On<Remove, B>,
    mut transforms: Query<&mut Transform, Allow<Disabled>>,
) {
    if let Ok(mut transform) = transforms.get_mut(removal.entity) {
        transform.set_changed();
    }
}
