//! The visitor selects units, and gives them orders.

use glam::Vec2;
use sectorgrid::movement::*;

use super::combat;
use super::unit::{Duty, Unit, all_of};
use crate::common::failure::Failure;
use crate::sim::Army;
use crate::tools::{Command, Gesture, Tool};

/// How far from a unit a click may miss, in tiles.
const CLICK_RANGE: f32 = 0.7;

pub fn select(crowd: &mut Crowd<Unit>, gesture: &Gesture) {
    if !gesture.has_shift {
        crowd.iter_mut().for_each(|(_, _, unit)| unit.is_selected = false);
    }
    let own = all_of(Army::Blue);
    let chosen: Vec<_> = match gesture.is_click() {
        true => crowd.nearest(gesture.to, CLICK_RANGE, own).map(|hit| hit.id).into_iter().collect(),
        false => crowd.touching(gesture.area(), own).collect(),
    };
    chosen.into_iter().for_each(|id| crowd[id].is_selected = true);
}

/// Gives those who are selected a duty, and lists them.
fn assign(crowd: &mut Crowd<Unit>, duty: Duty) -> Result<Vec<AgentId>, Failure> {
    let mut group = Vec::new();
    for (id, _, unit) in crowd.iter_mut().filter(|(_, _, unit)| unit.is_selected) {
        unit.duty = duty;
        group.push(id);
    }
    match group.is_empty() {
        true => Err(Failure::new("Nobody is selected: drag over some blue units first.")),
        false => Ok(group),
    }
}

pub fn stop(crowd: &mut Crowd<Unit>) -> Result<(), Failure> {
    Ok(assign(crowd, Duty::Guard(None))?.into_iter().try_for_each(|id| crowd.stop(id))?)
}

pub fn hold(crowd: &mut Crowd<Unit>) -> Result<(), Failure> {
    Ok(assign(crowd, Duty::Hold)?.into_iter().try_for_each(|id| crowd.hold(id))?)
}

/// For the tools that send. `shape` is the command that chose the formation.
pub fn send(crowd: &mut Crowd<Unit>, gesture: &Gesture, shape: Command) -> Result<(), Failure> {
    let clicked = crowd.nearest(gesture.to, CLICK_RANGE, all_of(Army::Red));
    if let Some(enemy) = clicked.filter(|_| gesture.tool == Tool::Send && !gesture.has_shift) {
        let mut hunters = assign(crowd, Duty::Hunt(enemy.id))?.into_iter();
        return Ok(
            hunters.try_for_each(|id| crowd.order([id], combat::chase(&crowd[id], enemy.id)))?
        );
    }
    let group =
        assign(crowd, if gesture.tool == Tool::Send { Duty::March } else { Duty::AttackMove })?;
    // Some have passed more waypoints than others. The one in the middle speaks for all.
    let mut ways = Vec::from_iter(
        group.iter().map(|&id| crowd.waypoints_left(id)).filter(|_| gesture.has_shift),
    );
    ways.sort_by_key(|way| way.clone().count());
    let mut way = Vec::from_iter(ways.get(ways.len() / 2).cloned().into_iter().flatten());
    drop(ways);
    let order = match gesture.tool {
        Tool::Patrol if way.is_empty() => {
            let places = group
                .iter()
                .filter_map(|&id| crowd.body(id))
                .map(|body| Vec2::from(body.position()));
            Order::patrol([gesture.to, (places.sum::<Vec2>() / group.len() as f32).into()])
        }
        Tool::Patrol => {
            way.insert(way.len() - 1, gesture.to);
            Order::patrol(way)
        }
        _ => Order::to(gesture.to).via(way),
    };
    let order = match shape {
        Command::Line => order.in_formation(Formation::rows((2 * group.len()).isqrt())),
        Command::Column => order.in_formation(Formation::rows((group.len() / 12).isqrt().max(2))),
        _ => order,
    };
    Ok(crowd.order(group, order)?)
}
