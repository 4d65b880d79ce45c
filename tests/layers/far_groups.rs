//! Groups that keep to a part of the map, throngs, and moves along the edges of sectors, against
//! plain loops.

use crate::common::random::Random;
use sectorgrid::prelude::*;

const ARMY: Groups = Groups::bit(1);
const SCOUTS: Groups = Groups::bit(2);

/// The nearest three, with the lower id first in a tie.
fn plain_nearest(
    bodies: &[Body],
    point: [f32; 2],
    range: f32,
    groups: Groups,
) -> Vec<(f32, usize)> {
    let hits = bodies.iter().enumerate().filter(|(_, body)| body.groups().intersects(groups));
    let hits = hits.map(|(id, body)| (body.disc().distance_to(point), id));
    let mut hits: Vec<_> = hits.filter(|&(distance, _)| distance <= range).collect();
    hits.sort_by(|a, b| a.partial_cmp(b).unwrap());
    hits.truncate(3);
    hits
}

macro_rules! check_nearest {
    ($layer:expr, $index_of:expr, $point:expr, $range:expr, $groups:expr, $expected:expr) => {{
        let (mut three, plain) = (Vec::new(), |hit: Hit<_>| (hit.distance, $index_of(hit.id)));
        $layer.k_nearest($point, 3, $range, $groups, &mut three);
        assert_eq!(three.into_iter().map(plain).collect::<Vec<_>>(), $expected, "{:?}", $point);
        assert_eq!($layer.nearest($point, $range, $groups).map(plain), $expected.first().copied());
        let filtered = $layer.nearest_where($point, $range, $groups, |_| true);
        assert_eq!(filtered.map(plain), $expected.first().copied());
    }};
}

#[test]
fn an_army_is_found_from_anywhere_as_it_marches_across_the_map_and_off_it() {
    let mut random = Random::new(2);
    for origin in [0.0, -3e5] {
        let layout = Layout::new([origin; 2], [7.0, 5.0], [60, 80]).unwrap();
        let body = |nth: usize| {
            let (groups, side) = [(Groups::bit(0), 400.0), (ARMY, 20.0), (SCOUTS, 90.0)][nth % 3];
            let radius = if nth.is_multiple_of(100) { 9.0 } else { random.between(0.0, 2.0) };
            Body::new([(); 2].map(|()| origin + random.between(0.0, side)), radius)
                .in_groups(groups)
        };
        let mut bodies: Vec<Body> = (0..600).map(body).collect();
        let (mut packed, mut precise) = (PackedGrid::new(layout), PreciseGrid::new(layout));
        let mut open = OpenGrid::with_sector_size([7.0, 5.0]).unwrap();
        let insert = |(nth, &body): (usize, &Body)| {
            [precise.insert(body, nth).unwrap(), open.insert(body, nth).unwrap()]
        };
        let ids: Vec<_> = bodies.iter().enumerate().map(insert).collect();
        for tick in 0..120 {
            for (nth, (body, id)) in bodies.iter_mut().zip(&ids).enumerate() {
                let (pace, [x, y]) = ([0.0, 4.0, 0.0][nth % 3], body.position());
                let to = [x + pace + random.between(-3.0, 3.0), y + random.between(-3.0, 3.0)];
                // A body from anywhere joins the army now and then, for a tick.
                let own = [Groups::bit(0), ARMY, SCOUTS][nth % 3];
                let groups = if tick % 40 == 9 && nth == 3 { ARMY } else { own };
                *body = Body::new(to, body.radius()).in_groups(groups);
                precise.set_body(id[0], *body).and(open.set_body(id[1], *body)).unwrap();
            }
            packed.rebuild(bodies.iter().copied()).unwrap();
            for _ in 0..12 {
                let spread = [300.0, 300.0, 1e5, 1e18][random.below(4)];
                let point = [(); 2].map(|()| origin + 200.0 + spread * random.between(-1.0, 1.0));
                let range = [f32::INFINITY, 150.0][random.below(2)];
                let groups = [ARMY, SCOUTS, ARMY | SCOUTS, Groups::bit(0)][random.below(4)];
                let expected = plain_nearest(&bodies, point, range, groups);
                check_nearest!(packed, |id| id, point, range, groups, expected);
                check_nearest!(precise, |id| precise[id], point, range, groups, expected);
                check_nearest!(open, |id| open[id], point, range, groups, expected);
            }
        }
    }
}

