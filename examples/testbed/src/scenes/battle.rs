//! The `battle` example.

use clap::ValueEnum;
use glam::Vec2;
use sectorgrid::{Error, prelude::*};

use super::paint::{self, CELL};
use super::{Entry, Range, Scene, Setup, Started, Table};
use crate::common::canvas::Canvas;
use crate::common::map::Map;
use crate::legend::Key;
use crate::overlay::{DARK, FLOW, HEAT, LIGHT, Layer};
use crate::picture::{
    self, BLAST, FALLEN, FLASH, Field, GROUND, SHOTS, SLIME, TEXT, UNITS, VIP, WALL,
};
use crate::sim::{Army, Battle, Terrain, Threads, Unit};
use crate::tools::Tool;
use crate::weapons::Weapons;

pub const ENTRY: Entry = Entry {
    name: "battle",
    about: "Two armies fight with every layer.",
    overlays: &["none", "fog", "flow", "crowd", "armies", "zones", "influence", "cells"],
    tools: &[Tool::Attack],
    has_algorithm: false,
    sector_size: Some(Range::whole(1, 4, 32)),
    population: Some(Range::whole(2, 2000, 50_000)),
    ticks_a_second: 30,
    start,
};

struct Fight {
    battle: Battle,
    field: Field,
    fallen: Vec<(Vec2, Army)>,
}

fn start(setup: &Setup) -> Started {
    let map = Map::parse("forts.map", include_str!("../../../battle/forts.map"))?;
    // The map grows until each unit has three open tiles.
    let open = map.rows().flatten().filter(|&&is_wall| !is_wall).count();
    let scale = (3.0 * setup.population as f32 / open as f32).sqrt().ceil() as usize;
    let widen = |row: &[bool]| row.iter().flat_map(|&tile| vec![tile; scale]).collect();
    let rows: Vec<Vec<bool>> = map.rows().flat_map(|row| vec![widen(row); scale]).collect();
    let size = [map.width(), map.height()].map(|side| side * scale as u32);
    let terrain = Terrain::new(size, rows.iter().map(Vec::as_slice))?;

    let mut battle =
        Battle::with_sector_size(terrain, setup.round, Threads::One, setup.sector_size)?;
    battle.deploy(setup.population)?;
    Ok(Box::new(Fight { battle, field: Field::default(), fallen: Vec::new() }))
}

impl Scene for Fight {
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
        self.field.watch(&self.battle);
        self.fallen.extend(self.battle.fallen.iter().map(|unit| (unit.position, unit.army)));
        Ok(())
    }

    fn outcome(&self) -> Option<String> {
        match Army::BOTH.map(|army| self.battle.survivors(army)) {
            [0, 0] => Some("Nobody won: both armies fell.".into()),
            [red, 0] => Some(format!("Red won, with {red} left.")),
            [0, blue] => Some(format!("Blue won, with {blue} left.")),
            _ => None,
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, overlay: &str) {
        canvas.rectangle(self.bounds().min(), self.bounds().max(), GROUND);
        if overlay == "cells" {
            paint::sector_lines(canvas, self.battle.horde.layout(), CELL);
        }
        let radius = Unit::RADIUS.max(canvas.scale().recip());
        for &(position, army) in &self.fallen {
            canvas.small_disc(position, radius, FALLEN[army as usize]);
        }
        picture::draw_walls(canvas, &self.battle);
        let (layer, scale) = (Layer::from_str(overlay, false).ok(), canvas.scale());
        self.field.draw(canvas, &self.battle, layer, scale, |canvas, position, colour| {
            paint::body(canvas, position, radius, colour)
        });
    }

    fn legend(&self, overlay: &str) -> Vec<Key> {
        let [red, blue] = UNITS;
        let mut keys = vec![
            Key::disc(red, "red unit"),
            Key::disc(blue, "blue unit"),
            Key::ring(VIP, "VIP"),
            Key::disc(FALLEN[0], "fallen red"),
            Key::disc(FALLEN[1], "fallen blue"),
            Key::line(SHOTS[0], "red's shot"),
            Key::line(SHOTS[1], "blue's shot"),
            Key::ring(BLAST, "bomb"),
            Key::disc(FLASH, "blast"),
            Key::disc(SLIME.with_opacity(0.4), "slime"),
            Key::ring(red, "red's post"),
            Key::ring(blue, "blue's post"),
            Key::ring(TEXT, "free post"),
            Key::area(WALL, "wall"),
            Key::area(GROUND, "ground"),
        ];
        keys.extend(match Layer::from_str(overlay, false) {
            Ok(Layer::Fog) => vec![
                Key::area(LIGHT.with_opacity(0.3), "red sees it"),
                Key::area(LIGHT.with_opacity(0.1), "red has explored it"),
                Key::area(DARK, "unseen"),
            ],
            Ok(Layer::Flow) => vec![
                Key::tint(FLOW, "near one of red's goals"),
                Key::line(FLOW, "red's way there"),
                Key::disc(LIGHT, "the way's tip"),
            ],
            Ok(Layer::Crowd) => vec![Key::tint(HEAT, "units in a sector: brighter is more")],
            Ok(Layer::Armies) => vec![Key::tint(red, "red leads"), Key::tint(blue, "blue leads")],
            Ok(Layer::Zones) => {
                vec![Key::area(red, "red's hold on a post"), Key::area(blue, "blue's hold")]
            }
            Ok(Layer::Influence) => vec![Key::tint(HEAT, "where red has lost units")],
            Err(_) if overlay == "cells" => vec![Key::line(CELL, "edge of a sector")],
            Err(_) => Vec::new(),
        });
        keys
    }

    fn tables(&self) -> Vec<Table> {
        let [red, blue] = Army::BOTH.map(|army| self.battle.survivors(army));
        vec![
            Table::of_counts("Armies", &[("red", red), ("blue", blue)]),
            Table::of_layer("Crowd", self.battle.troops.stats(), &ENTRY),
            Table::of_layer("PackedGrid of the front", self.battle.horde.stats(), &ENTRY),
            Table::of_layer("RayGrid", self.battle.shots.stats(), &ENTRY),
        ]
    }
}
