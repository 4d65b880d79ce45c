//! Zones over a crowd that moves a little each tick, and their margins, against a plain loop.

use crate::areas::ordinary;
use crate::common::random::Random;
use crate::strategies::tens;
use sectorgrid::{Area, ErrorKind, prelude::*};
use std::collections::BTreeSet;

type Visits = BTreeSet<(ZoneId, u32)>;

fn plain_visits(zones: &ZoneGrid<(), u32>, bodies: &[(u32, Body)], before: &Visits) -> Visits {
    let mut now = Visits::new();
    for (id, zone, ()) in zones.iter() {
        for &(name, body) in bodies {
            let margin = if before.contains(&(id, name)) { zone.margin() } else { 0.0 };
            if zone.groups().intersects(body.groups())
                && zone.area().touches_disc(Disc::new(body.position(), body.radius() + margin))
            {
                now.insert((id, name));
            }
        }
    }
    now
}

/// On whole numbers, so that many bodies are exactly on a rim. Some are outside the layout.
fn point(random: &mut Random) -> [f32; 2] {
    [(); 2].map(|()| random.below(110) as f32 - 5.0)
}

fn zone(random: &mut Random, largest: usize) -> Zone {
    let (centre, size) = (point(random), random.below(largest) as f32);
    let area = match random.below(4) {
        0 if largest > 9 => ordinary(random),
        1 => Aabb2::around(centre, [size, random.below(largest) as f32]).into(),
        _ => Disc::new(centre, size).into(),
    };
    let groups = Groups::from_bits(1 + random.below(3) as u32);
    Zone::new(area).for_groups(groups).with_margin([0.0, 1.0, 4.0][random.below(3)])
}

fn body(random: &mut Random) -> Body {
    let radius = if random.below(50) == 0 { 12.0 } else { random.below(2) as f32 };
    Body::new(point(random), radius).in_groups(Groups::bit(random.below(2) as u32))
}

#[test]
fn a_crowd_enters_at_the_rim_and_leaves_beyond_the_margin_in_any_order_of_ids() {
    let (mut random, mut held) = (Random::new(3), 0);
    // Sectors, zones, their largest size, bodies, and how many ids those have to choose from.
    for (sector, count, largest, crowd, names) in [
        (10.0, 12, 40, 600, None),
        (1.0, 12, 40, 600, Some(1 << 30)),
        (100.0, 12, 40, 300, Some(400)),
        (3.0, 3, 4, 900, Some(1 << 30)),
        (10.0, 60, 6, 20, None),
    ] {
        let layout = Layout::covering(tens().bounds(), sector).unwrap();
        let mut zones = ZoneGrid::new(layout, 1.0).unwrap();
        let mut ids: Vec<ZoneId> =
            (0..count).map(|_| zones.insert(zone(&mut random, largest), ()).unwrap()).collect();
        let mut rising = 0..;
        let mut newcomer = |random: &mut Random| {
            (names.map_or(rising.next().unwrap(), |names| random.below(names) as u32), body(random))
        };
        let mut bodies: Vec<(u32, Body)> = (0..crowd).map(|_| newcomer(&mut random)).collect();
        let (mut before, mut snapshot) = (Visits::new(), zones.clone());
        for tick in 0..60 {
            let mut step = |at: [f32; 2]| at.map(|value| value + random.below(3) as f32 - 1.0);
            for (_, body) in &mut bodies {
                *body = Body::new(step(body.position()), body.radius()).in_groups(body.groups());
            }
            for &id in &ids[1..] {
                zones.move_to(id, step(zones.area(id).unwrap().centre())).unwrap();
            }
            let (which, who) = (random.below(count), random.below(crowd));
            match random.below(8) {
                0 => zones.set_zone(ids[which], zone(&mut random, largest)).unwrap(),
                1 => {
                    zones.remove(ids[which]).unwrap();
                    ids[which] = zones.insert(zone(&mut random, largest), ()).unwrap();
                }
                2 => bodies[who].1 = body(&mut random),
                3 | 4 => {
                    bodies.remove(who);
                    bodies.push(newcomer(&mut random));
                }
                5 if names.is_some() => bodies[who] = newcomer(&mut random),
                6 => {
                    snapshot.clone_from(&zones);
                    zones.update(bodies.iter().copied().skip(who)).unwrap();
                    zones.clone_from(&snapshot);
                }
                _ => {}
            }
            zones.update(bodies.iter().copied()).unwrap();
            let now = plain_visits(&zones, &bodies, &before);
            assert!(zones.inside().iter().eq(&now), "sectors of {sector}, tick {tick}");
            assert!(zones.entered().iter().eq(now.difference(&before)));
            assert!(zones.left().iter().eq(before.difference(&now)));
            let touching = bodies.iter().flat_map(|&(name, body)| {
                zones.touching(body).map(move |id| (id, name)).collect::<Vec<_>>()
            });
            let touching: Visits = touching.collect();
            assert_eq!(touching, plain_visits(&zones, &bodies, &Visits::new()));
            held += now.len() - touching.len();
            before = now;
        }
    }
    assert!(held > 1000, "{held}");
}

