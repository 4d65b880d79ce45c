//! Saving an `Agent` as a plain value, which has no format number.
//!
//! One that has only the first five fields is saved as just those. Any other is marked by a body
//! that is in no group, which no valid agent has, and its groups are in a sixth field.

use crate::geometry::{Body, Groups};
use crate::movement::crowd::agent::Agent;
use crate::movement::nav_grid::ClassId;
use crate::support::save::{Exact, Names, ReadFields, WriteFields, save_fields};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const NAMES: Names = Names {
    name: "Agent",
    fields: &["body", "velocity", "speed", "mass", "passes_through", "more"],
};

struct More {
    groups: Groups,
    class: ClassId,
    blocks: Groups,
    acceleration: Option<Exact<f32>>,
    turn_rate: Option<Exact<f32>>,
    facing: Exact<[f32; 2]>,
}

save_fields!([] More as "More" {
    "groups" => groups,
    "class" => class,
    "blocks" => blocks,
    "acceleration" => acceleration,
    "turn_rate" => turn_rate,
    "facing" => facing,
});

fn field_count(body: &Body) -> usize {
    if body.groups == Groups::NONE { 6 } else { 5 }
}

impl Serialize for Agent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { body, velocity, speed, mass, passes_through, class, blocks, .. } = *self;
        let plain = Self::new([0.0; 2], 0.0, 0.0);
        let is_plain = (class, blocks, self.facing) == (plain.class, plain.blocks, plain.facing)
            && (self.acceleration, self.turn_rate) == (None, None);
        let more = Some(More {
            groups: body.groups,
            class,
            blocks,
            acceleration: self.acceleration.map(Exact),
            turn_rate: self.turn_rate.map(Exact),
            facing: Exact(self.facing),
        });
        let body = if is_plain { body } else { body.in_groups(Groups::NONE) };
        let fields = (&body, &Exact(velocity), &Exact(speed), &Exact(mass), &passes_through, &more);
        fields.write(NAMES, field_count(&body), serializer)
    }
}

impl<'de> Deserialize<'de> for Agent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (body, Exact(velocity), Exact(speed), Exact(mass), passes_through, more) =
            ReadFields::read(NAMES, field_count, deserializer)?;
        let plain =
            Self { body, velocity, speed, mass, passes_through, ..Self::new([0.0; 2], 0.0, 0.0) };
        let Some(More { groups, class, blocks, acceleration, turn_rate, facing }) = more else {
            return Ok(plain);
        };
        let [acceleration, turn_rate] = [acceleration, turn_rate].map(|value| value.map(f32::from));
        Ok(Self {
            class,
            blocks,
            acceleration,
            turn_rate,
            facing: facing.0,
            ..plain.in_groups(groups)
        })
    }
}
