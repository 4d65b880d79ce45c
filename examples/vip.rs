//! Teaches precise sectors: a `PreciseGrid` gives each entity that matters a lasting id, follows
//! it from sector to sector, and says exactly who is near it.

use glam::vec2;
use sectorgrid::{Error, prelude::*};

const COURT: Groups = Groups::bit(0);
const ASSASSINS: Groups = Groups::bit(1);

fn main() -> Result<(), Error> {
    let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [8, 8])?;
    let mut vips = PreciseGrid::<&str>::new(layout);
    let king = vips.insert(Body::new([2.0, 5.0], 0.5).in_groups(COURT), "king")?;
    vips.insert(Body::new([4.0, 7.0], 0.5).in_groups(COURT), "queen")?;
    vips.insert(Body::new([27.0, 8.0], 0.5).in_groups(COURT), "captain")?;
    let assassin = vips.insert(Body::new([33.0, 5.0], 0.5).in_groups(ASSASSINS), "assassin")?;

    for x in [8.0, 15.0, 22.0, 29.0] {
        let position = vec2(x, 5.0);
        // There is nothing to rebuild: the next query sees the move.
        vips.move_to(king, position)?;

        let sector = vips.sector_of(king).expect("the king is inside the layout");
        let company: Vec<&str> = vips.grid()[sector].ids().map(|id| vips[id]).collect();
        println!("the king walks to x = {x}; his sector holds {company:?}");
        if let Some(threat) = vips.nearest(position, 12.0, ASSASSINS) {
            println!("  the {} is {} away", vips[threat.id], threat.distance);
        }
    }

    for id in vips.touching(Disc::new([29.0, 5.0], 5.0), COURT).filter(|&id| id != king) {
        println!("the {} is near enough to help", vips[id]);
    }
    vips.remove(assassin);
    // An old id never names whoever comes next.
    vips.insert(Body::new([70.0, 70.0], 0.5).in_groups(COURT), "jester")?;
    println!("the assassin is caught, and his id now gives {:?}", vips.get(assassin));
    Ok(())
}
