//! Playing a scene to its end, and naming what a player would complain of.

use super::{Scene, Squad};
use glam::Vec2;
use sectorgrid::{movement::*, prelude::*};

/// In seconds: how long a scene goes on after all have arrived, and how long it must then be still.
const SETTLING_TIME: f32 = 20.0;
const STILL_TIME: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// Someone has not arrived in twice the time that it would take alone, and the queues'.
    Late,
    /// Someone still moves at the end.
    Restless,
    /// Someone has arrived far from its goal.
    Scattered,
    /// A bystander that has a post is not back at it.
    OffPost,
    /// An idle one has been taken far away.
    CarriedOff,
    /// Someone has been in a wall of its class.
    InWall,
    /// Someone has not come near a waypoint.
    Bypassed,
    /// Someone does not face as it was told.
    Averted,
    /// Someone has arrived, and is not in range of its target.
    Distant,
}

impl Scene {
    /// `watch` sees it after each step.
    pub fn judge(mut self, mut watch: impl FnMut(&Self)) -> Vec<Fault> {
        let mut was_in_wall = false;
        let mut run = |scene: &mut Self, seconds: f32, is_done: &dyn Fn(&Self) -> bool| {
            (0..(seconds / scene.time_step) as u32).any(|_| {
                scene.step();
                watch(scene);
                was_in_wall |= scene.is_anyone_in_a_wall();
                is_done(scene)
            })
        };
        let alone = self.squads.iter().map(|squad| squad.alone).fold(0.0, f32::max);
        let upset = self.upsets.iter().map(|upset| upset.during.end).fold(0.0, f32::max);
        let limit =
            upset + 2.0 * alone + self.squads.iter().map(|squad| squad.queue).sum::<f32>() + 10.0;
        if !run(&mut self, limit, &Self::have_all_arrived) {
            self.dismiss_captives();
            if !self.have_all_arrived() {
                return vec![Fault::Late];
            }
        }
        run(&mut self, SETTLING_TIME, &|_| false);
        let before: Vec<_> = self.crowd.positions().map(|(id, at)| (id, at.into())).collect();
        let is_restless = run(&mut self, STILL_TIME, &|scene| scene.is_any_further(&before, 0.15));
        let is_scattered = |squad: &Squad| {
            squad
                .ids
                .iter()
                .any(|&id| self.position(id).distance(squad.goal) > 1.5 * squad.patch + 1.5)
        };
        let is_averted = |squad: &Squad| {
            let facings =
                squad.ids.iter().filter_map(|&id| self.crowd.agent(id)).map(|agent| agent.facing());
            squad.facing.is_some_and(|told| {
                facings.into_iter().any(|facing| told.dot(facing.into()) < 0.99)
            })
        };
        let is_distant = |squad: &Squad| {
            let mut bodies = squad.ids.iter().filter_map(|&id| self.crowd.body(id));
            squad.target.is_some_and(|(target, range)| {
                bodies.any(|body| {
                    self.shape_of(target).distance_to(body.position()) > body.radius() + range
                })
            })
        };
        let shown = [
            (Fault::InWall, was_in_wall),
            (Fault::Bypassed, self.squads.iter().any(|squad| !squad.waypoints.is_empty())),
            (Fault::Averted, self.squads.iter().any(is_averted)),
            (Fault::Distant, self.squads.iter().any(is_distant)),
            (Fault::Restless, is_restless),
            (Fault::Scattered, self.squads.iter().any(is_scattered)),
            (Fault::OffPost, self.is_any_further(&self.posts, 1.5)),
            (Fault::CarriedOff, self.is_any_further(&self.idle, 12.0)),
        ];
        shown.into_iter().filter_map(|(fault, is_shown)| is_shown.then_some(fault)).collect()
    }

    fn have_all_arrived(&self) -> bool {
        let mut members = self.squads.iter().flat_map(|squad| &squad.ids);
        self.upsets.is_empty() && members.all(|&id| self.crowd.status(id) == Some(Status::Arrived))
    }

    /// Enemies may settle all round an agent on its way. It must then say that it is blocked, and rest.
    fn dismiss_captives(&mut self) {
        let ids = self.crowd.iter().map(|(id, ..)| id);
        let captives: Vec<_> =
            ids.filter(|&id| self.crowd.is_blocked(id) && self.is_shut_in(id)).collect();
        for squad in &mut self.squads {
            squad.ids.retain(|id| !captives.contains(id));
            squad.waypoints.retain(|(id, _)| !captives.contains(id));
        }
    }

    /// By a flood fill in small steps, between the walls and the enemies who have arrived.
    fn is_shut_in(&self, id: AgentId) -> bool {
        let (own, side) = (self.crowd.agent(id).expect("nobody is removed"), 401);
        let start = Vec2::from(own.position());
        let layout = Layout::new(start - 10.025, [0.05; 2], [side; 2]).expect("it has a size");
        let is_enemy = |other| {
            self.crowd.status(other) == Some(Status::Arrived)
                && self
                    .crowd
                    .agent(other)
                    .is_some_and(|other| other.blocks().intersects(own.groups()))
        };
        let open = Grid::from_fn(layout, |at| {
            let disc = Disc::new(layout.sector_centre(at), own.radius());
            let mut near = self.crowd.touching(disc, Groups::ALL);
            // It may rest a little way into one of them.
            let is_near_start = start.distance(disc.centre().into()) < 0.08;
            is_near_start || self.crowd.map().fits(disc) && !near.any(is_enemy)
        });
        let mut search = sectorgrid::Search::orthogonal();
        let mut reached = search.outward(&open, layout.coord_of(start), |&is_open| is_open.into());
        reached.all(|(at, _)| start.distance(layout.sector_centre(at).into()) < 9.9)
    }

    fn is_anyone_in_a_wall(&self) -> bool {
        let mut agents = self
            .crowd
            .iter()
            .map(|(_, agent, _)| agent)
            .filter(|agent| agent.velocity() != [0.0; 2]);
        agents.any(|agent| !self.crowd.map().for_class(agent.class()).fits(agent.body().disc()))
    }

    fn is_any_further(&self, agents: &[(AgentId, Vec2)], most: f32) -> bool {
        agents.iter().any(|&(id, from)| self.position(id).distance(from) > most)
    }
}
