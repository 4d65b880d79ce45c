//! Copies the agents' positions to their transforms.

use bevy::prelude::*;

use super::agents::Agents;
use crate::hierarchy::Hierarchy;
use crate::refusal::Reporter;

pub(super) fn write(
    mut agents: ResMut<Agents>,
    mut transforms: ParamSet<(Hierarchy, Query<&mut Transform>)>,
    mut by_depth: Local<Vec<(usize, Entity, Vec2)>>,
    mut reporter: Reporter,
) {
    if !agents.is_changed() {
        return;
    }
    let hierarchy = transforms.p0();
    by_depth.extend(
        agents
            .positions()
            .map(|(id, position)| (hierarchy.depth(agents[id]), agents[id], position.into())),
    );
    // An ancestor may be an agent too, and then it must be in place first.
    by_depth.sort_by_key(|&(depth, ..)| depth);

    for (_, entity, position) in by_depth.drain(..) {
        let local = transforms.p0().to_local(entity, position);
        // An agent at rest must not trigger the game's `Changed<Transform>`.
        if let Ok(local) = local
            && let Ok(mut transform) = transforms.p1().get_mut(entity)
            && transform.translation.xy() != local
        {
            transform.translation = local.extend(transform.translation.z);
            agents.members.entry(entity).and_modify(|member| member.translation = local);
        }
        reporter.report_if_new(entity, local.map(drop));
    }
}
