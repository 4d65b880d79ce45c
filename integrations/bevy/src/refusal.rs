//! Reports the values that a layer refuses.

use bevy::ecs::entity::{Entities, EntityHashMap};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sectorgrid::Error;

/// A layer refused an entity's transform, component or order. It is logged as a warning too.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Refused {
    /// Whose value it was.
    pub entity: Entity,
    /// It names the value and the rule.
    pub error: Error,
}

#[derive(SystemParam)]
pub(crate) struct Reporter<'w, 's> {
    messages: MessageWriter<'w, Refused>,
    entities: &'w Entities,
    last_errors: Local<'s, EntityHashMap<Error>>,
}

impl Reporter<'_, '_> {
    pub fn report(&mut self, entity: Entity, error: Error) {
        warn!("{entity} is refused: {error}");
        self.messages.write(Refused { entity, error });
    }

    /// For a call that is retried. An error that lasts is reported once, however often that is.
    pub fn report_if_new(&mut self, entity: Entity, outcome: Result<(), Error>) {
        let Err(error) = outcome else {
            self.last_errors.remove(&entity);
            return;
        };
        if self.last_errors.get(&entity) != Some(&error) {
            // Dropping the despawned only when the map is full keeps the cost amortised.
            if self.last_errors.len() == self.last_errors.capacity() {
                self.last_errors.retain(|&entity, _| self.entities.contains(entity));
            }
            self.last_errors.insert(entity, error.clone());
            self.report(entity, error);
        }
    }
}
