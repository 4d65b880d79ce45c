//! Teaches army counters: count everyone's strength into sectors, then read who leads in each and
//! which units should flee. No unit is ever compared with another.

use glam::vec2;
use sectorgrid::{Error, prelude::*};

const ARMIES: [&str; 3] = ["red", "blue", "green"];

fn main() -> Result<(), Error> {
    // Name, position, army and strength.
    let units = [
        ("knight", vec2(4.0, 5.0), 0, 5),
        ("scout", vec2(7.0, 2.0), 1, 1),
        ("archer", vec2(12.0, 5.0), 0, 2),
        ("pikeman", vec2(15.0, 8.0), 1, 2),
        ("squire", vec2(21.0, 1.0), 0, 1),
        ("guard", vec2(24.0, 3.0), 1, 3),
        ("troll", vec2(28.0, 6.0), 2, 9),
    ];
    let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [3, 1])?;
    let mut armies = Grid::<ArmySector<3>>::new(layout);
    armies.recount(units.map(|(_, at, army, strength)| Soldier::new(at, army, strength)))?;

    println!("sector   red  blue green  red's balance  leader");
    for (coord, sector) in &armies {
        let [red, blue, green] = [0, 1, 2].map(|army| sector.strength(army));
        let leader = sector.leader().map_or("a draw", |army| ARMIES[usize::from(army)]);
        println!("{:>6}{red:>6}{blue:>6}{green:>6}{:>+15}  {leader}", coord.x, sector.balance(0));
    }

    let sectors: Vec<i32> = armies.losing(1).map(|coord| coord.x).collect();
    println!("\nblue is losing in sectors {sectors:?}");
    for (name, position, army, _) in units {
        if armies.is_losing_at(position, army) {
            println!("the {} {name} flees", ARMIES[usize::from(army)]);
        }
    }
    Ok(())
}
