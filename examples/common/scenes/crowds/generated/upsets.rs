//! What a player does while the orders are under way. When it is over, they can all be met.

use super::{Dice, SIDE, Scene};
use glam::Vec2;
use sectorgrid::prelude::*;
use std::ops::Range;

#[derive(Clone)]
pub struct Upset {
    /// In seconds.
    pub during: Range<f32>,
    act: Act,
}

#[derive(Clone)]
enum Act {
    /// The sectors that have become walls, once they have.
    Build(Aabb2, Option<Vec<Coord>>),
    /// A squad is sent in every step, to a point that starts this far from its goal and ends on it.
    Drift(usize, Vec2),
    /// It is sent to a point, and in the end to its goal again.
    Divert(usize, Vec2),
}

pub fn with_edits(mut scene: Scene, dice: &mut Dice) -> Scene {
    for _ in 0..1 + dice.below(6) {
        let Some(site) = scene.point_on_way(dice.below(3), dice) else { continue };
        let (building, start) =
            (Aabb2::around(site, dice.vector(0.5, 2.5)), dice.between(0.0, 8.0));
        scene.upsets.push(Upset {
            during: start..start + dice.between(0.1, 6.0),
            act: Act::Build(building, None),
        });
    }
    scene
}

pub fn with_orders(mut scene: Scene, dice: &mut Dice) -> Scene {
    for squad in 0..scene.squads.len() {
        let (start, decoy) = (dice.between(0.0, 5.0), dice.point(SIDE));
        let act = match dice.below(3) {
            0 => Act::Drift(squad, Vec2::ZERO),
            1 => Act::Drift(squad, dice.vector(-5.0, 5.0)),
            _ => Act::Divert(squad, decoy),
        };
        let longest = if let Act::Divert(..) = act { 3.0 } else { 25.0 };
        scene.upsets.push(Upset { during: start..start + dice.between(0.1, longest), act });
    }
    scene
}

pub fn apply(scene: &mut Scene) {
    let mut upsets = std::mem::take(&mut scene.upsets);
    upsets.retain_mut(|Upset { during, act }| {
        let is_over = scene.time >= during.end;
        let left = ((during.end - scene.time) / (during.end - during.start)).max(0.0);
        match act {
            _ if scene.time < during.start => {}
            Act::Build(area, built) => {
                let sectors = built.get_or_insert_with(|| build(scene, *area));
                if is_over {
                    scene
                        .crowd
                        .set_costs(sectors.iter().map(|&at| (at, 1)))
                        .expect("they are on the map");
                }
            }
            Act::Drift(squad, offset) => {
                let squad = &scene.squads[*squad];
                scene.send(&squad.ids.clone(), squad.goal + *offset * left);
            }
            Act::Divert(squad, decoy) => {
                let squad = &scene.squads[*squad];
                scene.send(&squad.ids.clone(), if is_over { squad.goal } else { *decoy });
            }
        }
        !is_over
    });
    scene.upsets = upsets;
}

/// Returns the new walls. There are none if they would cover a holder or a post, come near a goal,
/// or part anyone from theirs.
fn build(scene: &mut Scene, area: Aabb2) -> Vec<Coord> {
    let mut map = scene.crowd.map().clone();
    let sectors: Vec<_> = map
        .layout()
        .cover(area)
        .filter(|&at| scene.strict.grid()[at] != 0 && map.grid()[at] != 0)
        .collect();
    map.set_costs(sectors.iter().map(|&at| (at, 0))).expect("they are on the map");
    let radius = |id| scene.crowd.agent(id).map_or(0.0, |agent| agent.radius());
    let spares_post = |&(id, at): &(_, Vec2)| {
        area.distance_to(at) > 2.0 + radius(id)
            && map.is_reachable(scene.position(id), at, radius(id))
    };
    let is_fair = scene.posts.iter().all(spares_post)
        && scene.squads.iter().all(|squad| {
            area.distance_to(squad.goal) > 1.5 * squad.patch + 3.0
                && squad
                    .ids
                    .iter()
                    .all(|&id| map.is_reachable(scene.position(id), squad.goal, radius(id)))
        });
    let walls = if is_fair { sectors } else { Vec::new() };
    scene.crowd.set_costs(walls.iter().map(|&at| (at, 0))).expect("they are on the map");
    walls
}
