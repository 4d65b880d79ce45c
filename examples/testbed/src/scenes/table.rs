//! A layer's figures, as the page lists them.

use sectorgrid::{BroadPhaseStats, LayerStats};
use serde::Serialize;

#[derive(Serialize)]
pub struct Table {
    title: &'static str,
    rows: Vec<(&'static str, String)>,
}

impl Table {
    pub fn of_layer(title: &'static str, stats: LayerStats) -> Self {
        let fullest = stats.fullest.map(|(at, count)| format!("{count} in ({}, {})", at.x, at.y));
        let mut rows = vec![
            ("occupancy", format!("{:.0}% of {}", 100.0 * stats.occupancy(), stats.sectors)),
            ("fullest sector", fullest.unwrap_or("none".into())),
            ("outside the layout", stats.outside.to_string()),
            memory(stats.bytes),
        ];
        rows.extend(stats.suggested_sector_size.map(|size| ("suggested size", size.to_string())));
        Self { title, rows }
    }

    pub fn of_broad_phase(title: &'static str, stats: BroadPhaseStats) -> Self {
        let (pairs, tests) = (stats.pairs.to_string(), stats.tests.to_string());
        Self { title, rows: vec![("pairs", pairs), ("tests", tests), memory(stats.bytes)] }
    }
}

fn memory(bytes: usize) -> (&'static str, String) {
    ("memory", format!("{} kB", bytes.div_ceil(1000)))
}
