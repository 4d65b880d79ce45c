//! Teaches the two ways to shoot. Put rays in a `RayGrid` and let each entity ask what hits it,
//! with thin, wide or 3D rays; or ask a `PackedGrid` what one ray hits first.

use glam::{vec2, vec3};
use sectorgrid::{Ball, Error, prelude::*};

const RADIUS: f32 = 1.0;

fn main() -> Result<(), Error> {
    let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [10, 10])?;
    let units = [("orc", vec2(30.0, 20.0)), ("troll", vec2(60.0, 20.0)), ("imp", vec2(45.0, 24.0))];
    let laser = Ray2::new([0.0, 20.0], [1.0, 0.0]);

    println!("an endless laser, and a wide flame that reaches to x = 50:");
    let mut shots = RayGrid::<&str>::new(layout, RADIUS)?;
    shots.put(laser, "laser")?;
    shots.put(Ray2::between([0.0, 20.0], [50.0, 20.0]).with_radius(4.0), "flame")?;
    for (name, position) in units {
        for hit in shots.hits(Disc::new(position, RADIUS)) {
            println!("  the {} hits the {name} after {:.1}", shots[hit.id], hit.distance);
        }
    }
    // A game does this once a tick.
    shots.clear();

    println!("a bullet along the laser's line stops at the first body:");
    let mut horde = PackedGrid::new(layout);
    horde.rebuild(units.map(|(_, position)| Body::new(position, RADIUS)))?;
    if let Some(hit) = horde.first_hit(laser, Groups::ALL) {
        println!("  it hits the {} at {:?}", units[hit.id].0, laser.point_at(hit.distance));
    }

    println!("in 3D, with y up, an arrow flies 6 above the ground and a rock falls straight down:");
    let mut shots = RayGrid3::<&str>::on_ground(layout, RADIUS, Ground::XZ)?;
    shots.put(Ray3::new(vec3(0.0, 6.0, 20.0), vec3(1.0, 0.0, 0.0)), "arrow")?;
    shots.put(Ray3::new(vec3(30.0, 50.0, 20.0), vec3(0.0, -1.0, 0.0)), "rock")?;
    for (name, position) in [("orc", vec3(30.0, 1.0, 20.0)), ("bat", vec3(60.0, 6.0, 20.0))] {
        for hit in shots.hits(Ball::new(position, RADIUS)) {
            println!("  the {} hits the {name} after {:.1}", shots[hit.id], hit.distance);
        }
    }
    Ok(())
}
