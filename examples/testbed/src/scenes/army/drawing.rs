//! Draws the game.

use std::collections::BTreeSet;

use glam::{Vec2, vec2};
use sectorgrid::{movement::*, prelude::*};

use super::combat::GLOW_TICKS;
use super::terrain::{Cover, Tile};
use super::unit::{Duty, FLYER, TANK, Unit};
use super::world::World;
use crate::common::canvas::{Canvas, Colour};
use crate::common::crowd_picture::{self, SHADOW, TEAMS, WALL};
use crate::common::random::Random;
use crate::legend::Key;
use crate::scenes::paint::{self, GOLD, RED};
use crate::scenes::routes;
use crate::sim::Army;
use crate::tools::{Gesture, Tool};

const GRASS: Colour = Colour::hex(0x34482f);
const GRASS_LINES: Colour = Colour::hex(0x394e34);
const WATER: Colour = Colour::hex(0x1f4560);
const BRIDGE: Colour = Colour::hex(0x7a6244);
const WOODS: Colour = Colour::hex(0x16291a);
const TREE: Colour = Colour::hex(0x27603a);
const ROOF: [Colour; 2] = [Colour::hex(0xc9975a), Colour::hex(0xa87940)];
/// By army.
const GATES: [Colour; 2] = [Colour::hex(0x8c3a30), Colour::hex(0x2f5f94)];
const FALLEN: Colour = Colour::hex(0x2a2a22);
const SELECTED: [Colour; 2] = [Colour::hex(0xc4f0ff), Colour::hex(0x1fb5b0)];
const HIGHLIGHT: Colour = Colour::hex(0xffffff);
const HEALTH: Colour = Colour::hex(0x7fe86f);
const SHOT: Colour = Colour::hex(0xfff3cf);
const SOLDIERS_ROUTE: Colour = Colour::hex(0x9fe8ff).with_opacity(0.6);
const FLYERS_ROUTE: Colour = Colour::hex(0xe0a8ff).with_opacity(0.8);
const TANKS_ROUTE: Colour = Colour::hex(0xffe066).with_opacity(0.9);

pub fn legend(overlay: &str) -> Vec<Key> {
    let [red, blue, ..] = TEAMS;
    let mut keys = vec![
        Key::disc(SELECTED[0], "selected, moving"),
        Key::disc(SELECTED[1], "selected, at rest"),
        Key::disc(blue[0], "yours, moving"),
        Key::disc(blue[1], "yours, at rest"),
        Key::disc(red[0], "enemy, moving"),
        Key::disc(red[1], "enemy, at rest"),
        Key::frame(HIGHLIGHT, "holding"),
        Key::line(SHADOW, "tank's gun"),
        Key::arrow(blue[0], "flyer"),
        Key::line(HEALTH, "health"),
        Key::disc(FALLEN, "fallen"),
        Key::line(SHOT, "shot"),
        Key::disc(GOLD, "blast"),
        Key::ring(HIGHLIGHT, "waypoint or goal"),
        Key::area(GATES[1], "your gate"),
        Key::area(GATES[0], "enemy's gate"),
        Key::area(ROOF[0], "building"),
        Key::area(WALL, "wall"),
        Key::area(BRIDGE, "bridge"),
        Key::area(WATER, "water"),
        Key::disc(TREE, "woods"),
        Key::area(GRASS, "grass"),
    ];
    if overlay == "routes" {
        keys.push(Key::line(SOLDIERS_ROUTE, "soldiers' route"));
        keys.push(Key::line(TANKS_ROUTE, "tanks' route"));
        keys.push(Key::line(FLYERS_ROUTE, "flyers' route"));
    }
    keys
}