#[test]
fn a_search_in_a_throng_finds_what_a_loop_does() {
    let mut random = Random::new(3);
    let layout = Layout::new([0.0; 2], [16.0; 2], [8, 8]).unwrap();
    let mut point = |low: f32, high: f32| [(); 2].map(|()| random.between(low, high));
    let body =
        |nth: usize| Body::new(point(40.0, 90.0), 0.1).in_groups(Groups::bit(u32::from(nth < 60)));
    let bodies: Vec<Body> = (0..3000).map(body).collect();
    let (mut packed, mut precise) = (PackedGrid::new(layout), PreciseGrid::new(layout));
    packed.rebuild(bodies.iter().copied()).unwrap();
    bodies.iter().zip(0..).for_each(|(&body, nth)| _ = precise.insert(body, nth).unwrap());
    for groups in [Groups::ALL, ARMY].repeat(100) {
        let ray = Ray2::between(point(30.0, 100.0), point(30.0, 100.0));
        let expected = plain_nearest(&bodies, ray.origin(), f32::INFINITY, groups);
        check_nearest!(packed, |id| id, ray.origin(), f32::INFINITY, groups, expected);
        check_nearest!(precise, |id| precise[id], ray.origin(), f32::INFINITY, groups, expected);
        let wanted = bodies.iter().filter(|body| body.groups().intersects(groups));
        let first = wanted.filter_map(|&body| ray.cast(body)).reduce(f32::min);
        assert_eq!(packed.first_hit(ray, groups).map(|hit| hit.distance), first);
        assert_eq!(precise.first_hit(ray, groups).map(|hit| hit.distance), first);
    }
}

#[test]
fn a_body_that_creeps_over_an_edge_changes_sector_exactly_there() {
    for (origin, size) in [(0.0, 16.0), (-7.3, 0.7), (1e6, 0.3), (-1e-17, 3e-18), (5e17, 1e17)] {
        let layout = Layout::new([origin; 2], [size; 2], [5, 5]).unwrap();
        let (mut layer, middle) = (PreciseGrid::new(layout), origin + 0.5 * size);
        let id = layer.insert(Body::new([middle; 2], 0.0), ()).unwrap();
        for edge in (0..=5).map(|nth| origin + nth as f32 * size) {
            let start = (0..40).fold(edge, |at, _| at.next_down());
            let steps: Vec<f32> =
                std::iter::successors(Some(start), |at| Some(at.next_up())).take(80).collect();
            for &x in steps.iter().chain(steps.iter().rev()) {
                assert_eq!(layer.move_to(id, [x, middle]).is_ok(), x <= 1e18);
                let listing = layer.grid().iter().find(|(_, sector)| !sector.is_empty());
                let owner = layout.coord_of(layer.body(id).unwrap().position());
                assert_eq!(listing.map(|(at, _)| at), owner, "{x} in sectors of {size}");
            }
        }
    }
}

#[test]
fn sectors_that_are_first_asked_for_late_list_what_those_kept_all_along_do() {
    let mut random = Random::new(4);
    let layout = Layout::new([0.0; 2], [10.0; 2], [5, 5]).unwrap();
    let (mut early, mut late) = (PreciseGrid::new(layout), PreciseGrid::new(layout));
    assert!(early.grid().iter().all(|(_, sector)| sector.is_empty()));
    let (mut ids, mut copy) = (Vec::new(), early.clone());
    for step in 0..3000 {
        let at = [(); 2].map(|()| random.between(-5.0, 55.0));
        if ids.len() < 300 {
            let body = Body::new(at, [0.5, 20.0][usize::from(step % 9 == 0)]);
            ids.push(early.insert(body, ()).and(late.insert(body, ())).unwrap());
        } else if step % 5 == 0 {
            let id = ids.swap_remove(random.below(300));
            early.remove(id).and(late.remove(id)).unwrap();
        } else {
            let id = ids[random.below(300)];
            early.move_to(id, at).and(late.move_to(id, at)).unwrap();
        }
        if step % 100 == 0 {
            copy.clone_from([&early, &late][random.below(2)]);
            assert!(copy.grid() == early.grid());
        }
    }
    let bytes = late.stats().bytes;
    assert!(late.grid() == early.grid() && late.stats().bytes >= bytes + 25 * 64);
}
