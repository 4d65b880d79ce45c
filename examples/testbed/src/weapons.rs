//! The mouse's shots and bombs. They are stamped into sectors, and each scene's bodies ask what hit
//! them.

use sectorgrid::{Error, Shape, prelude::*};

use crate::common::canvas::{Canvas, Colour};
use crate::sim::Cause;
use crate::tools::Gesture;

pub const FIRE: Colour = Colour::hex(0xff3cc8);
const FUSE_TICKS: u32 = 15;
/// A shot or a blast lasts one tick, and is drawn for this many.
const GLOW_TICKS: u8 = 12;

pub struct Weapons {
    shots: RayGrid<()>,
    bombs: HazardGrid<()>,
    /// With the ticks that each has left.
    glows: Vec<(Glow, u8)>,
    /// The longer side of the world, which weapons are in proportion to.
    scale: f32,
}

enum Glow {
    Shot(Ray2),
    Blast(Disc),
}

impl Weapons {
    pub fn new(bounds: Aabb2) -> Result<Self, Error> {
        let scale = bounds.size().into_iter().fold(0.0, f32::max);
        let (layout, reach) = (Layout::covering(bounds, scale / 32.0)?, scale / 100.0);
        let (shots, bombs) = (RayGrid::new(layout, reach)?, HazardGrid::new(layout, reach)?);
        Ok(Self { shots, bombs, glows: Vec::new(), scale })
    }

    pub fn fire(&mut self, gesture: &Gesture) -> Result<(), Error> {
        match gesture.is_click() {
            true => self.drop_bomb(gesture.to),
            false => self.shoot(gesture.from, gesture.to),
        }
    }

    fn shoot(&mut self, from: [f32; 2], to: [f32; 2]) -> Result<(), Error> {
        let shot = Ray2::between(from, to).with_radius(self.scale / 300.0);
        self.shots.put(shot, ())?;
        self.glows.push((Glow::Shot(shot), GLOW_TICKS));
        Ok(())
    }

    fn drop_bomb(&mut self, at: [f32; 2]) -> Result<(), Error> {
        self.bombs.add(Hazard::bomb(Disc::new(at, self.scale / 14.0), FUSE_TICKS), ()).map(drop)
    }

    pub fn are_live(&self) -> bool {
        !self.shots.is_empty() || self.bombs.iter().any(|(_, bomb, ())| bomb.is_active())
    }

    pub fn strike(&self, body: impl Into<Shape> + Copy) -> Option<Cause> {
        let shot = self.shots.hits(body).next().map(|_| Cause::Shot);
        shot.or_else(|| self.bombs.hits(body).next().map(|_| Cause::Bomb))
    }

    pub fn tick(&mut self) {
        self.glows.retain_mut(|(_, left)| {
            *left -= 1;
            *left > 0
        });
        for (_, bomb, ()) in self.bombs.iter() {
            if let (true, AnyArea::Disc(blast)) = (bomb.is_active(), bomb.area()) {
                self.glows.push((Glow::Blast(blast), GLOW_TICKS));
            }
        }
        self.shots.clear();
        self.bombs.tick();
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        for (_, bomb, ()) in self.bombs.iter() {
            let AnyArea::Disc(blast) = bomb.area() else { continue };
            let burnt = 1.0 - bomb.fuse() as f32 / FUSE_TICKS as f32;
            canvas.ring(blast.centre(), blast.radius(), 2.0, FIRE);
            canvas.disc(blast.centre(), blast.radius() * burnt, FIRE.with_opacity(0.3));
        }
        for (glow, left) in &self.glows {
            let colour = FIRE.with_opacity(f32::from(*left) / f32::from(GLOW_TICKS));
            match glow {
                Glow::Shot(shot) => {
                    canvas.line(shot.origin(), shot.point_at(shot.length()), 5.0, colour)
                }
                Glow::Blast(blast) => canvas.disc(blast.centre(), blast.radius(), colour),
            }
        }
    }
}
