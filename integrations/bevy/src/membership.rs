//! How an entity with the component `C` joins a layer and leaves it.

use bevy::ecs::component::Mutable;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

/// Those whom a layer must look at. Every child is among them, since an ancestor may have moved.
pub(crate) type MayHaveChanged<C> =
    Or<(Changed<C>, Changed<Transform>, Changed<GlobalTransform>, With<ChildOf>)>;

/// Calls `forget` when an entity is despawned, is disabled or loses `C`. It uses observers and not
/// a system, so that no query can find the entity afterwards.
pub(crate) fn on_leaving<C: Component, Layer: Resource<Mutability = Mutable>>(
    app: &mut App,
    forget: fn(&mut Layer, Entity),
) {
    app.add_observer(move |removal: On<Remove, C>, mut layer: ResMut<Layer>| {
        forget(&mut layer, removal.entity);
    });
    app.add_observer(
        move |disabling: On<Add, Disabled>,
              members: Query<&C, Allow<Disabled>>,
              mut layer: ResMut<Layer>| {
            if members.contains(disabling.entity) {
                forget(&mut layer, disabling.entity);
            }
        },
    );
}
