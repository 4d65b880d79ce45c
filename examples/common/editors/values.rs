//! A set of cell values, written as in `1,65-80`.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::super::failure::quote;

#[derive(Clone, Debug, PartialEq)]
pub struct Values(Vec<RangeInclusive<u32>>);

impl Values {
    /// Those of the cells that are set.
    pub fn of(cells: &[u32]) -> Self {
        let runs = cells.chunk_by(u32::eq).map(|run| run[0]);
        let values = Vec::from_iter(BTreeSet::from_iter(runs.filter(|&value| value != 0)));
        Self(values.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..=run[run.len() - 1]).collect())
    }

    pub fn contains(&self, value: u32) -> bool {
        self.0.iter().any(|range| range.contains(&value))
    }

    pub fn count(&self) -> usize {
        self.0.iter().cloned().map(Iterator::count).sum()
    }
}

impl FromStr for Values {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let range = |part: &str| {
            let (low, high) = part.split_once('-').unwrap_or((part, part));
            match (low.trim().parse(), high.trim().parse()) {
                (Ok(low), Ok(high)) if low <= high => Ok(low..=high),
                _ => {
                    Err(format!("{} is not a whole number, or a range such as 65-80", quote(part)))
                }
            }
        };
        list.split(',').map(range).collect::<Result<_, _>>().map(Self)
    }
}

/// Short enough for a message.
impl fmt::Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let shown = self.0.iter().take(8).map(|range| match range.clone().into_inner() {
            (low, high) if low == high => low.to_string(),
            (low, high) => format!("{low}-{high}"),
        });
        let more = if self.0.len() > shown.len() { ",..." } else { "" };
        write!(f, "[{}{more}]", Vec::from_iter(shown).join(","))
    }
}
