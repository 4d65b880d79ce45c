//! dodgy_2d, with what a game would write round it: neighbours, walls, routes and arrival.

use crate::common::scenes::crowds::Walkers;
use crate::common::scenes::crowds::stages::{Stage, Task};
use dodgy_2d::{Agent, AvoidanceOptions, Obstacle};
use glam::{Vec2, vec2};
use sectorgrid::{movement::NavGrid, prelude::*};
use std::borrow::Cow;
use std::ops::Range;

/// As in RVO2's own circle, at this scale.
const NEIGHBOURS: usize = 10;
const NEIGHBOUR_RANGE: f32 = 4.0;

/// A route aims at the furthest tile in sight, of the next so many.
const LOOK_AHEAD: usize = 12;

/// Its time horizon is in tenths of a second.
pub struct Dodgy<const HORIZON: u32> {
    map: NavGrid,
    speed: f32,
    agents: Vec<Agent>,
    plans: Vec<Plan>,
    routes: Vec<Route>,
    obstacles: Vec<Obstacle>,
    /// The obstacles within two tiles of each tile.
    near: Grid<Nearby>,
    index: PackedGrid,
    neighbours: Batch<Vec<Hit<usize>>>,
    velocities: Vec<dodgy_2d::Vec2>,
}

#[derive(Clone, Default)]
struct Nearby(Vec<usize>);

impl Sector for Nearby {}

#[derive(Clone, Copy)]
struct Plan {
    task: Task,
    route: usize,
    has_arrived: bool,
}

struct Route {
    goal: Vec2,
    radius: f32,
    /// An agent stops this far from the goal.
    reach: f32,
    /// For a map with walls: the field, and the point that each tile aims at once it is known.
    field: Option<(FlowField, Vec<Option<Vec2>>)>,
}

impl Route {
    fn new(map: &NavGrid, goal: Vec2, radius: f32, count: usize) -> Self {
        let (layout, floor) = (map.layout(), (count - 1) as f32 * 5.0 * radius * radius);
        let mut reach = (floor / std::f32::consts::PI).sqrt() + radius;
        let field = map.grid().iter().any(|(_, &cost)| cost == 0).then(|| {
            let mut field = FlowField::new(layout);
            field.rebuild([goal], |at| map.grid()[at]).expect("the goal is a point");
            let distance = |at| field.distance_at(layout.sector_centre(at));
            let mut distances: Vec<_> = layout.coords().filter_map(distance).collect();
            let furthest = (floor as usize).min(distances.len() - 1);
            reach = *distances.select_nth_unstable_by(furthest, f32::total_cmp).1 + radius;
            (field, vec![None; layout.sector_count()])
        });
        Self { goal, radius, reach, field }
    }

    /// The point to head for, and the length that is left.
    fn aim(&mut self, map: &NavGrid, from: Vec2) -> (Vec2, f32) {
        let (layout, straight) = (map.layout(), (self.goal, from.distance(self.goal)));
        let (Some((field, aims)), Some(tile)) = (&mut self.field, layout.coord_of(from)) else {
            return straight;
        };
        let Some(left) = field.distance_at(from).filter(|&left| left > 0.0) else {
            return straight;
        };
        let aim = aims[tile.y as usize * layout.columns() as usize + tile.x as usize]
            .get_or_insert_with(|| {
                let next = |&at: &[f32; 2]| Some(layout.sector_centre(field.next_at(at)?));
                let start = layout.sector_centre(tile);
                let is_in_sight = |&to: &[f32; 2]| {
                    map.first_wall(Ray2::between(start, to).with_radius(self.radius)).is_none()
                };
                let chain = std::iter::successors(next(&start), next).take(LOOK_AHEAD);
                chain.take_while(is_in_sight).last().or(next(&start)).unwrap_or(start).into()
            });
        (*aim, left)
    }
}

/// The walls and a border round the map, as few rectangles. Each is its low and its high corner.
fn rectangles(walls: &Grid<bool>) -> Vec<[Vec2; 2]> {
    let [columns, rows] = [walls.layout().columns(), walls.layout().rows()].map(|side| side + 2);
    let layout = Layout::new([0.0; 2], [1.0; 2], [columns, rows]).expect("it is a little larger");
    let mut left = Grid::from_fn(layout, |at| walls.get([at.x - 1, at.y - 1]) != Some(&false));
    let mut found = Vec::new();
    for Coord { x, y } in layout.coords() {
        let is_left = |x: i32, y: i32| left.get([x, y]) == Some(&true);
        let right = (x..).find(|&x| !is_left(x, y)).expect("the row ends");
        if right > x {
            let top = (y..).find(|&y| !(x..right).all(|x| is_left(x, y))).expect("the map ends");
            (y..top).for_each(|y| (x..right).for_each(|x| left[[x, y]] = false));
            found.push([(x, y), (right, top)].map(|(x, y)| vec2(x as f32, y as f32) - 1.0));
        }
    }
    found
}

