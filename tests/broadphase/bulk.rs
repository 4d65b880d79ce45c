//! The bulk calls, against loops of single calls and against a test of every pair.

use crate::aabb;
use crate::common::scenes::boxes::{Boxes, Kind};
use sectorgrid::prelude::*;
use sectorgrid::{Aabb, BroadPhase, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Runs of fixed proxies, of plain movers, and of movers that ignore their own kind.
fn proxy<const N: usize>(number: usize, aabb: Aabb<N>) -> Proxy<N> {
    match number % 200 {
        0..50 | 77 => Proxy::fixed(aabb),
        50..70 => Proxy::moving(aabb).in_groups(Groups::bit(1)).colliding_with(Groups::bit(0)),
        70 => Proxy::moving(aabb).swept([9.0; N]),
        _ => Proxy::moving(aabb),
    }
}

fn grown<const N: usize>(aabb: &Aabb<N>, by: f32) -> Aabb<N> {
    Aabb::new(aabb.min().map(|edge| edge - by), aabb.max().map(|edge| edge + by))
}

fn assert_queries_are_exact<const N: usize>(broad: &BroadPhase<usize, N>, areas: &[Aabb<N>]) {
    let mut found = Vec::new();
    for area in areas.iter().step_by(37).map(|area| grown(area, 15.0)) {
        broad.touching_sorted(area, Groups::ALL, &mut found);
        let touching = broad.iter().filter(|(_, proxy, _)| proxy.aabb().touches(area));
        assert!(touching.map(|(id, ..)| id).eq(found.iter().copied()));
    }
}

fn assert_pairs_are_exact<const N: usize>(broad: &BroadPhase<usize, N>) {
    let (all, mut pairs): (Vec<_>, _) = (broad.iter().collect(), Vec::new());
    for (at, (a, p, _)) in all.iter().enumerate() {
        for (b, q, _) in &all[at + 1..] {
            if p.groups().intersects(q.collides_with())
                && q.groups().intersects(p.collides_with())
                && !(p.is_fixed() && q.is_fixed())
                && p.aabb().touches(q.aabb())
            {
                pairs.push((*a, *b));
            }
        }
    }
    assert_eq!(broad.pairs().current(), pairs);
}

fn play_both_ways<const N: usize>(empty: BroadPhase<usize, N>, kind: Kind) {
    let (mut bulk, mut single, mut scene) = (empty.clone(), empty, Boxes::<N>::new(kind, 700));
    let (mut ids, mut new) = (Vec::new(), Vec::new());
    for tick in 0..24 {
        let count = match tick {
            0 => 500,
            9 => 3,
            15 => 197,
            _ => 0,
        };
        let items = (ids.len()..ids.len() + count).map(|n| (proxy(n, scene.boxes[n]), n));
        bulk.insert_each(items.clone(), &mut new).unwrap();
        assert!(items.map(|(proxy, n)| single.insert(proxy, n).unwrap()).eq(new.iter().copied()));
        ids.extend(&new);
        assert_queries_are_exact(&bulk, &scene.boxes);
        if tick == 13 {
            ids.iter().step_by(9).for_each(|&id| assert_eq!(bulk.remove(id), single.remove(id)));
        }

        scene.step();
        let mut moves: Vec<_> = ids.iter().copied().zip(scene.boxes.iter().copied()).collect();
        moves.retain(|&(id, _)| bulk.proxy(id).is_some_and(|it| !it.is_fixed() || tick == 20));
        match tick {
            5 => moves.reverse(),
            7 => moves[101].1 = scene.boxes[0],
            11 => moves.extend_from_within(..90),
            18 => moves.truncate(30),
            _ => {}
        }
        bulk.set_aabbs(moves.iter().copied()).unwrap();
        moves.iter().for_each(|&(id, aabb)| single.set_aabb(id, aabb).unwrap());
        assert!(bulk.iter().eq(single.iter()));
        assert_queries_are_exact(&bulk, &scene.boxes);
        if tick != 3 {
            bulk.update_pairs();
            single.update_pairs();
            assert_eq!(bulk.pairs(), single.pairs());
            assert_pairs_are_exact(&bulk);
            assert_queries_are_exact(&bulk, &scene.boxes);
        }
    }
}

#[test]
fn bulk_calls_give_what_loops_of_single_calls_give() {
    for algorithm in Algorithm::all() {
        play_both_ways(BroadPhase2::new(algorithm), Kind::Uniform);
    }
    for kind in [Kind::Uniform, Kind::Fast, Kind::Clustered, Kind::Mixed, Kind::FarApart] {
        play_both_ways(BroadPhase2::default(), kind);
        play_both_ways(BroadPhase3::default(), kind);
    }
}

#[test]
fn slow_boxes_that_speed_up_or_change_places_lose_no_pair() {
    let mut scene = Boxes::<2>::new(Kind::Uniform, 900);
    let (mut broad, mut ids) = (BroadPhase2::default(), Vec::new());
    let items = (0..900).map(|n| (proxy(if n < 600 { 99 } else { 0 }, scene.boxes[n]), n));
    broad.insert_each(items, &mut ids).unwrap();
    for tick in 0..60 {
        (0..[1, 1, 1, 1, 2, 1, 1, 4, 1, 1, 1][tick % 11]).for_each(|_| scene.step());
        if tick % 7 == 6 {
            broad.remove(ids[tick]);
            ids[tick] = broad.insert(Proxy::moving(scene.boxes[tick]), tick).unwrap();
        }
        broad.set_aabbs(ids[..600].iter().copied().zip(scene.boxes.iter().copied())).unwrap();
        broad.update_pairs();
        assert_pairs_are_exact(&broad);
        assert_queries_are_exact(&broad, &scene.boxes);
    }
}

#[test]
fn bulk_calls_take_every_good_item_and_name_the_first_bad_one() {
    let (good, bad) = (aabb(0.0, 0.0, 1.0, 1.0), aabb(0.0, f32::NAN, 1.0, 1.0));
    let (mut broad, mut ids) = (BroadPhase2::default(), Vec::new());
    let items = [good, bad, good, bad, good].map(Proxy::fixed).into_iter().zip(0..);
    assert_eq!(broad.insert_each(items, &mut ids).unwrap_err().index(), Some(1));
    let payloads: Vec<_> = ids.iter().map(|&id| broad.get(id).copied()).collect();
    assert_eq!(payloads, [Some(0), None, Some(2), None, Some(4)]);
    assert_eq!(ids[1], ProxyId::default());

    let far = aabb(8.0, 8.0, 9.0, 9.0);
    let error = broad.set_aabbs([(ids[0], far), (ids[1], far), (ids[2], bad), (ids[4], far)]);
    let error = error.unwrap_err();
    assert_eq!((error.index(), error.kind()), (Some(1), ErrorKind::StaleId));
    assert!(broad.iter().map(|(_, proxy, _)| proxy.aabb()).eq([far, good, far]));
    let error = broad.set_aabbs([(ids[0], bad)]).unwrap_err();
    assert!(error.to_string().starts_with("proxy 0 has corner"));
}

#[test]
fn an_iterator_that_panics_leaves_the_broad_phase_usable() {
    let scene = Boxes::<2>::new(Kind::Uniform, 600);
    let (mut broad, mut ids) = (BroadPhase2::default(), Vec::new());
    let items = (0..700).map(|n| (proxy(n, scene.boxes[n]), n));
    assert!(catch_unwind(AssertUnwindSafe(|| broad.insert_each(items, &mut ids))).is_err());
    assert_eq!((broad.len(), ids.len()), (600, 600));
    let moves = (0..700).map(|n| (ids[n], grown(&scene.boxes[n], 1.0)));
    assert!(catch_unwind(AssertUnwindSafe(|| broad.set_aabbs(moves))).is_err());
    assert_queries_are_exact(&broad, &scene.boxes);
    broad.update_pairs();
    assert_pairs_are_exact(&broad);
}

#[test]
fn a_level_needs_no_update_to_be_in_one_index() {
    let scene = Boxes::<2>::new(Kind::Uniform, 5000);
    let walls = || scene.boxes.iter().map(|&aabb| (Proxy::fixed(aabb), 0));
    let (mut bulk, mut single) = (BroadPhase2::default(), BroadPhase2::default());
    bulk.insert_each(walls(), &mut Vec::new()).unwrap();
    walls().for_each(|(wall, _)| _ = single.insert(wall, 0).unwrap());
    let cart = single.insert(Proxy::moving(scene.boxes[0]), 0).unwrap();
    single.set_aabb(cart, scene.boxes[1]).unwrap();
    single.remove(cart);
    for mut broad in [bulk, single] {
        let cells = |broad: &BroadPhase2<u8>| {
            let mut cells = Vec::new();
            broad.for_each_cell(|cell| cells.push(cell));
            cells
        };
        let before = cells(&broad);
        broad.update_pairs();
        assert_eq!(before, cells(&broad));
    }
}

#[test]
fn for_each_goes_on_from_where_next_stopped() {
    let scene = Boxes::<2>::new(Kind::Mixed, 1000);
    let mut broad = BroadPhase2::default();
    (0..1000).for_each(|n| _ = broad.insert(proxy(n, scene.boxes[n]), n).unwrap());
    let everyone = || broad.touching(aabb(-1e4, -1e4, 1e4, 1e4), Groups::ALL);
    for taken in [0, 1, 48, 333, 1000, 1001] {
        let mut found = everyone();
        let mut ids: Vec<_> = found.by_ref().take(taken).collect();
        found.for_each(|id| ids.push(id));
        assert!(ids.len() == 1000 && everyone().eq(ids));
    }
}
