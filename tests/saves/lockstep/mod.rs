//! Two players make the same random calls. One of them saves and loads, or is rolled back, at random
//! points. Both must give the same answers in the same order, and write the same bytes.

mod bodies;
mod contacts;
mod dice;
mod grids;
mod movement;
mod stamped;
mod tiles;

use crate::common::random::Random;
use crate::formats::Format;
use dice::Dice;
use serde::{Serialize, de::DeserializeOwned};

trait Model: Clone + Serialize + DeserializeOwned {
    /// `PROPTEST_CASES` overrides it.
    const GAMES: u64 = 40;
    const CALLS: usize = 150;

    fn start(dice: &mut Dice) -> Self;

    /// One random write, with its outcome logged.
    fn write(&mut self, dice: &mut Dice);

    /// Some random queries, with their answers logged.
    fn read(&self, dice: &mut Dice);
}

fn stays_in_lockstep<M: Model>() {
    let games = std::env::var("PROPTEST_CASES").map_or(M::GAMES, |cases| cases.parse().unwrap());
    // What is rolled back into comes from another game, with another layout.
    let mut spare = M::start(&mut Dice::new(u64::MAX));
    for seed in 0..games {
        let (mut dice, mut fate) = (Dice::new(seed), Random::new(!seed));
        let mut running = M::start(&mut dice);
        let mut other = running.clone();
        for call in 0..M::CALLS {
            match fate.below(24) {
                0 | 1 => other = Format::ALL[fate.below(Format::ALL.len())].reload(&other),
                2 => {
                    spare.clone_from(&other);
                    let mut guesses = dice.mispredicted();
                    (0..3).for_each(|_| other.write(&mut guesses));
                    other.clone_from(&spare);
                }
                3 => {
                    spare.clone_from(&other);
                    std::mem::swap(&mut spare, &mut other);
                }
                _ => {}
            }
            let mut twin = dice.clone();
            for (state, dice) in [(&mut running, &mut dice), (&mut other, &mut twin)] {
                state.write(dice);
                state.read(dice);
            }
            assert_eq!(dice.take_log(), twin.take_log(), "seed {seed}, call {call}");
            if fate.chance(0.2) || call + 1 == M::CALLS {
                let [a, b] = [&running, &other].map(|state| postcard::to_stdvec(state).unwrap());
                assert!(a == b, "seed {seed}, call {call}: {}", difference(&running, &other));
            }
        }
    }
}

/// Where two saves part.
fn difference<M: Model>(a: &M, b: &M) -> String {
    let [a, b] = [a, b].map(|state| serde_json::to_string(state).unwrap());
    let at = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let around = |text: &str| text[at.saturating_sub(200)..text.len().min(at + 60)].to_owned();
    format!("the saves differ\n{}\n{}", around(&a), around(&b))
}

/// Declares a test for each type.
macro_rules! lockstep {
    ($($name:ident: $Type:ty),* $(,)?) => {$(
        #[test]
        fn $name() {
            super::stays_in_lockstep::<$Type>();
        }
    )*};
}
use lockstep;

/// Logs the values, which may themselves roll the dice.
macro_rules! log {
    ($dice:ident, $($answer:expr),+ $(,)?) => {{$(
        let line = format!("{:?}", $answer);
        $dice.log(line);
    )+}};
}
use log;

fn list<T>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().collect()
}
