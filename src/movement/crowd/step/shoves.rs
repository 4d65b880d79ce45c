//! Knockbacks. One takes the place of what its agent wants, and slows evenly to a stop.

use crate::geometry::LIMIT;
use crate::movement::crowd::scale::Scale;
use crate::movement::crowd::storage::{Flags, Task};
use crate::movement::crowd::world::World;
use crate::support::float::greater;
use glam::Vec2;

pub(super) fn apply(world: &mut World, scale: &Scale) {
    let mut shoves = std::mem::take(&mut world.shoves);
    let slots = shoves.iter().map(|shove| shove.id);
    for id in slots.clone() {
        if let Some(slot) = world.agents.slot_of(id) {
            let row = world.agents.wake(slot);
            world.agents.circles[row].flags.set(Flags::SHOVED, false);
        }
    }
    for shove in &mut shoves {
        let slot = world
            .agents
            .slot_of(shove.id)
            .filter(|&slot| world.agents.record(slot).task != Task::Holding);
        let Some(row) = slot.filter(|_| shove.duration > 0.0).map(|slot| world.agents.row(slot))
        else {
            shove.duration = -1.0;
            continue;
        };
        let kept = greater(1.0 - scale.time_step / shove.duration, 0.0);
        let (flags, velocity) =
            (&mut world.agents.circles[row].flags, &mut world.agents.motions[row].velocity);
        let before = if flags.any(Flags::SHOVED) { *velocity } else { Vec2::ZERO };
        *velocity = (before + shove.offset * ((1.0 - kept * kept) / scale.time_step))
            .clamp(Vec2::splat(-LIMIT), Vec2::splat(LIMIT));
        flags.set(Flags::SHOVED, true);
        (shove.offset, shove.duration) = (shove.offset * (kept * kept), shove.duration * kept);
    }
    // One of speed 0 is no obstacle while it slides.
    shoves.retain(|shove| {
        if let Some(slot) = world.agents.slot_of(shove.id) {
            world.update_obstacle(world.agents.row(slot));
        }
        shove.duration >= 0.0
    });
    world.shoves = shoves;
}
