//! A picture for each lesson.

use glam::Vec2;
use sectorgrid::{
    Area, Cone, Ring, Step,
    movement::{Crowd, NavGrid, Path},
    prelude::*,
};

use crate::common::canvas::{Canvas, Colour};

const GROUND: Colour = Colour::hex(0x14171d);
const LINES: Colour = Colour::hex(0x20252e);
const WALL: Colour = Colour::hex(0x6b7484);
const WHITE: Colour = Colour::hex(0xf0f2f5);
const RED: Colour = Colour::hex(0xff5747);
const GREEN: Colour = Colour::hex(0x62d645);
const BLUE: Colour = Colour::hex(0x45a8ff);
const GOLD: Colour = Colour::hex(0xffb43c);

const PIXELS: u32 = 640;

pub fn zones(zones: &ZoneGrid<&str>, before: &[Body], after: &[Body]) -> Canvas {
    let legend = [("■ inside  ", BLUE), ("■ entered  ", GREEN), ("■ left", RED)];
    let mut canvas = sheet(zones.layout(), &legend);
    for (_, zone, _) in zones.iter() {
        match zone.area() {
            AnyArea::Disc(disc) => canvas.ring(disc.centre(), disc.radius(), 2.0, WHITE),
            other => canvas.outline(other.aabb().min(), other.aabb().max(), 2.0, WHITE),
        }
    }
    let mut colours = vec![WALL; after.len()];
    for (visits, colour) in [(zones.inside(), BLUE), (zones.entered(), GREEN), (zones.left(), RED)]
    {
        visits.iter().for_each(|&(_, body)| colours[body] = colour);
    }
    for ((old, new), colour) in before.iter().zip(after).zip(colours) {
        canvas.line(old.position(), new.position(), 1.0, colour);
        canvas.disc(new.position(), new.radius(), colour);
    }
    canvas
}

pub fn walls(level: &Grid<bool>, shots: &[(Ray2, Option<Step>)]) -> Canvas {
    let legend = [("/ clear  ", GREEN), ("/ stopped  ", GOLD), ("■ first wall", RED)];
    let mut canvas = sheet(level.layout(), &legend);
    canvas.sectors(level.layout(), |at| {
        let is_hit = shots.iter().any(|(_, wall)| wall.is_some_and(|wall| wall.coord == at));
        level[at].then_some(if is_hit { RED } else { WALL })
    });
    for (shot, wall) in shots {
        let (length, colour) = wall.map_or((shot.length(), GREEN), |wall| (wall.enter, GOLD));
        canvas.line(shot.origin(), shot.point_at(length), 1.5, colour);
        canvas.dot(shot.origin(), 10, WHITE);
    }
    canvas
}

pub fn fog(fog: &Fog) -> Canvas {
    let legend = [("■ visible  ", GOLD), ("■ explored  ", BLUE), ("■ wall", WALL)];
    let mut canvas = sheet(fog.layout(), &legend);
    canvas.sectors(fog.layout(), |at| {
        match (fog.sight_at(fog.layout().sector_centre(at), 0), fog.is_wall(at)) {
            (Sight::Unseen, true) => Some(WALL.with_opacity(0.3)),
            (Sight::Unseen, false) => None,
            (_, true) => Some(WALL),
            (Sight::Explored, false) => Some(BLUE.with_opacity(0.3)),
            (Sight::Visible, false) => Some(GOLD.with_opacity(0.7)),
        }
    });
    fog.iter().for_each(|(_, viewer)| canvas.disc(viewer.position(), 0.4, WHITE));
    canvas
}

pub fn influence(safety: &Grid<InfluenceSector>, range: Disc, refuge: Coord) -> Canvas {
    let legend = [("■ friends  ", BLUE), ("■ foes  ", RED), ("■ best in range", WHITE)];
    let mut canvas = sheet(safety.layout(), &legend);
    canvas.sectors(safety.layout(), |at| {
        let share = safety[at].influence() as f32 / 100.0;
        Some(if share < 0.0 { RED } else { BLUE }.with_opacity(share.abs()))
    });
    let refuge = safety.layout().sector_centre(refuge);
    canvas.ring(range.centre(), range.radius(), 1.0, WHITE);
    canvas.line(range.centre(), refuge, 2.0, WHITE);
    canvas.disc(range.centre(), 0.3, WHITE);
    canvas.dot(refuge, 14, WHITE);
    canvas
}

pub fn flow(field: &FlowField, cost: impl Fn(Coord) -> u8, goal: [f32; 2]) -> Canvas {
    let legend = [("■ goal  ", GOLD), ("■ swamp  ", GREEN), ("■ wall  ", WALL), ("■ no way", RED)];
    let (layout, mut canvas) = (field.layout(), sheet(field.layout(), &legend));
    canvas.sectors(layout, |at| match cost(at) {
        0 => Some(WALL),
        1 => field.next_at(layout.sector_centre(at)).is_none().then_some(RED.with_opacity(0.6)),
        _ => Some(GREEN.with_opacity(0.3)),
    });
    for centre in layout.coords().map(|at| Vec2::from(layout.sector_centre(at))) {
        if let Some(way) = field.direction_at(centre).map(Vec2::from) {
            canvas.line(centre - way * 0.3, centre + way * 0.3, 1.0, BLUE);
            canvas.dot(centre + way * 0.3, 4, BLUE);
        }
    }
    canvas.dot(goal, 20, GOLD);
    canvas
}

