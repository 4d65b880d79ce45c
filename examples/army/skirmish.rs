//! Red storms a town. Its pikemen charge through the gate in ranks, its archers form an arc round an
//! ogre, and its sappers surround the keep. A `Crowd` carries out those orders, and `ArmySector`s
//! decide the melee: a unit in a sector that its army is losing is hurt.

use glam::{Vec2, vec2};
use sectorgrid::{Error, movement::*, prelude::*};

const STEP: f32 = 0.05;
pub const RED: u8 = 0;
pub const BLUE: u8 = 1;
const GATE: Vec2 = vec2(34.5, 24.0);
/// The pikemen set off last.
const CHARGE_STEP: u32 = 110;

pub struct Unit {
    pub army: u8,
    health: u32,
}

pub struct Skirmish {
    pub crowd: Crowd<Unit>,
    pub armies: Grid<ArmySector<2>>,
    pub steps: u32,
    pub keep: Aabb2,
    pub keep_health: u32,
    pub ogre: AgentId,
    pub archers: Vec<AgentId>,
    pikemen: Vec<AgentId>,
    sappers: Vec<AgentId>,
}

fn town(keep: Aabb2) -> Result<NavGrid, Error> {
    let mut map = NavGrid::new(Layout::new([0.0; 2], [1.0; 2], [76, 48])?, 1.5)?;
    map.fill(Aabb2::around(GATE, [0.5, 24.0]), 0)?;
    for (side, half_width) in [(-16.0, 1.0), (0.0, 3.0), (16.0, 1.0)] {
        map.fill(Aabb2::around(GATE + vec2(0.0, side), [0.5, half_width]), 1)?;
    }
    for house in [vec2(43.0, 33.0), vec2(44.0, 15.0), vec2(70.0, 31.0), vec2(24.0, 14.0)] {
        map.fill(Aabb2::around(house, [3.0, 2.0]), 0)?;
    }
    map.fill(keep, 0)?;
    Ok(map)
}

/// Enemies cannot push it.
fn enlist(crowd: &mut Crowd<Unit>, agent: Agent, unit: Unit) -> Result<AgentId, Error> {
    let own = Groups::bit(unit.army.into());
    crowd.insert(agent.in_groups(own).blocking(!own), unit)
}

fn muster(
    crowd: &mut Crowd<Unit>,
    army: u8,
    camp: Vec2,
    count: u32,
) -> Result<Vec<AgentId>, Error> {
    let recruit = |nth: u32| {
        let place = camp + vec2((nth / 8) as f32, (nth % 8) as f32 - 3.5);
        enlist(crowd, Agent::new(place, 0.4, 4.0), Unit { army, health: 40 + 7 * nth })
    };
    (0..count).map(recruit).collect()
}

impl Skirmish {
    pub fn new() -> Result<Self, Error> {
        let keep = Aabb2::around([59.0, 38.0], [3.0, 3.0]);
        let mut crowd = Crowd::new(town(keep)?);
        let armies = Grid::new(Layout::covering(crowd.map().layout().bounds(), 5.0)?);

        let ogre = Agent::new([68.0, 14.0], 1.3, 1.5).with_turn_rate(1.5).with_facing([-1.0, 0.0]);
        let ogre = enlist(&mut crowd, ogre, Unit { army: BLUE, health: 4500 })?;
        crowd.order([ogre], Order::to([61.0, 9.0]))?;
        let guards = muster(&mut crowd, BLUE, vec2(63.0, 24.0), 24)?;
        crowd.order(guards, Order::to([54.0, 24.0]).in_formation(Formation::rows(12)))?;

        let pikemen = muster(&mut crowd, RED, vec2(3.0, 24.0), 96)?;
        let archers = muster(&mut crowd, RED, vec2(12.0, 8.0), 24)?;
        let sappers = muster(&mut crowd, RED, vec2(16.0, 40.0), 30)?;
        crowd.order(archers.clone(), Order::chase(ogre, 6.0))?;
        crowd.order(sappers.clone(), Order::approach(keep, 0.2))?;
        Ok(Self {
            crowd,
            armies,
            steps: 0,
            keep,
            keep_health: 7000,
            ogre,
            archers,
            pikemen,
            sappers,
        })
    }

    pub fn step(&mut self) -> Result<(), Error> {
        if self.steps == CHARGE_STEP {
            let charge = Order::to([49.0, 24.0]).in_formation(Formation::rows(12));
            self.crowd.order(self.pikemen.clone(), charge)?;
        }
        self.crowd.step(STEP)?;
        self.steps += 1;
        self.strike_targets()?;
        self.fight_by_numbers()
    }

    /// Whoever has arrived is in range.
    pub fn in_range(&self, squad: &[AgentId]) -> impl Iterator<Item = AgentId> {
        squad.iter().copied().filter(|&id| self.crowd.status(id) == Some(Status::Arrived))
    }

    fn strike_targets(&mut self) -> Result<(), Error> {
        let [arrows, blows] =
            [&self.archers, &self.sappers].map(|squad| self.in_range(squad).count());
        if let Some(ogre) = self.crowd.get_mut(self.ogre) {
            ogre.health = ogre.health.saturating_sub(arrows as u32);
        }
        if self.keep_health > 0 {
            self.keep_health = self.keep_health.saturating_sub(blows as u32);
            if self.keep_health == 0 {
                self.crowd.fill(self.keep, 1)?;
                self.crowd.send(std::mem::take(&mut self.sappers), self.keep.centre())?;
            }
        }
        Ok(())
    }

    fn fight_by_numbers(&mut self) -> Result<(), Error> {
        let soldiers = self.crowd.iter();
        self.armies
            .recount(soldiers.map(|(_, own, unit)| Soldier::new(own.position(), unit.army, 1)))?;
        for (_, agent, unit) in self.crowd.iter_mut() {
            let is_losing = self.armies.is_losing_at(agent.position(), unit.army);
            unit.health = unit.health.saturating_sub(is_losing.into());
        }
        self.crowd.retain(|_, unit| unit.health > 0);
        Ok(())
    }

    pub fn survivors(&self, army: u8) -> usize {
        self.crowd.iter().filter(|(_, _, unit)| unit.army == army).count()
    }
}