pub fn draw(canvas: &mut Canvas, world: &World, shows_routes: bool) {
    ground(canvas, &world.tiles);
    for disc in &world.combat.fallen {
        canvas.small_disc(disc.centre(), 0.8 * disc.radius(), FALLEN);
    }
    obstacles(canvas, world);
    if shows_routes {
        routes::draw(canvas, &world.crowd, |unit| match unit.kind {
            _ if unit.army == Army::Red => None,
            kind if *kind == TANK => Some(TANKS_ROUTE),
            kind if *kind == FLYER => Some(FLYERS_ROUTE),
            _ => Some(SOLDIERS_ROUTE),
        });
    }
    units(canvas, &world.crowd);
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
        Tool::Build | Tool::Gate => world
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
    canvas.sectors(layout, |at| match tiles[at].built.unwrap_or(tiles[at].cover) {
        Cover::Gate(army) => Some(GATES[army as usize]),
        Cover::Water => Some(WATER),
        Cover::Bridge => Some(BRIDGE),
        Cover::Tree => Some(WOODS),
        _ => None,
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
    let roofed = buildings.iter().filter(|(_, cover)| *cover == Cover::Building);
    let roofed = Vec::from_iter(roofed.map(|&(site, _)| site));
    crowd_picture::draw_walls(canvas, &roofed, ROOF[0]);
    roofed
        .iter()
        .for_each(|site| canvas.rectangle(site.min(), [site.max()[0], site.centre()[1]], ROOF[1]));
    buildings.iter().for_each(|(site, _)| canvas.hairline(site.min(), site.max(), SHADOW));
}

fn units(canvas: &mut Canvas, crowd: &Crowd<Unit>) {
    crowd_picture::draw_agents(canvas, crowd, |unit| (*unit.kind != FLYER).then(|| colours(unit)));
    let view = canvas.view(2.0 * TANK.radius);
    let in_view = crowd.iter().filter(|(_, agent, _)| view.contains(agent.position()));
    let (flyers, walkers): (Vec<_>, _) = in_view.partition(|(_, _, unit)| *unit.kind == FLYER);
    for (id, agent, unit) in walkers.into_iter().chain(flyers) {
        let (centre, radius) = (Vec2::from(agent.position()), agent.radius());
        let colour = colours(unit).0[usize::from(crowd_picture::is_at_rest(crowd, id))];
        if *unit.kind == FLYER {
            flyer(canvas, agent, [colour, colours(unit).1]);
        } else if *unit.kind == TANK && radius * canvas.scale() >= 4.0 {
            // This covers the dot that shows which way a soldier faces.
            canvas.small_disc(centre, 0.8 * radius, TEAMS[unit.army as usize][1]);
            let muzzle = centre + 1.25 * radius * unit.aim.unwrap_or(agent.facing().into());
            canvas.line(centre, muzzle, 0.28 * canvas.scale(), SHADOW);
            canvas.small_disc(centre, 0.5 * radius, SHADOW);
            canvas.small_disc(centre, 0.38 * radius, colour);
        }
        if unit.duty == Duty::Hold {
            canvas.hairline(centre - radius, centre + radius, HIGHLIGHT);
        }
        if unit.health < unit.kind.health && radius * canvas.scale() >= 6.0 {
            let (corner, size) = (centre + vec2(-radius, 1.15 * radius), radius * vec2(2.0, 0.2));
            let share = unit.health as f32 / unit.kind.health as f32;
            canvas.rectangle(corner, corner + size, SHADOW);
            canvas.rectangle(corner, corner + size * vec2(share, 1.0), HEALTH);
        }
    }
}

/// An arrowhead, whose shadow falls far from it.
fn flyer(canvas: &mut Canvas, agent: Agent, [colour, rim]: [Colour; 2]) {
    let (centre, nose) =
        (Vec2::from(agent.position()), agent.radius() * Vec2::from(agent.facing()));
    let outline = [vec2(1.4, 0.0), vec2(-0.9, 1.1), vec2(-0.4, 0.0), vec2(-0.9, -1.1)];
    for (shift, size, colour) in [
        (vec2(0.6, -0.9), 1.0, SHADOW.with_opacity(0.45)),
        (Vec2::ZERO, 1.1, rim),
        (Vec2::ZERO, 0.85, colour),
    ] {
        canvas.polygon(
            &outline.map(|corner| (centre + shift + nose.rotate(size * corner)).into()),
            colour,
        );
    }
}

fn goals(canvas: &mut Canvas, crowd: &Crowd<Unit>) {
    let own = crowd.iter().filter(|(_, _, unit)| unit.is_selected);
    let goals =
        own.flat_map(|(id, ..)| crowd.waypoints_left(id)).map(|goal| goal.map(f32::to_bits));
    let pixel = canvas.scale().recip();
    for goal in BTreeSet::from_iter(goals) {
        canvas.ring(goal.map(f32::from_bits), 9.0 * pixel, 2.0, HIGHLIGHT);
        canvas.small_disc(goal.map(f32::from_bits), 2.5 * pixel, HIGHLIGHT);
    }
}
