//! Reduces a drawing's colours to the few that a GIF frame can hold.
//!
//! A drawing has far fewer colours than pixels, so the choice is made among the distinct colours,
//! and flat areas keep theirs exactly.

use hashbrown::HashMap;

/// The distinct colours of a frame, in the order first seen.
#[derive(Debug, Default)]
pub struct Census {
    places: HashMap<[u8; 4], u32>,
    colours: Vec<Counted>,
    last_place: u32,
}

#[derive(Debug)]
struct Counted {
    colour: [u8; 4],
    pixels: u64,
}

#[derive(Debug)]
pub struct Palette {
    pub colours: Vec<[u8; 3]>,
    /// For each place in the census, the nearest of `colours`.
    pub nearest: Vec<u8>,
}

impl Census {
    /// Counts a pixel, and returns its colour's place.
    pub fn count(&mut self, colour: [u8; 4]) -> u32 {
        // Most pixels repeat the one before, and need no look-up.
        let last = self.colours.get(self.last_place as usize);
        if last.is_none_or(|last| last.colour != colour) {
            self.last_place = *self.places.entry(colour).or_insert_with(|| {
                self.colours.push(Counted { colour, pixels: 0 });
                self.colours.len() as u32 - 1
            });
        }
        self.colours[self.last_place as usize].pixels += 1;
        self.last_place
    }

    /// Up to `size` colours. Each is the one that was worst served by those before it.
    pub fn palette(&self, size: u8) -> Palette {
        let mut palette = Palette { colours: Vec::new(), nearest: vec![0; self.colours.len()] };
        let mut errors = vec![u64::from(u32::MAX); self.colours.len()];
        let mut worst = self.colours.first();
        for index in 0..size {
            let Some(&Counted { colour: chosen, .. }) = worst.take() else {
                break;
            };
            palette.colours.push([chosen[0], chosen[1], chosen[2]]);
            let mut worst_harm = 0;
            let served = errors.iter_mut().zip(&mut palette.nearest);
            for (counted, (error, nearest)) in self.colours.iter().zip(served) {
                let distance = squared_distance(counted.colour, chosen);
                if distance < *error {
                    (*error, *nearest) = (distance, index);
                }
                let harm = *error * counted.pixels;
                if harm > worst_harm {
                    (worst, worst_harm) = (Some(counted), harm);
                }
            }
        }
        palette
    }
}

fn squared_distance(a: [u8; 4], b: [u8; 4]) -> u64 {
    (0..3).map(|i| u64::from(a[i].abs_diff(b[i])).pow(2)).sum()
}
