//! Stage 4 on its own, for a game that keeps its bodies in a slice.

use super::mover::{check_time_step, tamed};
use super::passes::{Passes, Spring, State};
use super::{Contacts, Mover, Tether};
use crate::support::reuse::reusing_clone;
use crate::{Error, ErrorKind};
use std::fmt;

/// With nothing to take its speed back afterwards, the spring has to be gentle.
const SPRING: Spring = Spring::new(4.0, 10.0);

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
    passes: Passes,
    pub(super) count: u32,
}

reusing_clone!([] Solver { count } scratch { passes });

impl Solver {
    /// A solver that goes over every contact this many times. A tall stack needs more than a crowd,
    /// and 8 is a fair start.
    ///
    /// # Errors
    /// Unless `passes` is from 1 to 1,000.
    pub fn new(passes: u32) -> Result<Self, Error> {
        check_count("the number of passes", passes)?;
        Ok(Self { passes: Passes::default(), count: passes })
    }

    /// How many times it goes over every contact.
    pub fn passes(&self) -> u32 {
        self.count
    }

    /// Changes the movers' velocities, and not their positions. Ids are places in `movers`. The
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
        check_time_step(time_step)?;
        movers
            .iter()
            .enumerate()
            .try_for_each(|(index, mover)| mover.check().map_err(|error| error.at(index)))?;
        let check_ends = |subject, index: usize, (a, b): (usize, usize)| {
            let (id, len) = (a.max(b), movers.len().min(u32::MAX as usize));
            let complaint = format_args!("names mover {id}: there are only {len}");
            if id < len {
                Ok(())
            } else {
                Err(Error::new(ErrorKind::StaleId, subject, complaint).at(index))
            }
        };
        for (index, lasting) in contacts.lasting.iter().enumerate() {
            check_ends("contact", index, lasting.touch.pair)?;
        }
        for (index, tether) in tethers.iter().enumerate() {
            tether.check().map_err(|error| error.at(index)).and(check_ends(
                "tether",
                index,
                tether.ends,
            ))?;
        }

        let passes = &mut self.passes;
        passes.states.clear();
        passes
            .states
            .extend(movers.iter().map(|mover| State { velocity: mover.velocity, moved: [0.0; 2] }));
        passes.prepare(movers, (&contacts.lasting, tethers), |place| place, time_step);
        passes.warm_start();
        (0..self.count).for_each(|_| passes.pass(SPRING));
        passes.end_time_step();
        passes.finish(movers, &mut contacts.lasting, tethers);
        movers
            .iter_mut()
            .zip(&passes.states)
            .for_each(|(mover, state)| mover.velocity = tamed(state.velocity));
        Ok(())
    }
}

pub(super) fn check_count(subject: &'static str, count: u32) -> Result<(), Error> {
    let complaint = format_args!("is {count}: it must be from 1 to 1000");
    if (1..=1000).contains(&count) {
        Ok(())
    } else {
        Err(Error::new(ErrorKind::Setting, subject, complaint))
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Solver").field("passes", &self.count).finish_non_exhaustive()
    }
}
