//! Ids, payloads and bad input.

use crate::aabb;
use sectorgrid::prelude::*;
use sectorgrid::{CellSize, Error, ErrorKind, Margin, Regions, TreeLimits};

fn message<T: std::fmt::Debug>(outcome: Result<T, Error>) -> String {
    outcome.unwrap_err().to_string()
}

#[test]
fn a_bad_box_or_motion_is_named_and_changes_nothing() {
    let good = aabb(0.0, 0.0, 1.0, 1.0);
    let mut broad = BroadPhase2::default();
    let id = broad.insert(Proxy::moving(good), ()).unwrap();
    let before = format!("{broad:?}");
    for bad in [f32::NAN, f32::INFINITY, -2e18] {
        for bad in [aabb(bad, 0.0, 1.0, 1.0), aabb(0.0, 0.0, 1.0, bad)] {
            assert!(message(broad.insert(Proxy::fixed(bad), ())).contains("within ±1e18"));
            assert!(message(broad.set_aabb(id, bad)).starts_with("proxy has corner"));
            assert!(broad.set_swept(id, bad, [1.0, 1.0]).is_err());
            assert!(broad.set_proxy(id, Proxy::fixed(bad)).is_err());
        }
        assert!(message(broad.set_swept(id, good, [0.0, bad])).starts_with("proxy has motion"));
    }
    let too_far = Proxy::moving(aabb(0.0, 0.0, 9e17, 1.0)).swept([9e17, 0.0]);
    assert!(message(broad.insert(too_far, ())).starts_with("swept proxy has corner"));
    assert_eq!(format!("{broad:?}"), before);
}

#[test]
fn a_query_with_a_nan_finds_nothing() {
    let mut broad = BroadPhase2::default();
    broad.insert(Proxy::moving(aabb(-9.0, -9.0, 9.0, 9.0)), ()).unwrap();
    assert_eq!(broad.containing([0.0, 0.0], Groups::ALL).count(), 1);
    assert_eq!(broad.containing([f32::NAN, 0.0], Groups::ALL).count(), 0);
    assert_eq!(broad.touching(Disc::new([0.0, 0.0], -1.0), Groups::ALL).count(), 0);
    for ray in [Ray2::new([0.0, 0.0], [0.0, 0.0]), Ray2::new([0.0, f32::NAN], [1.0, 0.0])] {
        assert!(
            broad.first_hit(ray, Groups::ALL).is_none()
                && broad.hits(ray, Groups::ALL).count() == 0
        );
    }
}

#[test]
fn a_bad_setting_is_named() {
    assert_eq!(
        message(CellSize::new(0.0)),
        "the cell size is 0: it must be above 0 and at most 1e18"
    );
    assert_eq!(
        message(TreeLimits::new(8, 65)),
        "a tree's depth limit is 65: it must be from 1 to 64"
    );
    let errors = [
        CellSize::new(f32::NAN).unwrap_err(),
        TreeLimits::new(0, 8).unwrap_err(),
        TreeLimits::new(8, 0).unwrap_err(),
        Regions::new(0).unwrap_err(),
        Regions::new(1025).unwrap_err(),
        Margin::new(-1.0).unwrap_err(),
        Margin::new(f32::INFINITY).unwrap_err(),
    ];
    assert!(errors.iter().all(|error| error.kind() == ErrorKind::Setting));
}

#[test]
fn payloads_follow_their_proxies() {
    let mut broad = BroadPhase2::default();
    let ids: Vec<_> =
        (0..6).map(|n| broad.insert(Proxy::moving(aabb(0.0, 0.0, 1.0, 1.0)), n).unwrap()).collect();
    broad.retain(|_, number| *number % 2 == 0);
    broad.iter_mut().for_each(|(_, _, number)| *number += 10);
    broad[ids[0]] += 100;
    assert!(broad.iter().map(|(id, _, &number)| (id, number)).eq([
        (ids[0], 110),
        (ids[2], 12),
        (ids[4], 14)
    ]));
    assert_eq!((broad.len(), broad.get(ids[1]), broad.proxy(ids[1])), (3, None, None));
}

#[test]
fn a_new_owner_of_a_slot_begins_its_own_pair() {
    let (mut broad, proxy) = (BroadPhase2::default(), Proxy::moving(aabb(0.0, 0.0, 1.0, 1.0)));
    let [stays, dies] = [(); 2].map(|()| broad.insert(proxy, ()).unwrap());
    broad.update_pairs();
    broad.remove(dies);
    let heir = broad.insert(proxy, ()).unwrap();
    broad.update_pairs();
    assert_eq!(
        (broad.pairs().ended(), broad.pairs().began()),
        (&[(stays, dies)][..], &[(stays, heir)][..])
    );
}

#[test]
fn hundreds_of_filters_are_all_honoured() {
    let mut random = crate::common::random::Random::new(3);
    let mut groups = || Groups::bit(random.below(32) as u32) | Groups::bit(random.below(32) as u32);
    let mut broad = BroadPhase2::default();
    for number in 0..900 {
        let kind = if number % 2 == 0 { Proxy::fixed } else { Proxy::moving };
        broad
            .insert(
                kind(aabb(0.0, 0.0, 1.0, 1.0))
                    .in_groups(groups())
                    .colliding_with(groups() | groups()),
                (),
            )
            .unwrap();
    }
    broad.update_pairs();
    let all = broad.iter().flat_map(|a| broad.iter().map(move |b| (a, b)));
    let agreed = all.filter(|((a, p, _), (b, q, _))| {
        a < b
            && p.groups().intersects(q.collides_with())
            && q.groups().intersects(p.collides_with())
            && !(p.is_fixed() && q.is_fixed())
    });
    assert!(broad.pairs().current().iter().copied().eq(agreed.map(|(a, b)| (a.0, b.0))));
}

#[test]
fn every_algorithm_has_cells_to_draw_that_cover_the_boxes_centres() {
    for algorithm in Algorithm::all() {
        let mut broad = BroadPhase2::new(algorithm);
        let spots = (0..400).map(|i| [(i % 20) as f32 * 9.0, (i / 20) as f32 * 9.0]);
        spots.for_each(|spot| {
            _ = broad.insert(Proxy::moving(Aabb2::around(spot, [2.0; 2])), ()).unwrap()
        });
        broad.update_pairs();
        let mut cells = Vec::new();
        broad.for_each_cell(|cell| cells.push(cell));
        assert!(cells.len() > 1 || algorithm == Algorithm::BruteForce, "{algorithm}");
        assert!(
            broad.iter().all(|(_, proxy, _)| cells.iter().any(|cell| cell.touches(proxy.aabb()))),
            "{algorithm}"
        );
    }
}
