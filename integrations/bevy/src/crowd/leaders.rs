//! The crowd's goals that move with an entity, for those who follow it.

use std::collections::BTreeMap;

use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sectorgrid::movement::GoalId;
use sectorgrid::{Error, ErrorKind};

use super::order::Order;
use super::resource::Crowd;
use crate::hierarchy::Hierarchy;
use crate::refusal::Reporter;

/// The goal of each entity that is followed.
pub(super) type Goals = BTreeMap<Entity, GoalId>;

/// Where the entities are that can be followed.
#[derive(SystemParam)]
pub(super) struct Leaders<'w, 's> {
    enabled: Query<'w, 's, Ref<'static, GlobalTransform>>,
    hierarchy: Hierarchy<'w, 's>,
}

impl Leaders<'_, '_> {
    fn position(&self, leader: Entity) -> Option<Vec2> {
        Some(self.hierarchy.position(leader, &self.enabled.get(leader).ok()?))
    }

    /// The leader's goal, which is made for its first follower.
    pub fn goal(&self, crowd: &mut Crowd, leader: Entity) -> Result<GoalId, Error> {
        let position = self.position(leader).ok_or_else(|| {
            let complaint = format_args!("{leader} is gone, disabled or without a `Transform`");
            Error::new(ErrorKind::StaleId, "the leader", complaint)
        })?;
        if let Some(&goal) = crowd.goals.get(&leader) {
            return Ok(goal);
        }
        let goal = crowd.crowd.insert_goal([position])?;
        crowd.goals.insert(leader, goal);
        Ok(goal)
    }
}

/// Moves each goal to its leader, and removes those that have lost it or all their followers.
pub(super) fn move_goals(
    mut crowd: ResMut<Crowd>,
    leaders: Leaders,
    orders: Query<&Order>,
    mut followed: Local<EntityHashSet>,
    mut reporter: Reporter,
) {
    if crowd.goals.is_empty() {
        return;
    }
    followed.clear();
    followed.extend(orders.iter().filter_map(Order::leader));
    let Crowd { crowd, goals, has_lost_targets, .. } = &mut *crowd;
    goals.retain(|&leader, &mut goal| {
        let Some(position) = leaders.position(leader).filter(|_| followed.contains(&leader)) else {
            crowd.remove_goal(goal);
            *has_lost_targets = true;
            return false;
        };
        if crowd.goal_points(goal).ne([position.to_array()]) {
            reporter.report_if_new(leader, crowd.move_goal(goal, [position]));
        }
        true
    });
}
