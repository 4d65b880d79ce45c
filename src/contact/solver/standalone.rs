//! The solver on its own, for a game that keeps its bodies in a slice.

use super::body_pair::BodyState;
use super::contact_solver::{ContactSolver, ITERATIONS};
use super::impacts::ContactPlane;
use super::softness::Softness;
use super::tether::Tether;
use super::timing::Timing;
use crate::contact::contacts::Contacts;
use crate::contact::mover::{Mover, clamp_to_limit};
use crate::error::{Error, ErrorKind};
use crate::geometry::TIME_STEP;
use crate::support::memory::reusing_clone;
use glam::Vec2;
use std::fmt;

/// Gentle, since no relaxing pass takes back the speed that it gives.
const SOFTNESS: Softness = Softness::new(4.0, 10.0);

/// Changes velocities so that contacts and tethers hold: projected Gauss-Seidel with warm starting.
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let cue = Mover::new([0.0, 0.0], 1.0).with_velocity([3.0, 0.0]).with_bounce(1.0);
/// let mut balls = [cue, Mover::new([2.0, 0.0], 1.0)];
/// let [a, b] = balls.map(|ball| Disc::new(ball.position(), 1.0));
///
/// let mut contacts = Contacts::new();
/// contacts.update(Contact2::between(a, b).map(|contact| (0, 1, contact)))?;
/// Solver::new(8)?.solve(&mut balls, &mut contacts, &mut [], 0.1)?;
/// assert_eq!(balls.map(|ball| ball.velocity()), [[0.0, 0.0], [3.0, 0.0]]);
/// # Ok::<(), sectorgrid::Error>(())
/// ```
pub struct Solver {
    solver: ContactSolver,
    passes: u32,
}

reusing_clone!([] Solver { passes } scratch { solver });

impl Solver {
    /// A solver that goes over every contact this many times. A tall stack needs more than a crowd,
    /// and 8 is a fair start.
    ///
    /// # Errors
    /// Unless `passes` is from 1 to 1,000.
    pub fn new(passes: u32) -> Result<Self, Error> {
        ITERATIONS.check("the number of passes", "is", passes)?;
        Ok(Self { solver: ContactSolver::default(), passes })
    }

    /// How many times it goes over every contact.
    pub fn passes(&self) -> u32 {
        self.passes
    }

    /// Changes the movers' velocities, and not their positions. Ids are indices into `movers`. The
    /// contacts and tethers keep their impulses for the next call.
    ///
    /// # Errors
    /// If a mover, a tether or the time step is bad, or an id is past the end of `movers`. Nothing
    /// changes then.
    pub fn solve(
        &mut self,
        movers: &mut [Mover],
        contacts: &mut Contacts<usize>,
        tethers: &mut [Tether<usize>],
        time_step: f32,
    ) -> Result<(), Error> {
        TIME_STEP.check("the time step", "is", time_step)?;
        movers
            .iter()
            .enumerate()
            .try_for_each(|(index, mover)| mover.check().map_err(|error| error.at(index)))?;
        let check_ends = |subject, index: usize, (a, b): (usize, usize)| {
            let (id, len) = (a.max(b), movers.len().min(u32::MAX as usize));
            let detail = format_args!("names mover {id}: there are only {len}");
            if id < len {
                Ok(())
            } else {
                Err(Error::new(ErrorKind::StaleId, subject, detail).at(index))
            }
        };
        for (index, persistent) in contacts.persistent.iter().enumerate() {
            check_ends("contact", index, persistent.touch.pair)?;
        }
        for (index, tether) in tethers.iter().enumerate() {
            tether.check().map_err(|error| error.at(index)).and(check_ends(
                "tether",
                index,
                tether.ends,
            ))?;
        }

        let solver = &mut self.solver;
        solver.states.clear();
        solver.states.extend(
            movers.iter().map(|mover| BodyState {
                velocity: mover.velocity.into(),
                displacement: Vec2::ZERO,
            }),
        );
        let timing = Timing::new(time_step, time_step, 1);
        solver.prepare(movers, &contacts.persistent, tethers, |index| index, Vec2::ZERO, timing);
        solver.warm_start();
        // The game found these contacts itself, so each stands as it is.
        solver.resolve_impacts(&|index, _| {
            let contact = contacts.persistent[index].touch.contact;
            Some(ContactPlane { normal: contact.normal.into(), separation: -contact.depth })
        });
        for pass in 1..=self.passes {
            solver.solve(SOFTNESS, pass == self.passes);
        }
        solver.finish(movers, &mut contacts.persistent, tethers);
        for (mover, state) in movers.iter_mut().zip(&solver.states) {
            mover.velocity = clamp_to_limit(state.velocity);
        }
        Ok(())
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Solver").field("passes", &self.passes).finish_non_exhaustive()
    }
}
