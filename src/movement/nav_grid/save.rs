//! Saving a map.

use super::class::MoveClass;
use super::map::{NavGrid, count_widths};
use crate::error::Error;
use crate::grid::{Grid, Layout};
use crate::support::save::{Exact, Format, charge, require, save_fields, save_through};

/// Each run of terrains is saved as the first of them. Its cost is `None` if each costs its number.
struct SavedClass {
    costs: Vec<(u8, Option<u8>)>,
    speeds: Vec<(u8, Exact<f32>)>,
}

save_fields!([] SavedClass as "MoveClass" { "costs" => costs, "speeds" => speeds });
save_through!([] MoveClass as SavedClass);

/// The first terrain of each run whose values are the same, with that value.
#[inline]
fn runs<T: PartialEq>(value: impl Fn(u8) -> T + Copy) -> impl Iterator<Item = (u8, T)> {
    let values = (0..=u8::MAX).map(move |terrain| (terrain, value(terrain)));
    values.filter(move |(terrain, own)| *terrain == 0 || *own != value(terrain - 1))
}

impl MoveClass {
    #[inline]
    fn save(&self) -> SavedClass {
        let speeds = runs(|terrain| self.speed(terrain).to_bits());
        SavedClass {
            costs: runs(|terrain| Some(self.cost(terrain)).filter(|&cost| cost != terrain))
                .collect(),
            speeds: speeds.map(|(first, bits)| (first, Exact(f32::from_bits(bits)))).collect(),
        }
    }
}

impl SavedClass {
    #[inline]
    fn load(self) -> Result<MoveClass, Error> {
        fn are_runs<T>(runs: &[(u8, T)]) -> bool {
            runs.first().is_some_and(|run| run.0 == 0) && runs.is_sorted_by(|a, b| a.0 < b.0)
        }
        fn at<T: Copy>(runs: &[(u8, T)], terrain: u8) -> T {
            runs[runs.partition_point(|run| run.0 <= terrain) - 1].1
        }
        let holds = are_runs(&self.costs) && are_runs(&self.speeds);
        require(holds, "a class's terrains do not rise from 0")?;
        charge(|| 2 * size_of::<MoveClass>() as u64)?;
        let class = MoveClass::new(|terrain| at(&self.costs, terrain).unwrap_or(terrain));
        Ok(class.with_speeds(|terrain| at(&self.speeds, terrain).0))
    }
}

/// All that is derived from the terrain is made again.
struct SavedNavGrid {
    version: Format<2>,
    layout: Layout,
    max_radius: Exact<f32>,
    terrain: Vec<u8>,
    /// Format 1 has only the default class.
    classes: Option<Vec<SavedClass>>,
}

save_fields!([] SavedNavGrid as "NavGrid" {
    "version" => version,
    "layout" => layout,
    "max_radius" => max_radius,
    "costs" => terrain,
    "classes" => classes,
} counts [4, 5]);

save_through!([] NavGrid as SavedNavGrid);

impl NavGrid {
    #[inline]
    fn save(&self) -> SavedNavGrid {
        SavedNavGrid {
            version: Format::NEWEST,
            layout: self.layout(),
            max_radius: Exact(self.max_radius()),
            terrain: self.grid().as_slice().to_vec(),
            classes: Some(self.classes().map(|(_, class)| class.save()).collect()),
        }
    }
}

impl SavedNavGrid {
    #[inline]
    fn load(self) -> Result<NavGrid, Error> {
        let Self { layout, max_radius: Exact(max_radius), terrain, classes, .. } = self;
        require(terrain.len() == layout.sector_count(), "the map's costs do not fill its layout")?;
        let classes = classes.unwrap_or_else(|| vec![MoveClass::default().save()]);
        require((1..=256).contains(&classes.len()), "the map has no class, or too many")?;
        let classes = classes.into_iter().map(SavedClass::load).collect::<Result<Vec<_>, _>>()?;
        // For each width, some bytes for each block and a chequered map's regions, or else its empty
        // tables. The rest is scratch for building them.
        let widths = count_widths(&layout, max_radius)? as u64;
        let built = classes.iter().filter(|class| class.even_cost().is_none()).count() as u64;
        charge(|| {
            (16 * widths * built + 32) * layout.padded_count()
                + 2048 * widths * (classes.len() as u64 - 1)
        })?;
        let sectors = Grid::from_fn(layout, |at| terrain[layout.index_unchecked(at).get()]);
        let mut map = NavGrid::without_classes(sectors, max_radius);
        classes.into_iter().try_for_each(|class| map.add_class(class).map(|_| ()))?;
        Ok(map)
    }
}