#[test]
fn a_bad_body_in_a_crowd_is_named_and_leaves_alone() {
    let mut zones = ZoneGrid::new(tens(), 1.0).unwrap();
    let id = zones.insert(Zone::new(tens().bounds()), ()).unwrap();
    let mut bodies = [Body::new([5.0, 5.0], 0.5); 40];
    zones.update(bodies.into_iter().enumerate()).unwrap();
    (bodies[7], bodies[30]) = (Body::new([5.0, 5.0], -1.0), Body::new([f32::NAN, 5.0], 0.5));
    let error = zones.update(bodies.into_iter().enumerate()).unwrap_err();
    assert_eq!((error.kind(), error.index()), (ErrorKind::Extent, Some(7)));
    assert_eq!((zones.left(), zones.inside().len()), (&[(id, 7), (id, 30)][..], 38));
}

#[test]
fn a_margin_outlasts_a_new_area_and_a_bad_one_changes_nothing() {
    let mut zones = ZoneGrid::<(), u8>::new(tens(), 1.0).unwrap();
    let zone = Zone::new(Disc::new([5.0, 5.0], 9.0)).with_margin(2.0);
    let id = zones.insert(Zone::new(Disc::new([50.0, 5.0], 1.0)).with_margin(2.0), ()).unwrap();
    zones.set_area(id, zone.area()).unwrap();
    for margin in [-1.0, f32::NAN, f32::INFINITY] {
        let bad = Zone::new(Disc::new([7.0, 7.0], 1.0)).with_margin(margin);
        for error in [zones.insert(bad, ()).unwrap_err(), zones.set_zone(id, bad).unwrap_err()] {
            assert!(error.kind() == ErrorKind::Extent && error.to_string().contains("margin"));
        }
    }
    assert_eq!((zones.len(), zones.zone(id)), (1, Some(zone)));
}

#[test]
fn a_swept_body_stays_in_the_margin_and_leaves_at_once_beyond_it() {
    let mut zones = ZoneGrid::new(tens(), 1.0).unwrap();
    zones.insert(Zone::new(Disc::new([50.0, 50.0], 5.0)).with_margin(3.0), ()).unwrap();
    let mut from = 20.0;
    // Into the margin, through to its far side, on the spot, and back through to beyond it.
    for (to, is_inside) in [(43.0, false), (57.0, true), (57.0, true), (20.0, false)] {
        zones.update_swept([(7, Body::new([to, 50.0], 0.0), [from, 50.0])]).unwrap();
        assert_eq!(zones.inside().len(), usize::from(is_inside), "{from} to {to}");
        from = to;
    }
}
