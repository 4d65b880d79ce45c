//! Teaches hazard sectors: slime hurts from now until it dries, a bomb hurts once when its fuse
//! ends, and each entity asks a `HazardGrid` what it is standing in.

mod harms;

use glam::vec2;
use sectorgrid::{Error, prelude::*};

use harms::{BOMB, Harm, RADIUS, SLIME, damage};

fn main() -> Result<(), Error> {
    let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [8, 8])?;
    let mut hazards = HazardGrid::<Harm>::new(layout, RADIUS)?;
    let puddle = Aabb2::new([8.0, 0.0], [30.0, 9.0]);
    hazards.add(Hazard::slime(puddle, 5), SLIME)?;
    let blast = Disc::new([22.0, 5.0], 9.0);
    hazards.add(Hazard::bomb(blast, 4), BOMB)?;

    println!("a runner crosses slime that lasts 5 ticks, and a bomb with a fuse of 4:");
    let (mut position, mut health) = (vec2(2.0, 5.0), 100);
    for tick in 0..7 {
        let runner = Disc::new(position, RADIUS);
        print!("tick {tick}, x = {:>2}:", position.x);
        for threat in hazards.threats(runner) {
            print!(" {} about to go off {} away,", hazards[threat.id].name, threat.distance);
        }
        for hit in hazards.hits(runner) {
            let Harm { name, damage } = hazards[hit.id];
            print!(" {name} -{damage},");
        }
        health -= damage(&hazards, runner);
        println!(" health {health}");

        position.x += 4.0;
        // Burns fuses, dries slime, and removes what is over.
        hazards.tick();
    }
    println!("hazards left: {}", hazards.len());
    Ok(())
}
