//! Draws the game.

use std::collections::BTreeSet;

use glam::{Vec2, vec2};
use sectorgrid::{movement::*, prelude::*};

use super::combat::GLOW_TICKS;
use super::terrain::{Cover, Tile};
use super::unit::Unit;
use super::world::World;
use crate::common::canvas::{Canvas, Colour};
use crate::common::crowd_picture::{self, SHADOW, TEAMS, WALL};
use crate::common::random::Random;
use crate::legend::Key;
use crate::scenes::paint::{self, GOLD, RED};
use crate::scenes::routes::Routes;
use crate::sim::Army;
use crate::tools::{Gesture, Tool};

const GRASS: Colour = Colour::hex(0x34482f);
const GRASS_LINES: Colour = Colour::hex(0x394e34);
const WATER: Colour = Colour::hex(0x1f4560);
const BRIDGE: Colour = Colour::hex(0x7a6244);
const WOODS: Colour = Colour::hex(0x16291a);
const TREE: Colour = Colour::hex(0x27603a);
const ROOF: [Colour; 2] = [Colour::hex(0xc9975a), Colour::hex(0xa87940)];
const FALLEN: Colour = Colour::hex(0x2a2a22);
const SELECTED: [Colour; 2] = [Colour::hex(0x8fd0ff); 2];
const HIGHLIGHT: Colour = Colour::hex(0xffffff);
const HEALTH: Colour = Colour::hex(0x7fe86f);
const SHOT: Colour = Colour::hex(0xfff3cf);
const SOLDIERS_ROUTE: Colour = Colour::hex(0x9fe8ff).with_opacity(0.6);
const TANKS_ROUTE: Colour = Colour::hex(0xffe066).with_opacity(0.9);

pub fn legend(overlay: &str) -> Vec<Key> {
    let [red, blue, ..] = TEAMS;
    let mut keys = vec![
        Key::disc(SELECTED[0], "selected"),
        Key::disc(blue[0], "yours, moving"),
        Key::disc(blue[1], "yours, at rest"),
        Key::disc(red[0], "enemy, moving"),
        Key::disc(red[1], "enemy, at rest"),
        Key::line(SHADOW, "tank's gun"),
        Key::line(HEALTH, "tank's health"),
        Key::disc(FALLEN, "fallen"),
        Key::line(SHOT, "shot"),
        Key::disc(GOLD, "blast"),
        Key::ring(HIGHLIGHT, "goal"),
        Key::area(ROOF[0], "building"),
        Key::area(WALL, "wall"),
        Key::area(BRIDGE, "bridge"),
        Key::area(WATER, "water"),
        Key::disc(TREE, "woods"),
        Key::area(GRASS, "grass"),
    ];
    if overlay == "routes" {
        keys.push(Key::line(SOLDIERS_ROUTE, "soldiers' shortest path"));
        keys.push(Key::line(TANKS_ROUTE, "tanks' shortest path"));
    }
    keys
}

/// `routes` is given if they are to be shown.
pub fn draw(canvas: &mut Canvas, world: &World, routes: Option<&mut Routes>) {
    ground(canvas, &world.tiles);
    for disc in &world.combat.fallen {
        canvas.small_disc(disc.centre(), 0.8 * disc.radius(), FALLEN);
    }
    obstacles(canvas, world);
    if let Some(routes) = routes {
        routes.draw(canvas, &world.crowd, |unit| {
            Some((unit.goal?, if unit.is_tank() { TANKS_ROUTE } else { SOLDIERS_ROUTE }))
        });
    }
    crowd_picture::draw_agents(canvas, &world.crowd, colours);
    for (_, agent, unit) in world.crowd.iter().filter(|(_, _, unit)| unit.is_tank()) {
        tank(canvas, agent, unit);
    }
    for shot in &world.combat.shots {
        let glow = 1.0 - shot.age as f32 / GLOW_TICKS as f32;
        let tail = shot.to.lerp(shot.from, glow);
        canvas.line(tail, tail.move_towards(shot.to, 1.5), 1.0, SHOT);
        if shot.blast > 0.0 {
            canvas.small_disc(shot.to, shot.blast * (1.2 - 0.6 * glow), GOLD.with_opacity(glow));
        }
    }
    goals(canvas, &world.crowd);
}

