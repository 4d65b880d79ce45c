//! Edits and goals that invite a crowd to look at everyone.

use crate::movement::*;
use crate::prelude::*;
use crate::support::work::measure;

/// It is 400 wide, and has a wall along x = 300.
fn crowd_of(len: usize) -> (Crowd<()>, Vec<AgentId>) {
    let layout = Layout::new([0.0; 2], [1.0; 2], [400; 2]).unwrap();
    let mut crowd = Crowd::new(NavGrid::from_fn(layout, 0.5, |at| u8::from(at.x != 300)).unwrap());
    let place = |nth: usize| [nth % len.isqrt(), nth / len.isqrt()].map(|at| 20.5 + at as f32);
    let ids =
        (0..len).map(|nth| crowd.insert(Agent::new(place(nth), 0.4, 4.0), ()).unwrap()).collect();
    (crowd, ids)
}

#[test]
fn an_edit_costs_the_same_however_many_goals_are_out_of_reach_or_agents_have_no_room() {
    let [plain, troubled] = [0, 1000].map(|goals| {
        let (mut crowd, ids) = crowd_of(1001);
        for (nth, &id) in ids.iter().enumerate().take(goals) {
            crowd.send([id], [350.0, 0.3 * nth as f32]).unwrap();
        }
        if goals > 0 {
            crowd.move_to(ids[1000], [350.0, 350.0]).unwrap();
            crowd.fill(Aabb2::new([301.0, 0.0], [400.0, 400.0]), 0).unwrap();
        }
        (0..100).for_each(|_| crowd.step(0.05).unwrap());
        measure(|| crowd.set_cost([200, 200], 0).unwrap()).0
    });
    assert!(plain > 0 && troubled < 2 * plain + 16, "{plain} {troubled}");
}

#[test]
fn goals_and_a_fill_cost_the_same_for_each_agent_however_many_there_are() {
    let [few, many] = [2500, 25_000].map(|len| {
        let (mut crowd, ids) = crowd_of(len);
        let goals: Vec<_> = ids
            .iter()
            .map(|&id| crowd.insert_goal([crowd.body(id).unwrap().position()]).unwrap())
            .collect();
        ids.iter().zip(&goals).for_each(|(&id, &goal)| crowd.follow([id], goal).unwrap());
        crowd.step(0.05).unwrap();
        let side = 21.0 + len.isqrt() as f32;
        let work = [
            measure(|| goals.iter().for_each(|&goal| crowd.move_goal(goal, [[290.0; 2]]).unwrap()))
                .0,
            measure(|| goals.iter().for_each(|&goal| assert!(crowd.remove_goal(goal)))).0,
            measure(|| crowd.fill(Aabb2::new([20.0; 2], [side; 2]), 0).unwrap()).0,
        ];
        work.map(|work| work as f64 / len as f64)
    });
    assert!(
        few.iter().zip(many).all(|(&few, many)| few > 0.0 && many < 2.0 * few),
        "{few:?} {many:?}"
    );
}
