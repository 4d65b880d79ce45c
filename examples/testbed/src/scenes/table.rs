//! A layer's figures, as the page lists them.

use sectorgrid::{BroadPhaseStats, LayerStats};
use serde::Serialize;

use super::Entry;

#[derive(Serialize)]
pub struct Table {
    title: &'static str,
    rows: Vec<(&'static str, String)>,
}

impl Table {
    pub fn of_counts(title: &'static str, counts: &[(&'static str, usize)]) -> Self {
        Self {
            title,
            rows: counts.iter().map(|&(name, count)| (name, count.to_string())).collect(),
        }
    }

    /// The suggested size is the nearest that the scene takes.
    pub fn of_layer(title: &'static str, stats: LayerStats, entry: &Entry) -> Self {
        let fullest = stats.fullest.map(|(at, count)| format!("{count} in ({}, {})", at.x, at.y));
        let mut rows = vec![
            ("items", stats.items.to_string()),
            ("occupancy", format!("{:.0}% of {}", 100.0 * stats.occupancy(), stats.sectors)),
            ("fullest sector", fullest.unwrap_or("none".into())),
            ("outside the layout", stats.outside.to_string()),
            memory(stats.bytes),
        ];
        if let (Some(size), Some(range)) = (stats.suggested_sector_size, &entry.sector_size) {
            rows.push(("suggested size", range.nearest(size).to_string()));
        }
        Self { title, rows }
    }

    pub fn of_broad_phase(title: &'static str, stats: BroadPhaseStats) -> Self {
        let (pairs, tests) = (stats.pairs.to_string(), stats.tests.to_string());
        Self {
            title,
            rows: vec![("pairs", pairs), ("tests in the last tick", tests), memory(stats.bytes)],
        }
    }
}

fn memory(bytes: usize) -> (&'static str, String) {
    ("memory", format!("{} kB", bytes.div_ceil(1000)))
}