fn theirs(vector: Vec2) -> dodgy_2d::Vec2 {
    vector.to_array().into()
}

impl<const HORIZON: u32> Walkers for Dodgy<HORIZON> {
    fn new(stage: &Stage) -> Self {
        let layout = stage.walls.layout();
        let (mut near, mut obstacles) = (Grid::<Nearby>::new(layout), Vec::new());
        for [low, high] in rectangles(&stage.walls) {
            let around = near.cover_mut(Aabb2::new(low - 1.5, high + 1.5));
            around.for_each(|(_, tile)| tile.0.push(obstacles.len()));
            let corners = [low, vec2(high.x, low.y), high, vec2(low.x, high.y)];
            obstacles.push(Obstacle::Closed { vertices: corners.map(theirs).to_vec() });
        }
        let agent = |(at, radius)| Agent {
            position: theirs(at),
            velocity: theirs(Vec2::ZERO),
            radius,
            avoidance_responsibility: 1.0,
        };
        let agents: Vec<_> = stage.agents().map(|(at, squad)| agent((at, squad.radius))).collect();
        let sectors = Layout::covering(layout.bounds(), NEIGHBOUR_RANGE).expect("it is coarser");
        Self {
            map: NavGrid::from_fn(layout, 0.5, |at| u8::from(!stage.walls[at])).expect("a map"),
            speed: stage.gait.speed,
            plans: vec![Plan { task: Task::Stand, route: 0, has_arrived: false }; agents.len()],
            agents,
            routes: Vec::new(),
            obstacles,
            near,
            index: PackedGrid::new(sectors),
            neighbours: Batch::new(),
            velocities: Vec::new(),
        }
    }

    fn give(&mut self, agents: Range<usize>, task: Task) {
        let route = self.routes.len();
        if let Task::Go(goal) = task {
            let radius = self.agents[agents.start].radius;
            self.routes.push(Route::new(&self.map, goal, radius, agents.len()));
        }
        for agent in agents {
            self.plans[agent] = Plan { task, route, has_arrived: false };
            self.agents[agent].avoidance_responsibility =
                if task == Task::Hold { 1e-6 } else { 1.0 };
        }
    }

    fn step(&mut self, time_step: f32) {
        let points = self.agents.iter().map(|agent| agent.position.to_array());
        self.index.rebuild(points.clone().map(|at| Body::new(at, 0.0))).expect("they are finite");
        let (k, range) = (NEIGHBOURS + 1, NEIGHBOUR_RANGE);
        self.index.k_nearest_batch(points, k, range, Groups::ALL, &mut self.neighbours);

        let (mut others, mut obstacles) = (Vec::new(), Vec::new());
        self.velocities.clear();
        for (number, (agent, plan)) in self.agents.iter().zip(&mut self.plans).enumerate() {
            let position = Vec2::from(agent.position.to_array());
            let wanted = match plan.task {
                Task::Stand | Task::Hold => Vec2::ZERO,
                Task::Steer(velocity) => velocity,
                Task::Go(_) => {
                    let route = &mut self.routes[plan.route];
                    let (aim, left) = route.aim(&self.map, position);
                    plan.has_arrived = left < route.reach;
                    let rests = plan.has_arrived && route.reach > 2.0;
                    let pace = if rests { 0.0 } else { self.speed.min(0.5 * left / time_step) };
                    (aim - position).normalize_or_zero() * pace
                }
            };
            let hits = self.neighbours[number].iter().filter(|hit| hit.id != number);
            others.clear();
            others.extend(hits.map(|hit| Cow::Borrowed(&self.agents[hit.id])));
            let near = self.near.sector_at(position).into_iter().flat_map(|tile| &tile.0);
            obstacles.clear();
            obstacles.extend(near.map(|&obstacle| Cow::Borrowed(&self.obstacles[obstacle])));
            let options = AvoidanceOptions {
                obstacle_margin: agent.radius,
                time_horizon: HORIZON as f32 / 10.0,
                obstacle_time_horizon: 0.1,
            };
            let (wanted, speed) =
                (theirs(wanted), if plan.task == Task::Hold { 0.0 } else { self.speed });
            let velocity = agent
                .compute_avoiding_velocity(&others, &obstacles, wanted, speed, time_step, &options);
            self.velocities.push(velocity.clamp_length_max(speed));
        }
        for (agent, &velocity) in self.agents.iter_mut().zip(&self.velocities) {
            (agent.position, agent.velocity) = (agent.position + velocity * time_step, velocity);
        }
    }

    fn position(&self, agent: usize) -> Vec2 {
        self.agents[agent].position.to_array().into()
    }

    fn has_arrived(&self, agent: usize) -> bool {
        self.plans[agent].has_arrived
    }
}
