//! 40 squads of two sizes, with an order in every other tick and a building in every 20th.

use crate::common::allocator::live_bytes;
use crate::common::scenes::Random;
use crate::common::scenes::crowds::stages::{self, Gait};
use crate::common::scenes::crowds::{Ours, Walkers};
use crate::race::Track;
use crate::strategy::open_spot;
use sectorgrid::prelude::*;
use std::time::Instant;

const SQUADS: usize = 40;

pub fn race(track: &Track, walls: &Grid<bool>) {
    if !track.holds("orders and buildings") {
        return;
    }
    let mut stage = stages::squads(Gait::UNITS, walls, SQUADS, 1);
    stage.squads.iter_mut().step_by(4).for_each(|squad| squad.radius = 0.7);
    let (mut random, mut field) = (Random::new(2), FlowField::new(walls.layout()));
    let (mut ticks, mut fields, mut most_bytes, mut longest_save) = (Vec::new(), Vec::new(), 0, 0);
    field.rebuild([[8.0; 2]], |_| 1).expect("it is a point");
    let before = live_bytes();
    let Ours { mut crowd, ids } = Ours::start(&stage);
    for tick in 0..if track.is_timed { 2000 } else { 100 } {
        let [goal, site] = [(); 2].map(|()| open_spot(walls, &mut random));
        let squad = ids.chunks(ids.len() / SQUADS).nth(random.below(SQUADS)).expect("it is one");
        let start = Instant::now();
        if tick % 2 == 0 {
            crowd.send(squad.iter().copied(), goal).expect("the order is good");
        }
        if tick % 20 == 0 {
            crowd.fill(Aabb2::around(site, [1.5; 2]), 0).expect("it is a box");
        }
        crowd.step(stage.gait.time_step).expect("the time step is in range");
        ticks.push(start.elapsed().as_secs_f64() * 1e3);
        most_bytes = most_bytes.max(live_bytes() - before);
        if tick % 100 == 99 {
            longest_save = longest_save.max(postcard::to_stdvec(&crowd).expect("it saves").len());
            let start = Instant::now();
            field.rebuild([goal], |at| u8::from(!walls[at])).expect("it is a point");
            fields.push(start.elapsed().as_secs_f64() * 1e3);
        }
    }
    if track.is_timed {
        let [mean, centile, worst] = [
            ticks.iter().sum::<f64>() / ticks.len() as f64,
            quantile(&mut ticks, 0.99),
            quantile(&mut ticks, 1.0),
        ];
        let field = quantile(&mut fields, 0.5);
        println!("\norders and buildings, {} agents", ids.len());
        println!("a tick: mean {mean:.2} ms, 99th centile {centile:.2} ms, worst {worst:.2} ms");
        println!("a whole flow field: {field:.2} ms, or {:.1} times that centile", field / centile);
        println!(
            "at most {:.1} MB, and a save of {:.2} MB",
            most_bytes as f64 / 1e6,
            longest_save as f64 / 1e6
        );
    }
}

fn quantile(values: &mut [f64], share: f64) -> f64 {
    let place = ((values.len() - 1) as f64 * share) as usize;
    *values.select_nth_unstable_by(place, f64::total_cmp).1
}
