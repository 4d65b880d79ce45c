//! Sorts a peer's pairs, in whichever ordinary way is quickest for the scene.

use super::ledger::Pair;
use std::time::Instant;

#[derive(Clone, Copy)]
enum Way {
    Standard,
    /// Two digits to an id.
    Radix,
    /// A counting sort on the lower id, and then the standard sort on each one's partners.
    Buckets,
}

pub struct Sorter {
    way: Option<Way>,
    /// How many an id takes up.
    bits: u32,
    places: Vec<u32>,
    spare: Vec<Pair>,
}

impl Sorter {
    pub fn new(population: usize) -> Self {
        Self { way: None, bits: population.ilog2() + 1, places: Vec::new(), spare: Vec::new() }
    }

    /// The first call, which is in the untimed frame, tries each way.
    pub fn sort(&mut self, pairs: &mut Vec<Pair>) {
        let way = self.way.unwrap_or_else(|| self.quickest(pairs));
        self.way = Some(way);
        self.sort_by(way, pairs);
    }

    fn quickest(&mut self, pairs: &[Pair]) -> Way {
        let trials = [Way::Standard, Way::Radix, Way::Buckets].into_iter().cycle().take(9);
        let quickest = trials.min_by_key(|&way| {
            let (mut copy, start) = (pairs.to_vec(), Instant::now());
            self.sort_by(way, &mut copy);
            start.elapsed()
        });
        // The losers' buffers must not count towards the peer's memory.
        (self.places, self.spare) = (Vec::new(), Vec::new());
        quickest.expect("there were trials")
    }

    fn sort_by(&mut self, way: Way, pairs: &mut Vec<Pair>) {
        match way {
            Way::Standard => pairs.sort_unstable(),
            Way::Radix => {
                let bits = self.bits.div_ceil(2);
                for shift in [0, bits, 32, 32 + bits] {
                    self.count_out(pairs, shift, bits);
                }
            }
            Way::Buckets => {
                self.count_out(pairs, 32, self.bits);
                pairs.chunk_by_mut(|a, b| a >> 32 == b >> 32).for_each(<[_]>::sort_unstable);
            }
        }
    }

    /// A stable counting sort on one digit.
    fn count_out(&mut self, pairs: &mut Vec<Pair>, shift: u32, bits: u32) {
        self.places.clear();
        self.places.resize(1 << bits, 0);
        self.spare.resize(pairs.len(), 0);
        let (places, sorted) = (&mut self.places[..], &mut self.spare[..]);
        let digit = |pair: Pair| (pair >> shift) as usize & ((1 << bits) - 1);
        pairs.iter().for_each(|&pair| places[digit(pair)] += 1);
        let mut total = 0;
        for place in places.iter_mut() {
            (*place, total) = (total, total + *place);
        }
        for &pair in pairs.iter() {
            let place = &mut places[digit(pair)];
            sorted[*place as usize] = pair;
            *place += 1;
        }
        std::mem::swap(pairs, &mut self.spare);
    }
}
