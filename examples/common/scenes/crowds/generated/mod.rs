//! Seeded scenes in which every order can be met. `field`, `passages`, `movers` and `battles` make them,
//! `judge` says what went wrong in one, and `upsets` are what a player does meanwhile.

mod battles;
mod dice;
mod field;
pub mod judge;
mod movers;
mod passages;
mod upsets;

use dice::Dice;
use glam::Vec2;
use sectorgrid::{movement::*, prelude::*};
use upsets::Upset;

/// Of most maps, in the world's units.
const SIDE: f32 = 64.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Squads among buildings, doors, holders and bystanders.
    Field,
    /// One agent among pillars and dear ground.
    Lone,
    /// A few agents, each with its own goal, in passages that are one sector wide.
    Maze,
    /// Two squads of soldiers and tanks swap sides through a gate that a tank only just fits.
    Gate,
    /// A field where buildings come and go on the squads' ways.
    Edits,
    /// A field where the orders are given again, changed, or drift.
    Orders,
    /// A field with other sizes of sector.
    Sectors,
    /// A field that is three times as wide.
    Large,
    /// Squads of several classes, among gates, water and mud.
    Classes,
    /// Hostile squads go through waypoints, in formations.
    Marches,
    /// Squads surround a building, and chase an enemy.
    Sieges,
}

impl Kind {
    pub const ALL: [Self; 11] = [
        Self::Field,
        Self::Lone,
        Self::Maze,
        Self::Gate,
        Self::Edits,
        Self::Orders,
        Self::Sectors,
        Self::Large,
        Self::Classes,
        Self::Marches,
        Self::Sieges,
    ];

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn scene(self, seed: u64) -> Scene {
        let dice = &mut Dice::new(seed);
        match self {
            Self::Field => field::field(dice, SIDE, 1.0),
            Self::Lone => field::lone(dice),
            Self::Maze => passages::maze(dice),
            Self::Gate => passages::gate(dice),
            Self::Edits => upsets::with_edits(field::field(dice, SIDE, 1.0), dice),
            Self::Orders => upsets::with_orders(field::field(dice, SIDE, 1.0), dice),
            Self::Sectors => {
                let sector = dice.pick(&[0.37, 0.5, 1.6, 2.0]);
                field::field(dice, SIDE, sector)
            }
            Self::Large => field::field(dice, 3.0 * SIDE, 1.0),
            Self::Classes => movers::classes(dice),
            Self::Marches => battles::marches(dice),
            Self::Sieges => battles::sieges(dice),
        }
    }
}

/// What the next agents are, besides their size and speed.
#[derive(Clone, Copy)]
struct Recruit {
    class: ClassId,
    groups: Groups,
    passes_through: Groups,
    blocks: Groups,
    acceleration: Option<f32>,
    turn_rate: Option<f32>,
}

impl Recruit {
    const PLAIN: Self = Self {
        class: ClassId::DEFAULT,
        groups: Groups::bit(0),
        passes_through: Groups::NONE,
        blocks: Groups::NONE,
        acceleration: None,
        turn_rate: None,
    };

    fn dress(self, agent: Agent) -> Agent {
        let agent = agent.in_class(self.class).in_groups(self.groups);
        let agent = agent.passing_through(self.passes_through).blocking(self.blocks);
        let agent = self.acceleration.into_iter().fold(agent, Agent::with_acceleration);
        self.turn_rate.into_iter().fold(agent, Agent::with_turn_rate)
    }
}

#[derive(Clone, Copy)]
enum Target {
    Building(Aabb2),
    Agent(AgentId),
}

#[derive(Default)]
struct Squad {
    ids: Vec<AgentId>,
    goal: Vec2,
    /// The radius of the patch that it needs.
    patch: f32,
    /// In seconds: the walk of its furthest member alone, and how long it may keep others waiting.
    alone: f32,
    queue: f32,
    /// Those that a member has yet to come near.
    waypoints: Vec<(AgentId, Vec2)>,
    facing: Option<Vec2>,
    /// With its range.
    target: Option<(Target, f32)>,
}

pub struct Scene {
    /// A payload is the number of the agent's squad, if it has one.
    pub crowd: Crowd<Option<usize>>,
    pub time_step: f32,
    pub time: f32,
    /// The map, with every sector that a holder touches as a wall.
    strict: NavGrid,
    recruit: Recruit,
    squads: Vec<Squad>,
    /// Bystanders, with where they stood. Each of the second was sent there.
    idle: Vec<(AgentId, Vec2)>,
    posts: Vec<(AgentId, Vec2)>,
    upsets: Vec<Upset>,
}

