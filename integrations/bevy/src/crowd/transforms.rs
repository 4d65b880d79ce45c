//! Copies the agents' positions and facings to their transforms.

use bevy::prelude::*;
use sectorgrid::{Error, ErrorKind};

use super::agent::FacesForward;
use super::resource::{Crowd, Pose};
use crate::hierarchy::Hierarchy;
use crate::refusal::Reporter;

type Written<'a> = (&'a mut Transform, Has<FacesForward>);

pub(super) fn write(
    mut crowd: ResMut<Crowd>,
    mut transforms: ParamSet<(Hierarchy, Query<Written>)>,
    mut by_depth: Local<Vec<(usize, Entity, Pose)>>,
    mut reporter: Reporter,
) {
    if !crowd.is_changed() {
        return;
    }
    let hierarchy = transforms.p0();
    let (plane, depth) = (*hierarchy.plane, |entity| hierarchy.self_and_ancestors(entity).count());
    by_depth
        .extend(crowd.iter().map(|(_, agent, &entity)| (depth(entity), entity, Pose::of(agent))));
    // An ancestor may be an agent too, and then it must be in place first.
    by_depth.sort_by_key(|&(depth, ..)| depth);

    for (_, entity, pose) in by_depth.drain(..) {
        let local = to_local(&transforms.p0(), entity, pose);
        if let Ok(Pose { position, facing }) = local
            && let Ok((mut transform, faces_forward)) = transforms.p1().get_mut(entity)
        {
            let translation = plane.lift(position, plane.height_of(transform.translation));
            let turned = || plane.turn(plane.project(plane.forward()), facing);
            let rotation = if faces_forward { turned() } else { transform.rotation };
            // An agent at rest must not trigger the game's `Changed<Transform>`.
            transform.set_if_neq(Transform { translation, rotation, ..*transform });
            crowd.members.entry(entity).and_modify(|member| member.translation = position);
        }
        reporter.report_if_new(entity, local.map(drop));
    }
}

/// What an entity's transform needs to give it a pose in the world, at the height that it has.
fn to_local(hierarchy: &Hierarchy, entity: Entity, pose: Pose) -> Result<Pose, Error> {
    let (plane, own) = (*hierarchy.plane, hierarchy.self_and_ancestors(entity).next());
    let Some((parent, (own, ..))) = hierarchy.parent_transform(entity).zip(own) else {
        return Ok(pose);
    };
    let above = plane.lift(Vec2::ZERO, plane.height_of(own.translation));
    let origin = plane.project(parent.transform_point(above));
    let [x, y] = Vec2::AXES
        .map(|axis| plane.project(parent.affine().transform_vector3(plane.lift(axis, 0.0))));
    let inverse = Mat2::from_cols(x, y).try_inverse();
    let local = inverse.map(|inverse| Pose {
        position: inverse * (pose.position - origin),
        facing: (inverse * pose.facing).normalize_or(pose.facing),
    });
    local.filter(|local| local.position.is_finite()).ok_or_else(|| {
        let complaint = "has a NaN or a scale of 0: it must be invertible along the ground";
        Error::new(ErrorKind::Coordinate, "the parent's transform", complaint)
    })
}
