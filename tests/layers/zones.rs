//! Zones against a plain recomputation.

use crate::strategies::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use sectorgrid::{ErrorKind, prelude::*};
use std::collections::BTreeSet;

fn zone() -> impl Strategy<Value = Zone> {
    (shape(), wanted_groups()).prop_map(|(shape, groups)| Zone::new(shape).for_groups(groups))
}

proptest! {
    #![proptest_config(config(80))]

    #[test]
    fn zones_follow_random_edits(
        layout in layout(),
        rounds in vec((vec((0..6, any::<Index>(), zone(), 0.0f32..100.0), 0..8), vec((0u8..60, body()), 0..80)), 6),
    ) {
        let (mut zones, mut model) = (ZoneGrid::new(layout, 1.0).unwrap(), Vec::new());
        let mut before = BTreeSet::new();
        for (edits, bodies) in rounds {
            for (kind, which, zone, x) in edits {
                if kind < 3 || model.is_empty() {
                    model.push((zones.insert(zone, ()).unwrap(), zone));
                    continue;
                }
                let place = which.index(model.len());
                let (id, old) = model[place];
                match kind {
                    3 => assert!(zones.remove(model.remove(place).0).is_some()),
                    4 => {
                        zones.set_zone(id, zone).unwrap();
                        model[place].1 = zone;
                    }
                    _ => {
                        zones.move_to(id, [x, 50.0]).unwrap();
                        model[place].1 = zones.zone(id).unwrap();
                        assert!(model[place].1.shape().aabb().contains([x, 50.0]) && model[place].1.groups() == old.groups());
                    }
                }
            }
            zones.update(bodies.iter().copied()).unwrap();
            let all = model.iter().flat_map(|&(id, zone)| bodies.iter().map(move |&(name, body)| (id, zone, name, body)));
            let inside = all.filter(|(_, zone, _, body)| zone.groups().intersects(body.groups()) && zone.shape().touches(*body));
            let now: BTreeSet<_> = inside.map(|(id, _, name, _)| (id, name)).collect();
            assert!(zones.inside().iter().eq(&now));
            assert!(zones.entered().iter().eq(now.difference(&before)));
            assert!(zones.left().iter().eq(before.difference(&now)));
            assert!(model.iter().all(|&(id, _)| zones.inside_of(id).iter().eq(now.iter().filter(|visit| visit.0 == id))));
            assert!(zones.iter_mut_with_inside().flat_map(|(_, (), inside)| inside).eq(&now));
            before = now;
        }
    }
}

#[test]
fn an_enemy_that_dies_changes_sides_or_loses_its_zone_leaves_once() {
    let (allies, enemies) = (Groups::bit(0), Groups::bit(1));
    let enemy = Body::new([55.0, 50.0], 0.0).in_groups(enemies);
    for (next, loses_zone) in
        [(None, false), (Some(enemy.in_groups(allies)), false), (Some(enemy), true)]
    {
        let mut zones = ZoneGrid::new(tens(), 1.0).unwrap();
        let id =
            zones.insert(Zone::new(Disc::new([50.0, 50.0], 10.0)).for_groups(enemies), ()).unwrap();
        zones.update([("orc", enemy)]).unwrap();
        assert_eq!((zones.entered(), zones.left()), (&[(id, "orc")][..], &[][..]));
        zones.retain(|_, ()| !loses_zone);
        for left in [&[(id, "orc")][..], &[]] {
            zones.update(next.map(|body| ("orc", body))).unwrap();
            assert_eq!((zones.inside(), zones.entered(), zones.left()), (&[][..], &[][..], left));
        }
    }
}

#[test]
fn a_box_keeps_its_size_however_often_it_moves() {
    let mut zones = ZoneGrid::<(), u8>::new(tens(), 1.0).unwrap();
    let start = Aabb2::around([0.0, 0.0], [0.3, 0.7]);
    let id = zones.insert(Zone::new(start), ()).unwrap();
    (0..=1000).rev().for_each(|step| zones.move_to(id, [step as f32 * 977.7; 2]).unwrap());
    assert_eq!(zones.zone(id).unwrap().shape(), start.into());
}

#[test]
fn bad_input_is_named_and_costs_nobody_else_their_place() {
    let mut zones = ZoneGrid::new(tens(), 1.0).unwrap();
    let (zone, bad) =
        (Zone::new(Disc::new([5.0, 5.0], 9.0)), Zone::new(Disc::new([5.0, 5.0], -1.0)));
    let stale = zones.insert(zone, ()).unwrap();
    zones.clear();
    let id = zones.insert(zone, ()).unwrap();
    assert_eq!(zones.insert(bad, ()).unwrap_err().kind(), ErrorKind::Extent);
    assert_eq!(zones.set_zone(id, bad).unwrap_err().kind(), ErrorKind::Extent);
    assert_eq!(zones.move_to(id, [f32::NAN, 0.0]).unwrap_err().kind(), ErrorKind::Coordinate);
    assert_eq!(zones.move_to(stale, [0.0, 0.0]).unwrap_err().kind(), ErrorKind::StaleId);
    assert_eq!((zones.len(), zones.zone(id)), (1, Some(zone)));

    let bodies = [5.0, f32::NAN, 6.0].map(|x| Body::new([x, 5.0], 0.0));
    assert_eq!(zones.update(bodies.into_iter().enumerate()).unwrap_err().index(), Some(1));
    assert_eq!(zones.inside(), [(id, 0), (id, 2)]);
}
