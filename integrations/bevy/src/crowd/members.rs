//! Copies each agent's component, and any teleport, into the crowd.

use bevy::prelude::*;
use sectorgrid::Error;
use sectorgrid::movement::{self, AgentId};

use super::agent::CrowdAgent;
use super::resource::{Crowd, Member};
use crate::hierarchy::Hierarchy;
use crate::refusal::Reporter;

/// Every child is among them, since one that was refused may have been mended by an ancestor.
type MayHaveChanged = Or<(Changed<CrowdAgent>, Changed<Transform>, With<ChildOf>)>;

pub(super) fn follow(
    mut crowd: ResMut<Crowd>,
    changed: Query<(Entity, &Transform, Ref<CrowdAgent>), MayHaveChanged>,
    hierarchy: Hierarchy,
    mut reporter: Reporter,
) {
    let plane = *hierarchy.plane;
    for (entity, transform, settings) in &changed {
        let Crowd { crowd, members, unordered, .. } = &mut *crowd;
        let translation = plane.project(transform.translation);
        let Some(member) = members.get_mut(&entity) else {
            let global = hierarchy.global_transform(entity).unwrap_or_default();
            let facing = plane.project(global.affine().transform_vector3(plane.forward()));
            let agent = settings.at(plane.project(global.translation()));
            let outcome =
                crowd.insert(agent.with_facing(facing.normalize_or(Vec2::X)), entity).map(|id| {
                    members.insert(
                        entity,
                        Member { id, translation, previous: None, is_drawn_behind: false },
                    );
                    unordered.push(entity);
                });
            reporter.report_if_new(entity, outcome);
            continue;
        };
        // The radius goes first, since it decides where a teleported agent fits.
        if settings.is_changed()
            && let Err(error) = edit(crowd, member.id, &settings)
        {
            reporter.report(entity, error);
        }
        if std::mem::replace(&mut member.translation, translation) != translation {
            member.previous = None;
            if let Err(error) = crowd.move_to(member.id, hierarchy.computed_position(entity)) {
                reporter.report(entity, error);
            }
        }
    }
}

/// Takes every good value, and names the first bad one.
fn edit(
    crowd: &mut movement::Crowd<Entity>,
    id: AgentId,
    settings: &CrowdAgent,
) -> Result<(), Error> {
    let placed = crowd.set_class(id, settings.class).and(crowd.set_radius(id, settings.radius));
    // A radius that was refused must not set the mass.
    let radius = crowd.body(id).map_or(settings.radius, |body| body.radius());
    placed
        .and(crowd.set_mass(id, CrowdAgent { radius, ..*settings }.at(Vec2::ZERO).mass()))
        .and(crowd.set_speed(id, settings.speed))
        .and(crowd.set_groups(id, settings.groups))
        .and(crowd.set_passes_through(id, settings.passes_through))
        .and(crowd.set_blocks(id, settings.blocks))
        .and(crowd.set_acceleration(id, settings.acceleration))
        .and(crowd.set_turn_rate(id, settings.turn_rate))
}
