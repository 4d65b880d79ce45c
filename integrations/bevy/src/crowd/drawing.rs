//! Drawing each agent between where it was before the last step and where it is.
//!
//! Only `GlobalTransform`s are written, so no `Transform` and no layer depends on the frame rate.

use bevy::prelude::*;

use super::agent::FacesForward;
use super::resource::{Crowd, Pose};
use crate::hierarchy::Hierarchy;

type Family<'a> = (&'a Transform, Option<&'a Children>);

pub(super) fn interpolate(
    mut crowd: ResMut<Crowd>,
    time: Res<Time<Fixed>>,
    hierarchy: Hierarchy,
    (family, turning): (Query<Family>, Query<(), With<FacesForward>>),
    mut globals: Query<&mut GlobalTransform>,
    mut stack: Local<Vec<(Entity, GlobalTransform)>>,
) {
    let Crowd { crowd, members, .. } = crowd.bypass_change_detection();
    let (plane, lag) = (*hierarchy.plane, 1.0 - time.overstep_fraction());
    let drawn = |entity: Entity, previous: Option<Pose>, now: Pose| {
        let (before, mut affine) =
            (previous.unwrap_or(now), hierarchy.global_transform(entity)?.affine());
        affine.translation += Vec3A::from(plane.lift((before.position - now.position) * lag, 0.0));
        if before.facing != now.facing && turning.contains(entity) {
            let back = Quat::IDENTITY.slerp(plane.turn(now.facing, before.facing), lag);
            affine.matrix3 = Mat3A::from_quat(back) * affine.matrix3;
        }
        Some(GlobalTransform::from(affine))
    };
    let pose = |id| crowd.agent(id).map(Pose::of);
    for (&entity, member) in &mut *members {
        let is_behind = member.previous.is_some_and(|before| Some(before) != pose(member.id));
        if std::mem::replace(&mut member.is_drawn_behind, is_behind) || is_behind {
            stack.push((entity, default()));
        }
    }
    while let Some((entity, carried)) = stack.pop() {
        // An agent is not carried by its parent.
        let own = members
            .get(&entity)
            .and_then(|member| drawn(entity, member.previous, pose(member.id)?));
        let global = own.unwrap_or(carried);
        if let Ok(mut old) = globals.get_mut(entity) {
            old.set_if_neq(global);
        }
        let children = family.get(entity).ok().and_then(|(_, children)| children);
        for &child in children.into_iter().flatten() {
            stack.extend(family.get(child).map(|(own, _)| (child, global.mul_transform(*own))));
        }
    }
}
