//! Draws a battle. It only reads, so it cannot change the outcome.

use glam::Vec2;
use sectorgrid::{Area, prelude::*};

use crate::common::canvas::{Canvas, Colour};
use crate::overlay::Layer;
use crate::sim::{Army, Battle, Ordnance, Post, Unit};

pub const GROUND: Colour = Colour::hex(0x14171d);
pub const WALL: Colour = Colour::hex(0x4a515e);
pub const TEXT: Colour = Colour::hex(0xd5d9e0);
pub const SLIME: Colour = Colour::hex(0x62d645);
pub const BLAST: Colour = Colour::hex(0xffb43c);
pub const FLASH: Colour = Colour::hex(0xfff3cf);
pub const VIP: Colour = Colour::hex(0xffffff);
// By army.
pub const UNITS: [Colour; 2] = [Colour::hex(0xff5747), Colour::hex(0x45a8ff)];
pub const SHOTS: [Colour; 2] = [Colour::hex(0xffc9a8), Colour::hex(0xb5ecff)];
pub const FALLEN: [Colour; 2] = [Colour::hex(0x47231f), Colour::hex(0x1c334d)];

const LONGEST_SIDE: f32 = 1024.0;
/// A blast lasts one tick, which the eye and most frames would miss.
const GLOW_TICKS: u64 = 5;

pub struct Picture {
    /// The walls, and the fallen so far.
    ground: Canvas,
    field: Field,
    pixels_a_tile: f32,
}

impl Picture {
    pub fn new(battle: &Battle) -> Self {
        let tiles = battle.terrain.tiles();
        let bounds = tiles.bounds();
        let side = Vec2::from(bounds.size()).max_element();
        // Whole pixels keep every wall equally thick.
        let fit = LONGEST_SIDE / side;
        let pixels_a_tile = if fit < 1.0 { fit } else { fit.floor().min(24.0) };
        let pixels = (side * pixels_a_tile) as u32;
        let mut ground =
            Canvas::new(bounds.min(), bounds.max(), pixels, GROUND).with_captions(3, 46);
        draw_walls(&mut ground, battle);
        Self { ground, field: Field::default(), pixels_a_tile }
    }

    /// Call it after every tick, drawn or not, to note what leaves a mark.
    pub fn watch(&mut self, battle: &Battle) {
        for unit in &battle.fallen {
            self.ground.dot(unit.position, self.unit_pixels(), FALLEN[unit.army as usize]);
        }
        self.field.watch(battle);
    }

    pub fn draw(&self, battle: &Battle, layer: Option<Layer>) -> Canvas {
        let mut canvas = self.ground.clone();
        self.field.draw(&mut canvas, battle, layer, self.pixels_a_tile, |canvas, at, colour| {
            canvas.dot(at, self.unit_pixels(), colour)
        });
        caption(&mut canvas, battle);
        if let Some(layer) = layer {
            canvas.caption(2, &[(layer.legend(), TEXT)]);
        }
        canvas
    }

    fn unit_pixels(&self) -> u8 {
        (2.0 * Unit::RADIUS * self.pixels_a_tile).max(2.0) as u8
    }
}

/// Draws everything that moves, on a canvas of any part of the map.
#[derive(Default)]
pub struct Field {
    /// With the tick of each.
    blasts: Vec<(Disc, u64)>,
}

impl Field {
    /// Call it after every tick.
    pub fn watch(&mut self, battle: &Battle) {
        self.blasts.retain(|&(_, tick)| battle.ticks - tick < GLOW_TICKS);
        for (_, hazard, ordnance) in battle.hazards.iter() {
            if let (Ordnance::Bomb, AnyArea::Disc(disc)) = (ordnance, hazard.area())
                && hazard.is_active()
            {
                self.blasts.push((disc, battle.ticks));
            }
        }
    }

    pub fn draw(
        &self,
        canvas: &mut Canvas,
        battle: &Battle,
        layer: Option<Layer>,
        pixels_a_tile: f32,
        draw_unit: impl Fn(&mut Canvas, Vec2, Colour),
    ) {
        if let Some(layer) = layer {
            layer.draw(canvas, battle, pixels_a_tile);
        }
        let is_shown = |position: [f32; 2], army: Army| {
            layer != Some(Layer::Fog)
                || army == Army::Red
                || battle.fog.sight_at(position, Army::Red as u8) == Sight::Visible
        };
        for (_, zone, post) in battle.posts.iter() {
            let colour = post.holder.map_or(TEXT, |army| UNITS[army as usize]);
            canvas.disc(zone.area().centre(), Post::RADIUS, colour.with_opacity(0.15));
            canvas.ring(zone.area().centre(), Post::RADIUS, 1.5, colour);
        }
        for (_, hazard, ordnance) in battle.hazards.iter() {
            let AnyArea::Disc(disc) = hazard.area() else { continue };
            let (centre, radius) = (disc.centre(), disc.radius());
            match ordnance {
                Ordnance::Slime(_) => canvas.disc(centre, radius, SLIME.with_opacity(0.4)),
                Ordnance::Bomb => canvas.ring(centre, radius, 1.0, BLAST.with_opacity(0.6)),
            }
        }
        for (_, shot, &army) in battle.shots.iter() {
            let colour = SHOTS[army as usize].with_opacity(0.7);
            canvas.line(shot.origin(), shot.point_at(shot.length()), 1.0, colour);
        }
        for unit in battle.units.iter().filter(|unit| is_shown(unit.position.into(), unit.army)) {
            draw_unit(canvas, unit.position, UNITS[unit.army as usize]);
        }
        for &(blast, tick) in &self.blasts {
            let glow = 1.0 - (battle.ticks - tick) as f32 / GLOW_TICKS as f32;
            canvas.disc(blast.centre(), blast.radius(), BLAST.with_opacity(0.75 * glow));
            canvas.disc(blast.centre(), blast.radius() * 0.55 * glow, FLASH);
        }
        // Larger than life, to be found in a horde.
        let radius = (4.0 / pixels_a_tile).max(0.7);
        for (_, body, vip) in
            battle.vips.iter().filter(|(_, body, vip)| is_shown(body.position(), vip.army))
        {
            canvas.disc(body.position(), radius, UNITS[vip.army as usize]);
            canvas.ring(body.position(), radius, 2.0, VIP);
        }
    }
}

pub fn draw_walls(canvas: &mut Canvas, battle: &Battle) {
    canvas.sectors(battle.terrain.tiles(), |tile| (!battle.terrain.is_open(tile)).then_some(WALL));
}

fn caption(canvas: &mut Canvas, battle: &Battle) {
    let [red, blue] = Army::BOTH.map(|army| battle.survivors(army));
    let tick = format!("tick {:<6}", battle.ticks);
    let (red, blue) = (format!("■ red {red:<7}"), format!("■ blue {blue}"));
    canvas.caption(0, &[(&tick, TEXT), (&red, UNITS[0]), (&blue, UNITS[1])]);
    canvas.caption(
        1,
        &[
            ("O VIP  ", VIP),
            ("/ shot  ", SHOTS[0]),
            ("■ bomb  ", BLAST),
            ("■ slime  ", SLIME),
            ("( ) post", TEXT),
        ],
    );
}
