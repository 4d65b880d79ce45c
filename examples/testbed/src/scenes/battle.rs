//! The `battle` example.

use clap::ValueEnum;
use sectorgrid::{Error, prelude::*};

use super::{Dial, Entry, Scene, Settings, Started, Table, paint};
use crate::common::canvas::Canvas;
use crate::common::failure::Failure;
use crate::common::map::Map;
use crate::overlay::Layer;
use crate::picture::Picture;
use crate::sim::{Battle, Terrain, Threads};
use crate::weapons::Weapons;

pub const ENTRY: Entry = Entry {
    name: "battle",
    about: "Two armies fight with every layer.",
    overlays: &["none", "fog", "flow", "crowd", "armies", "zones", "influence", "cells"],
    has_algorithm: false,
    sizes_cells_only: false,
    sector_size: Dial { least: 1.0, usual: 4.0, most: 32.0 },
    population: Dial { least: 2, usual: 2000, most: 50_000 },
    start,
};

struct Field {
    battle: Battle,
    picture: Picture,
}

fn start(settings: &Settings) -> Started {
    if settings.sector_size.fract() != 0.0 {
        return Err(Failure::new("in the battle, the sector size must be a whole number of tiles"));
    }
    let map = Map::parse("forts.map", include_str!("../../../battle/forts.map"))?;
    // The map grows until each unit has three open tiles.
    let open = map.rows().flatten().filter(|&&is_wall| !is_wall).count();
    let scale = (3.0 * settings.population as f32 / open as f32).sqrt().ceil() as usize;
    let widen = |row: &[bool]| row.iter().flat_map(|&tile| vec![tile; scale]).collect();
    let rows: Vec<Vec<bool>> = map.rows().flat_map(|row| vec![widen(row); scale]).collect();
    let size = [map.width(), map.height()].map(|side| side * scale as u32);
    let terrain = Terrain::new(size, rows.iter().map(Vec::as_slice))?;

    let mut battle = Battle::with_sector_size(terrain, 1, Threads::One, settings.sector_size)?;
    battle.deploy(settings.population)?;
    Ok(Box::new(Field { picture: Picture::new(&battle), battle }))
}

impl Scene for Field {
    fn bounds(&self) -> Aabb2 {
        self.battle.terrain.tiles().bounds()
    }

    fn population(&self) -> usize {
        self.battle.units.len()
    }

    fn suffer(&mut self, weapons: &Weapons) -> usize {
        let mut struck = 0;
        for unit in &mut self.battle.units {
            if let Some(cause) = weapons.strike(unit.body()) {
                unit.hurt(u32::MAX, cause);
                struck += 1;
            }
        }
        for (_, _, vip) in self.battle.vips.iter_mut().filter(|vip| weapons.strike(vip.1).is_some())
        {
            vip.hurt(u32::MAX);
            struck += 1;
        }
        struck
    }

    fn tick(&mut self) -> Result<(), Error> {
        self.battle.tick(|_| {})?;
        self.picture.watch(&self.battle);
        Ok(())
    }

    fn draw(&self, overlay: &str) -> Canvas {
        let mut canvas = self.picture.draw(&self.battle, Layer::from_str(overlay, false).ok());
        if overlay == "cells" {
            let sectors = self.battle.horde.layout();
            for cell in sectors.coords().map(|coord| sectors.sector_bounds(coord)) {
                canvas.hairline(cell.min(), cell.max(), paint::CELL);
            }
        }
        canvas
    }

    fn tables(&self) -> Vec<Table> {
        vec![
            Table::of_layer("PackedGrid", self.battle.horde.stats()),
            Table::of_layer("RayGrid", self.battle.shots.stats()),
            Table::of_layer("Crowd", self.battle.troops.stats()),
        ]
    }
}
