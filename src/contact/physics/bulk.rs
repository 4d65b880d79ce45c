//! The public face of the world: reading and steering many bodies at once.

use super::physics_world::Physics;
use crate::broadphase::ProxyId;
use crate::contact::mover::Mover;
use crate::error::{Error, FirstError};
use crate::geometry::check_point;

impl<T> Physics<T> {
    /// Every body's position, in the order of ids.
    pub fn positions(&self) -> impl Iterator<Item = (ProxyId, [f32; 2])> + Clone {
        self.iter().map(|(id, mover, _)| (id, mover.position))
    }

    /// Every body's velocity, in the order of ids.
    pub fn velocities(&self) -> impl Iterator<Item = (ProxyId, [f32; 2])> + Clone {
        self.iter().map(|(id, mover, _)| (id, mover.velocity))
    }

    /// [`set_velocity`](Self::set_velocity) for many.
    ///
    /// # Errors
    /// Names the first bad item. The others are taken even so.
    pub fn set_velocities(
        &mut self,
        velocities: impl IntoIterator<Item = (ProxyId, impl Into<[f32; 2]>)>,
    ) -> Result<(), Error> {
        let mut error = FirstError::default();
        for (index, (id, velocity)) in velocities.into_iter().enumerate() {
            if let Err(bad) = self.set_velocity(id, velocity) {
                error.note(index, || Err(bad));
            }
        }
        error.or(())
    }

    /// Gives each body that is not immovable the velocity that `steer` returns for it, in the order
    /// of ids. Walls cost nothing.
    ///
    /// ```
    /// use sectorgrid::prelude::*;
    ///
    /// let mut world = Physics::default();
    /// let puck = Mover::new([0.0, 0.0], 1.0).with_velocity([8.0, 0.0]);
    /// let puck = world.insert(Disc::new([0.0, 0.0], 0.5), puck, 0.75)?; // the payload is its drag
    /// world.steer_all(|_, mover, &mut drag| mover.velocity().map(|part| part * drag))?;
    /// assert!(world.velocities().eq([(puck, [6.0, 0.0])]));
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    ///
    /// # Errors
    /// Names the first bad velocity, whose body keeps the one that it had. The others are taken
    /// even so.
    pub fn steer_all<V: Into<[f32; 2]>>(
        &mut self,
        mut steer: impl FnMut(ProxyId, Mover, &mut T) -> V,
    ) -> Result<(), Error> {
        let (mut error, mut index) = (FirstError::default(), 0);
        for slot in self.simulation.non_static.iter() {
            let (id, mover) = (self.payloads.by_slot()[slot], &mut self.simulation.movers[slot]);
            let Some(payload) = self.payloads.get_mut(id).filter(|_| !mover.is_immovable()) else {
                continue;
            };
            let velocity = steer(id, *mover, payload).into();
            match check_point("mover", "velocity", velocity) {
                Ok(()) => mover.velocity = velocity,
                bad => error.note(index, || bad),
            }
            index += 1;
        }
        error.or(())
    }
}
