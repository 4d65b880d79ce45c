//! Saving an `Order` as a plain value, and the state of its plan.

use super::lengths::{Point, is_length};
use crate::error::Error;
use crate::geometry::{Shape, is_valid_point};
use crate::movement::crowd::agent::AgentId;
use crate::movement::crowd::order::{Aim, Formation, Order, Pattern};
use crate::movement::crowd::orders::{Bend, March, Plan};
use crate::support::save::{Exact, require, save_fields, save_through, save_variants};
use glam::Vec2;

enum SavedAim {
    To(Point),
    Patrol(u32),
    Approach((Shape, Exact<f32>)),
    Chase((AgentId, Exact<f32>)),
}

save_variants!([] SavedAim as "Aim" {
    "To" => To(point),
    "Patrol" => Patrol(lap),
    "Approach" => Approach(target),
    "Chase" => Chase(target),
});

enum SavedFormation {
    Rows(u64),
    Keep,
    Offsets(Vec<Point>),
}

save_variants!([] SavedFormation as "Formation" {
    "Rows" => Rows(abreast),
    "Keep" => Keep,
    "Offsets" => Offsets(offsets),
});
save_through!([] Formation as SavedFormation);

impl Formation {
    #[inline]
    fn save(&self) -> SavedFormation {
        match self.pattern {
            Pattern::Rows(abreast) => SavedFormation::Rows(abreast as u64),
            Pattern::Keep => SavedFormation::Keep,
            Pattern::Offsets => {
                SavedFormation::Offsets(self.offsets.iter().copied().map(Exact).collect())
            }
        }
    }
}

impl SavedFormation {
    #[inline]
    fn load(self) -> Result<Formation, Error> {
        Ok(match self {
            Self::Rows(abreast) => Formation::rows(abreast.try_into().unwrap_or(usize::MAX)),
            Self::Keep => Formation::keep(),
            Self::Offsets(offsets) => Formation::from_offsets(offsets),
        })
    }
}

struct OrderValue {
    aim: SavedAim,
    waypoints: Vec<Point>,
    formation: Option<Formation>,
    facing: Option<Point>,
}

save_fields!([] OrderValue as "Order" {
    "aim" => aim,
    "waypoints" => waypoints,
    "formation" => formation,
    "facing" => facing,
});
save_through!([] Order as OrderValue);

impl Order {
    #[inline]
    fn save(&self) -> OrderValue {
        let aim = match self.aim {
            Aim::Point(point) => SavedAim::To(Exact(point)),
            Aim::Patrol(lap) => SavedAim::Patrol(lap as u32),
            Aim::Approach(shape, range) => SavedAim::Approach((shape, Exact(range))),
            Aim::Chase(target, range) => SavedAim::Chase((target, Exact(range))),
        };
        let waypoints = self.waypoints.iter().copied().map(Exact).collect();
        OrderValue {
            aim,
            waypoints,
            formation: (*self.formation).clone(),
            facing: self.facing.map(Exact),
        }
    }
}

impl OrderValue {
    #[inline]
    fn load(self) -> Result<Order, Error> {
        let aim = match self.aim {
            SavedAim::To(Exact(point)) => Aim::Point(point),
            SavedAim::Patrol(lap) => Aim::Patrol(lap as usize),
            SavedAim::Approach((shape, Exact(range))) => Aim::Approach(shape, range),
            SavedAim::Chase((target, Exact(range))) => Aim::Chase(target, range),
        };
        let waypoints = self.waypoints.into_iter().map(Into::into).collect();
        let order = Order {
            aim,
            waypoints,
            formation: self.formation.into(),
            facing: self.facing.map(Into::into),
        };
        require(order.lap() <= order.waypoints.len(), "a patrol has more points than its order")
            .map(|()| order)
    }
}

struct SavedMarch {
    /// Each bend's x and y, and how far along it is.
    line: Vec<Exact<[f32; 3]>>,
    leg: u32,
    checked_on: u64,
    /// How far the anchor has come and its pace, and then its goal, its extent and where it faces.
    vectors: [Point; 4],
    /// Whether it ends short, and whether it has newcomers.
    state: (bool, bool),
}

save_fields!([] SavedMarch as "March" {
    "line" => line,
    "leg" => leg,
    "checked_on" => checked_on,
    "vectors" => vectors,
    "state" => state,
});

pub(super) struct SavedPlan {
    order: Order,
    beyond: Vec<Exact<f32>>,
    march: Option<SavedMarch>,
}

save_fields!([] SavedPlan as "Plan" { "order" => order, "beyond" => beyond, "march" => march });

impl SavedPlan {
    #[inline]
    pub fn of(plan: &Plan) -> Self {
        let march = plan.march.as_ref().map(|march| SavedMarch {
            line: march
                .line
                .iter()
                .map(|bend| Exact(bend.position.extend(bend.along).into()))
                .collect(),
            leg: march.leg,
            checked_on: march.checked_on,
            vectors: [
                Vec2::new(march.travelled, march.pace),
                march.goal,
                march.extent,
                march.forward,
            ]
            .map(|vector| Exact(vector.into())),
            state: (march.is_short, march.has_newcomers),
        });
        Self {
            order: plan.order.clone(),
            beyond: plan.beyond.iter().copied().map(Exact).collect(),
            march,
        }
    }

    /// It has no ring yet.
    #[inline]
    pub fn load(self) -> Result<Plan, Error> {
        self.order.check()?;
        let beyond: Vec<f32> = self.beyond.into_iter().map(Into::into).collect();
        let holds = beyond.len() == self.order.waypoints.len() + 1
            && beyond.iter().all(|&length| is_length(length));
        require(holds, "an order's legs do not fit its waypoints")?;
        let mut plan = Plan { order: self.order, beyond, ring: None, march: None.into() };
        if let Some(SavedMarch {
            line,
            leg,
            checked_on,
            vectors,
            state: (is_short, has_newcomers),
        }) = self.march
        {
            let [progress, goal, extent, forward] = vectors.map(|Exact(vector)| Vec2::from(vector));
            let holds = plan.order.formation.is_some()
                && (leg as usize) < plan.legs()
                && line.len() != 1
                && line.is_sorted_by(|a, b| a.0[2] < b.0[2])
                && line.iter().flat_map(|bend| bend.0).chain([progress.x]).all(is_length)
                && [goal, extent].iter().all(|vector| is_length(vector.length()))
                && extent.min_element() >= 0.0
                && is_valid_point([progress.y])
                && progress.y >= 0.0
                && forward.length() < 1.01;
            require(holds, "a formation is in no possible state")?;
            let line = line
                .iter()
                .map(|&Exact([x, y, along])| Bend { position: Vec2::new(x, y), along })
                .collect();
            let (travelled, pace) = progress.into();
            *plan.march = Some(March {
                line,
                leg,
                goal,
                is_short,
                checked_on,
                travelled,
                pace,
                extent,
                forward,
                has_newcomers,
            });
        }
        Ok(plan)
    }
}
