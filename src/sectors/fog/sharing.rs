//! Teams that share their vision.

use super::fog_of_war::Fog;
use super::team_set::TeamSet;
use crate::error::{Error, ErrorKind};

impl Fog {
    /// Lets team `with` see what the viewers of team `from` see, or ends that. It goes one way, and
    /// is not passed on. What `with` has been shown stays explored.
    ///
    /// # Errors
    /// If there is no such team, or the two are the same.
    pub fn share_vision(&mut self, from: u8, with: u8, is_shared: bool) -> Result<(), Error> {
        self.check_team("shared vision", "is from", from)?;
        self.check_team("shared vision", "is with", with)?;
        if from == with {
            let detail = format_args!("is from team {from} to itself: it needs two teams");
            return Err(Error::new(ErrorKind::Army, "shared vision", detail));
        }
        let receivers = self.visibility.receivers[usize::from(from)].with(with, is_shared);
        self.set_receivers(from, receivers);
        Ok(())
    }

    /// Takes a number for each team. Those with the same number share their vision both ways, and
    /// all other sharing ends.
    ///
    /// ```
    /// use sectorgrid::prelude::*;
    ///
    /// let mut fog = Fog::new(Layout::new([0.0, 0.0], [10.0, 10.0], [32, 32])?, 3)?;
    /// fog.insert(Viewer::new([55.0, 55.0], 0, 50.0))?;
    /// fog.set_alliances(&[0, 1, 0])?;
    /// assert_eq!(fog.sight_at([55.0, 55.0], 2), Sight::Visible);
    /// fog.set_alliances(&[0, 1, 1])?; // team 2 changes sides
    /// assert_eq!(fog.sight_at([55.0, 55.0], 2), Sight::Explored);
    /// assert_eq!(fog.sight_at([55.0, 55.0], 1), Sight::Unseen);
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is not one number for each team.
    pub fn set_alliances(&mut self, alliances: &[u8]) -> Result<(), Error> {
        let (given, teams) = (alliances.len(), self.teams());
        if given != usize::from(teams) {
            let detail = format_args!("has length {given}: it needs one for each of {teams} teams");
            return Err(Error::new(ErrorKind::Army, "the list of alliances", detail));
        }
        for (from, own) in (0..teams).zip(alliances) {
            let others = (0..teams).zip(alliances);
            let allies =
                others.fold(TeamSet::default(), |set, (team, other)| set.with(team, other == own));
            self.set_receivers(from, allies);
        }
        Ok(())
    }

    /// Whether team `with` sees what the viewers of team `from` see. A team always sees what its
    /// own do.
    pub fn shares_vision(&self, from: u8, with: u8) -> bool {
        self.visibility.receivers.get(usize::from(from)).is_some_and(|teams| teams.contains(with))
    }

    fn set_receivers(&mut self, from: u8, new: TeamSet) {
        let old = std::mem::replace(&mut self.visibility.receivers[usize::from(from)], new);
        old.symmetric_difference(&new).for_each(|team| {
            for (id, _) in self.viewers.iter().filter(|(_, state)| state.viewer.team == from) {
                self.visibility.count_view(id, team, new.contains(team));
            }
        });
    }
}
