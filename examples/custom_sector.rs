//! Teaches that your own struct is a sector, that a shipped counter nests in it, and that the same
//! struct serves a bounded `Grid` and an endless `SparseGrid`.

use glam::vec2;
use sectorgrid::{Error, prelude::*};

#[derive(Default)]
struct Mine {
    gold: u32,
    diggers: CrowdSector,
}

impl Sector for Mine {}

fn main() -> Result<(), Error> {
    let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [6, 4])?;
    let mut mines = Grid::<Mine>::new(layout);

    // A seam of gold lies in every sector under a disc.
    for (_, mine) in mines.cover_mut(Disc::new([25.0, 20.0], 11.0)) {
        mine.gold = 50;
    }
    let diggers = [vec2(22.0, 14.0), vec2(27.0, 18.0), vec2(33.0, 25.0), vec2(55.0, 5.0)];
    mines.field_mut(|mine| &mut mine.diggers).recount(diggers)?;
    for (_, mine) in &mut mines {
        mine.gold = mine.gold.saturating_sub(20 * mine.diggers.count());
    }

    println!("gold/diggers in each sector, after each digger has taken 20:");
    // Rows run up, and a terminal runs down.
    for row in mines.rows().rev() {
        for mine in row {
            print!("{:>4}/{}", mine.gold, mine.diggers.count());
        }
        println!();
    }

    // A sparse grid has no edges, and keeps only the sectors in use.
    let mut wild = SparseGrid::<Mine>::new([10.0, 10.0])?;
    for nugget in [vec2(3.0, 4.0), vec2(7.0, 1.0), vec2(-9.0e6, 4.0e6)] {
        wild.sector_at_or_default(nugget)?.gold += 1;
    }
    println!("\nthree nuggets in the wild use {} sectors:", wild.len());
    for (coord, mine) in &wild {
        println!("  {} in sector ({}, {})", mine.gold, coord.x, coord.y);
    }
    Ok(())
}
