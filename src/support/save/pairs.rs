//! Saving a pair tracker.

use super::macros::save_fields;
use super::validate::require;
use crate::error::Error;
use crate::support::pair_tracker::PairTracker;

pub(crate) struct SavedPairs<P> {
    current: Vec<P>,
    began: Vec<P>,
    ended: Vec<P>,
}

save_fields!(P [P] SavedPairs<P> as "SavedPairs" {
    "current" => current,
    "began" => began,
    "ended" => ended,
});

impl<P: Copy> PairTracker<P> {
    pub fn save(&self) -> SavedPairs<P> {
        SavedPairs {
            current: self.current().to_vec(),
            began: self.began.clone(),
            ended: self.ended.clone(),
        }
    }
}

impl<P: Ord> SavedPairs<P> {
    pub fn load<K: Ord>(
        self,
        key: impl Fn(&P) -> K,
        is_valid: impl Fn(&P) -> bool,
    ) -> Result<PairTracker<P>, Error> {
        let Self { current, began, ended } = self;
        for list in [&current, &began, &ended] {
            let is_sorted = list.is_sorted_by(|a, b| a < b && key(a) < key(b));
            require(is_sorted && list.iter().all(&is_valid), "its pairs are out of order")?;
        }
        let is_current = |pair: &P| current.binary_search(pair).is_ok();
        require(
            began.iter().all(is_current) && !ended.iter().any(is_current),
            "its events and its pairs disagree",
        )?;
        Ok(PairTracker::from_parts(current, began, ended))
    }
}