fn open_map(side: f32, sector: f32) -> NavGrid {
    let layout =
        Layout::new([0.0; 2], [sector; 2], [(side / sector) as u32; 2]).expect("it has a size");
    NavGrid::new(layout, 1.5).expect("its sectors are square")
}

fn fill(map: &mut NavGrid, area: Aabb2, cost: u8) {
    map.fill(area, cost).expect("the area is a box");
}

impl Scene {
    fn on(map: NavGrid, dice: &mut Dice) -> Self {
        Self {
            strict: map.clone(),
            crowd: Crowd::new(map),
            time_step: 1.0 / dice.pick(&[10.0, 20.0, 30.0, 60.0]),
            time: 0.0,
            recruit: Recruit::PLAIN,
            squads: Vec::new(),
            idle: Vec::new(),
            posts: Vec::new(),
            upsets: Vec::new(),
        }
    }

    pub fn step(&mut self) {
        upsets::apply(self);
        self.crowd.step(self.time_step).expect("the time step is in range");
        self.time += self.time_step;
        for Squad { waypoints, patch, .. } in &mut self.squads {
            let distance =
                |id, to| self.crowd.body(id).map_or(0.0, |body| body.disc().distance_to(to));
            waypoints.retain(|&(id, point)| distance(id, point) > 2.0 * *patch + 2.5);
        }
    }

    /// The strict map, as the next agents see it.
    fn ground(&self) -> &ClassMap {
        self.strict.for_class(self.recruit.class)
    }

    fn shape_of(&self, target: Target) -> sectorgrid::Shape {
        match target {
            Target::Building(building) => building.into(),
            Target::Agent(id) => self.crowd.body(id).expect("nobody is removed").into(),
        }
    }

    fn position(&self, id: AgentId) -> Vec2 {
        self.crowd.body(id).expect("nobody is removed").position().into()
    }

    /// Unless a wall or another agent is there.
    fn place(&mut self, at: Vec2, radius: f32, speed: f32) -> Option<AgentId> {
        let disc = Disc::new(at, radius);
        let is_free = self.crowd.map().for_class(self.recruit.class).fits(disc)
            && self.crowd.touching(disc, Groups::ALL).next().is_none();
        is_free.then(|| {
            self.crowd
                .insert(self.recruit.dress(Agent::new(at, radius, speed)), None)
                .expect("it fits")
        })
    }

    fn send(&mut self, ids: &[AgentId], to: Vec2) {
        self.crowd.send(ids.iter().copied(), to).expect("the order is good");
    }

    fn enlist(&mut self, squad: Squad) {
        squad.ids.iter().for_each(|&id| self.crowd[id] = Some(self.squads.len()));
        self.send(&squad.ids, squad.goal);
        self.squads.push(squad);
    }

    /// The bends of a shortest path that keeps off the holders, and its cost.
    fn way(&self, from: Vec2, to: Vec2, radius: f32) -> Option<(Vec<Vec2>, f32)> {
        let mut finder = PathFinder::new();
        let path = finder.find(self.ground(), from, to, radius)?;
        Some((path.points().iter().map(|&point| point.into()).collect(), path.cost()))
    }

    /// Returns false if it has no room or no way.
    fn add_traveller(&mut self, from: Vec2, goal: Vec2, radius: f32, speed: f32) -> bool {
        let Some((way, _)) = self.way(from, goal, radius) else { return false };
        let Some(id) = self.place(from, radius, speed) else { return false };
        let length: f32 = way.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        self.enlist(Squad {
            ids: vec![id],
            goal,
            patch: radius,
            alone: length / speed,
            ..Squad::default()
        });
        true
    }

    /// A point on a squad's way, if it has anyone.
    fn point_on_way(&self, squad: usize, dice: &mut Dice) -> Option<Vec2> {
        let squad = self.squads.get(squad)?;
        let first = self.crowd.agent(*squad.ids.first()?)?;
        let (way, _) = self.way(first.position().into(), squad.goal, first.radius())?;
        let (leg, share) = (dice.below(way.len() - 1), dice.between(0.0, 1.0));
        Some(way[leg] + (way[leg + 1] - way[leg]) * share)
    }
}
