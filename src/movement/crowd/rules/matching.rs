//! Pairing agents with places, so that their ways hardly cross.
//!
//! Both sets are cut in half across the same axis, and the halves likewise. That comes near to the
//! least sum of squared distances, in the time of a sort.

use crate::support::bits::pack;
use crate::support::float::{from_sort_key, sort_key};
use glam::Vec2;

/// A position, and a number that no other in its list has.
type Numbered = (Vec2, u32);

/// Reorders two lists of one length, so that they pair off. The axes are along and across the unit
/// vector `forward`.
pub(super) fn match_points(agents: &mut [Numbered], places: &mut [Numbered], forward: Vec2) {
    if agents.len() < 2 {
        return;
    }
    let extent = |axis: Vec2| {
        let along = places.iter().map(|(place, _)| sort_key(place.dot(axis)));
        let [low, high] =
            [along.clone().min(), along.max()].map(|key| from_sort_key(key.unwrap_or(0)));
        high - low
    };
    let axis = if extent(forward) > extent(forward.perp()) { forward } else { forward.perp() };
    let half = agents.len() / 2;
    for list in [&mut *agents, &mut *places] {
        list.select_nth_unstable_by_key(half, |&(position, number)| {
            pack(sort_key(position.dot(axis)), number)
        });
    }
    let (agents, places) = (agents.split_at_mut(half), places.split_at_mut(half));
    match_points(agents.0, places.0, forward);
    match_points(agents.1, places.1, forward);
}

/// The same for a formation, whose ranks halving cuts through. It then swaps the places of two that
/// are near in the lists wherever that shortens the sum. A few are only swapped, so those that pair
/// off well stay as they are.
pub(super) fn rematch(agents: &mut [Numbered], places: &mut [Numbered], forward: Vec2) {
    const WINDOW: usize = 64;
    const PASSES: usize = 6;
    if agents.len() > WINDOW {
        match_points(agents, places, forward);
    }
    let mut improve = || {
        let mut has_swapped = false;
        for first in 0..agents.len() {
            for second in first + 1..agents.len().min(first + WINDOW) {
                if (agents[second].0 - agents[first].0).dot(places[first].0 - places[second].0)
                    > 1e-3
                {
                    places.swap(first, second);
                    has_swapped = true;
                }
            }
        }
        has_swapped
    };
    (0..PASSES).all(|_| improve());
}
