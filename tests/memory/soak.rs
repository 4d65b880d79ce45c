//! A million ticks of spawning and dying. It takes a while:
//!
//!     cargo test --release --test memory -- --ignored

use crate::common::{allocator, random::Random};
use sectorgrid::prelude::*;
use std::collections::VecDeque;

#[test]
#[ignore = "takes about a minute"]
fn memory_stays_flat() {
    let layout = Layout::new([0.0, 0.0], [8.0, 8.0], [12, 12]).unwrap();
    let (mut random, start) = (Random::new(1), allocator::live_bytes());
    let (mut precise, mut open) =
        (PreciseGrid::new(layout), OpenGrid::with_sector_size([8.0; 2]).unwrap());
    let (mut horde, mut fog) = (PackedGrid::new(layout), Fog::new(layout, 1).unwrap());
    let (mut shots, mut hazards) =
        (RayGrid::new(layout, 1.0).unwrap(), HazardGrid::new(layout, 1.0).unwrap());
    let (mut zones, mut world) = (ZoneGrid::new(layout, 1.0).unwrap(), Physics::default());
    let (mut living, mut peaks) = (VecDeque::new(), [0; 10]);
    for tick in 0..1_000_000 {
        let at = [(); 2].map(|()| random.between(-4.0, 100.0));
        let body = Body::new(at, if tick % 50 == 0 { 9.0 } else { 2.0 });
        let mover = Mover::new(at, 1.0).with_velocity(random.direction().map(|part| part * 9.0));
        living.push_back((
            world.insert(Disc::new([0.0; 2], body.radius()), mover, ()).unwrap(),
            precise.insert(body, ()).unwrap(),
            open.insert(body, ()).unwrap(),
            fog.insert(Viewer::new(at, 0, 20.0)).unwrap(),
            zones.insert(Zone::new(body), ()).unwrap(),
        ));
        // The population swings between 10 and 60.
        while living.len() > 10 + (tick / 40) % 51 {
            let ids = living.swap_remove_back(random.below(living.len())).unwrap();
            world.remove(ids.0).and(precise.remove(ids.1)).and(open.remove(ids.2)).unwrap();
            fog.remove(ids.3).map(drop).and(zones.remove(ids.4)).unwrap();
        }
        world.step(0.05).unwrap();
        for ids in &living {
            let at @ [x, y] = world.mover(ids.0).unwrap().position();
            precise.move_to(ids.1, at).and(fog.move_to(ids.3, at)).unwrap();
            // In the open world they never stop travelling.
            open.move_to(ids.2, [x + tick as f32 * 0.5, y]).unwrap();
        }
        zones.update(precise.iter().map(|(id, body, _)| (id, body))).unwrap();
        horde.rebuild(precise.iter().map(|(_, body, _)| body)).unwrap();
        shots.clear();
        shots.put(Ray2::new(at, random.direction()), ()).unwrap();
        hazards.tick();
        hazards.add(Hazard::slime(body, 1 + random.below(30) as u32), ()).unwrap();
        let peak = &mut peaks[tick / 100_000];
        *peak = (allocator::live_bytes() - start).max(*peak);
    }
    println!("the most bytes in each tenth: {peaks:?}");
    assert!(peaks[9] < peaks[1] + peaks[1] / 10, "{peaks:?}");
}