pub fn paths(map: &NavGrid, ways: &[(f32, Path)], click: [f32; 2]) -> Canvas {
    let legend = [("/ scout  ", GOLD), ("/ tank  ", BLUE), ("■ swamp  ", GREEN), ("■ click", RED)];
    let mut canvas = sheet(map.layout(), &legend);
    canvas.sectors(map.layout(), |at| match map.grid()[at] {
        0 => Some(WALL),
        1 => None,
        _ => Some(GREEN.with_opacity(0.3)),
    });
    for ((radius, path), (_, colour)) in ways.iter().zip(legend) {
        path.points().windows(2).for_each(|leg| canvas.line(leg[0], leg[1], 2.0, colour));
        path.points().iter().for_each(|&point| canvas.ring(point, *radius, 1.0, colour));
    }
    canvas.dot(click, 10, RED);
    canvas
}

/// Each agent's payload is its track.
pub fn movers(crowd: &Crowd<Vec<[f32; 2]>>, [water, gate]: [u8; 2]) -> Canvas {
    let legend = [("/ red  ", RED), ("/ blue  ", BLUE), ("/ boat  ", GOLD), ("/ hawk", WHITE)];
    let (map, mut canvas) = (crowd.map(), sheet(crowd.map().layout(), &legend));
    let colours = [(0, WALL), (water, BLUE.with_opacity(0.25)), (gate, RED.with_opacity(0.5))];
    canvas.sectors(map.layout(), |at| {
        colours.iter().find(|&&(terrain, _)| terrain == map.grid()[at]).map(|&(_, colour)| colour)
    });
    for ((_, agent, track), (_, colour)) in crowd.iter().zip(legend) {
        track.windows(2).for_each(|leg| canvas.line(leg[0], leg[1], 2.0, colour));
        canvas.disc(agent.position(), agent.radius(), colour);
    }
    canvas
}

pub fn open_worlds(space: &OpenGrid<()>, fleets: [[f32; 2]; 2]) -> Canvas {
    let mut canvas = Canvas::new([0.0, 0.0], [2.0, 1.0], PIXELS, GROUND).with_captions(2, 0);
    canvas.caption(0, &[("■ ship  ", GOLD), ("■ sector in memory", BLUE)]);
    for (left, centre) in [0, PIXELS as i32 / 2].into_iter().zip(fleets.map(Vec2::from)) {
        let (low, high) = (centre - 8.0, centre + 8.0);
        let mut view = Canvas::new(low, high, PIXELS / 2, GROUND).with_captions(1, 0);
        for square in space.grid().iter().map(|(at, _)| space.grid().sector_bounds(at)) {
            view.rectangle(square.min(), square.max(), BLUE.with_opacity(0.35));
            view.hairline(square.min(), square.max(), GROUND);
        }
        space.iter().for_each(|(_, ship, _)| view.dot(ship.position(), 4, GOLD));
        view.caption(0, &[(&format!("{}, {}", centre.x, centre.y), WHITE)]);
        view.hairline(low + 0.1, high - 0.1, WALL);
        canvas.paste(&view, [left, 24]);
    }
    canvas
}

pub fn targeting(
    layout: Layout,
    (ring, cone, bolt): (Ring, Cone, Ray2),
    bodies: &[Body],
    victims: &[Vec<usize>; 3],
) -> Canvas {
    let legend = [("■ ring  ", BLUE), ("■ cone  ", GOLD), ("■ piercing shot", GREEN)];
    let mut canvas = sheet(layout, &legend);
    let specks = Layout::covering(layout.bounds(), 0.05).expect("the level is small");
    canvas.sectors(specks, |at| {
        let speck = Disc::new(specks.sector_centre(at), 0.0);
        let reached = [ring.touches(speck), cone.touches(speck), bolt.cast(speck).is_some()];
        reached.iter().position(|&is| is).map(|weapon| legend[weapon].1.with_opacity(0.25))
    });
    for (id, body) in bodies.iter().enumerate() {
        let weapon = victims.iter().position(|hit| hit.contains(&id));
        let colour = weapon.map_or(WALL.with_opacity(0.5), |weapon| legend[weapon].1);
        canvas.dot(body.position(), 8, colour);
    }
    canvas
}

/// Empty sectors under a legend.
fn sheet(layout: Layout, legend: &[(&str, Colour)]) -> Canvas {
    let bounds = layout.bounds();
    let mut canvas = Canvas::new(bounds.min(), bounds.max(), PIXELS, GROUND).with_captions(1, 0);
    canvas.caption(0, legend);
    for square in layout.coords().map(|at| layout.sector_bounds(at)) {
        canvas.hairline(square.min(), square.max(), LINES);
    }
    canvas
}