/// Shows what a gesture would do.
pub fn preview(canvas: &mut Canvas, world: &World, gesture: &Gesture) {
    let mut mark = |area: Aabb2, colour: Colour, opacity: f32| {
        canvas.rectangle(area.min(), area.max(), colour.with_opacity(opacity));
        canvas.hairline(area.min(), area.max(), colour);
    };
    if matches!(gesture.tool, Tool::Select | Tool::Demolish) && !gesture.is_click() {
        mark(gesture.area(), HIGHLIGHT, 0.1);
    }
    match gesture.tool {
        Tool::Build => world
            .sites(gesture)
            .for_each(|site| mark(site, if world.is_free(site) { ROOF[0] } else { RED }, 0.5)),
        Tool::Demolish => world.buildings_under(gesture).for_each(|site| mark(site, RED, 0.6)),
        _ => {}
    }
}

fn colours(unit: &Unit) -> ([Colour; 2], Colour) {
    if unit.is_selected { (SELECTED, HIGHLIGHT) } else { (TEAMS[unit.army as usize], SHADOW) }
}

fn ground(canvas: &mut Canvas, tiles: &Grid<Tile>) {
    let layout = tiles.layout();
    canvas.rectangle(layout.bounds().min(), layout.bounds().max(), GRASS);
    paint::sector_lines(canvas, layout, GRASS_LINES);
    canvas.sectors(layout, |at| match tiles[at].cover {
        Cover::Water => Some(WATER),
        Cover::Bridge => Some(BRIDGE),
        Cover::Tree => Some(WOODS),
        Cover::Grass | Cover::Wall => None,
    });
}

fn obstacles(canvas: &mut Canvas, World { tiles, buildings, .. }: &World) {
    let (layout, mut walls) = (tiles.layout(), Vec::new());
    for (at, tile) in tiles.cover(canvas.view(1.0)) {
        match tile.cover {
            Cover::Wall => walls.push(layout.sector_bounds(at)),
            Cover::Tree => {
                let mut random = Random::new((at.x as u64) << 32 | at.y as u64);
                let centre =
                    Vec2::from(layout.sector_centre(at)) + 0.15 * Vec2::from(random.in_disc());
                let radius = random.between(0.35, 0.6);
                canvas.small_disc(centre, radius, TREE.with_opacity(random.between(0.55, 1.0)));
            }
            _ => {}
        }
    }
    crowd_picture::draw_walls(canvas, &walls, WALL);
    crowd_picture::draw_walls(canvas, buildings, ROOF[0]);
    for site in buildings {
        canvas.rectangle(site.min(), [site.max()[0], site.centre()[1]], ROOF[1]);
        canvas.hairline(site.min(), site.max(), SHADOW);
    }
}

/// Its turret and its health, over its disc.
fn tank(canvas: &mut Canvas, agent: Agent, unit: &Unit) {
    let (centre, radius) = (Vec2::from(agent.position()), agent.radius());
    if radius * canvas.scale() < 4.0 || !canvas.view(2.0 * radius).contains(centre) {
        return;
    }
    // This covers the dot that shows which way a soldier faces.
    canvas.small_disc(centre, 0.8 * radius, TEAMS[unit.army as usize][1]);
    canvas.line(centre, centre + 1.25 * radius * unit.facing, 0.28 * canvas.scale(), SHADOW);
    canvas.small_disc(centre, 0.5 * radius, SHADOW);
    canvas.small_disc(centre, 0.38 * radius, colours(unit).0[0]);
    if unit.health < unit.kind.health {
        let (corner, size) = (centre + vec2(-radius, 1.15 * radius), vec2(2.0 * radius, 0.25));
        let share = unit.health as f32 / unit.kind.health as f32;
        canvas.rectangle(corner, corner + size, SHADOW);
        canvas.rectangle(corner, corner + size * vec2(share, 1.0), HEALTH);
    }
}

fn goals(canvas: &mut Canvas, crowd: &Crowd<Unit>) {
    let moving = crowd.iter().filter(|&(id, _, unit)| {
        unit.army == Army::Blue && crowd.status(id) == Some(Status::Moving)
    });
    let goals = moving.filter_map(|(_, _, unit)| Some(unit.goal?.map(f32::to_bits)));
    let pixel = canvas.scale().recip();
    for goal in BTreeSet::from_iter(goals) {
        canvas.ring(goal.map(f32::from_bits), 9.0 * pixel, 2.0, HIGHLIGHT);
        canvas.small_disc(goal.map(f32::from_bits), 2.5 * pixel, HIGHLIGHT);
    }
}
