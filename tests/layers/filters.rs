//! Batches and targeting with filters, and moving the precise layer in bulk.

use crate::strategies::*;
use proptest::collection::vec;
use proptest::prelude::*;
use sectorgrid::{Cone, Ring, prelude::*};

/// The accepted bodies that have a distance, the nearest first.
fn by_a_loop(
    bodies: &[Body],
    accept: impl Fn(usize) -> bool,
    distance: impl Fn(Disc) -> Option<f32>,
) -> Vec<(usize, f32)> {
    let accepted = (0..bodies.len()).filter(|&id| accept(id));
    let mut hits: Vec<_> =
        accepted.filter_map(|id| Some((id, distance(bodies[id].disc())?))).collect();
    hits.sort_by(|a, b| a.1.total_cmp(&b.1));
    hits
}

fn plain(hit: &Hit<usize>) -> (usize, f32) {
    (hit.id, hit.distance)
}

macro_rules! check_moves {
    ($layer:expr, $bodies:expr, $targets:expr, $coord_of:expr) => {{
        let mut single = $layer;
        let ids: Vec<_> = $bodies
            .iter()
            .zip($targets)
            .map(|(&body, &to)| single.insert(body, to).unwrap())
            .collect();
        single.remove(ids[0]);
        let (mut bulk, mut tracked, mut expected) = (single.clone(), single.clone(), Vec::new());
        for &id in &ids[1..] {
            let from = $coord_of(&single, id);
            let change = single.move_to_tracked(id, single[id]).unwrap();
            let to = $coord_of(&single, id);
            assert_eq!(
                change.map(|change| (change.id, change.from, change.to)),
                (from != to).then_some((id, from, to))
            );
            assert_eq!(single.body(id).unwrap().position(), single[id]);
            expected.extend(change);
        }
        let mut changes = expected.clone();
        bulk.move_all(|_, _, &mut to| to)
            .and(tracked.move_all_tracked(&mut changes, |_, _, &mut to| to))
            .unwrap();
        assert_eq!(changes, expected);
        assert!(
            [bulk, tracked]
                .iter()
                .all(|layer| layer.iter().eq(single.iter()) && layer.grid() == single.grid())
        );
        assert!(single.move_to_tracked(ids[0], [0.0; 2]).is_err());
    }};
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn a_filter_leaves_what_a_loop_leaves(layout in layout(), bodies in vec(body(), 90), rays in vec(ray(), 40), range in range()) {
        let (mut horde, all) = (PackedGrid::new(layout), Groups::ALL);
        horde.rebuild(bodies.iter().map(|body| body.in_groups(all))).unwrap();
        let accept = |asker: usize, id: usize| (asker + id).is_multiple_of(3);
        let (points, mut nearest, mut several, mut first) = (rays.iter().map(Ray2::origin), Batch::new(), Batch::new(), Batch::new());
        horde.nearest_batch_where(points.clone(), range, all, &mut nearest, accept);
        horde.k_nearest_batch_where(points, 4, range, all, &mut several, accept);
        horde.first_hit_batch_where(rays.iter().copied(), all, &mut first, accept);
        for (asker, ray) in rays.iter().enumerate() {
            let (accept, at) = (|id| accept(asker, id), ray.origin());
            let near = by_a_loop(&bodies, accept, |disc| Some(disc.distance_to(at)).filter(|&far| far <= range));
            assert_eq!(nearest[asker].as_ref().map(plain), near.first().copied());
            assert!(several[asker].iter().map(plain).eq(near.iter().copied().take(4)));
            assert_eq!(first[asker].as_ref().map(plain), by_a_loop(&bodies, accept, |disc| ray.cast(disc)).first().copied());

            let (ring, cone) = (Ring::new(at, 9.0, range), Cone::new(at, [1.0, 2.0], 0.5, range));
            let first_in = |touches: &dyn Fn(Disc) -> bool| near.iter().copied().find(|&(id, _)| touches(bodies[id].disc()));
            assert_eq!(horde.nearest_in_ring_where(ring, all, accept).as_ref().map(plain), first_in(&|disc| ring.touches(disc)));
            assert_eq!(horde.nearest_in_cone_where(cone, all, accept).as_ref().map(plain), first_in(&|disc| cone.touches(disc)));
        }
    }

    #[test]
    fn moving_everyone_is_moving_each_and_tells_who_changed_sector(layout in layout(), bodies in vec(body(), 60), targets in vec(point(), 60)) {
        let coord_of = |layer: &PreciseGrid<_>, id| layer.sector_of(id).and_then(|index| layout.coord(index));
        check_moves!(PreciseGrid::new(layout), bodies, &targets, coord_of);
        check_moves!(OpenGrid::with_sector_size([40.0; 2]).unwrap(), bodies, &targets, OpenGrid::sector_of);
    }
}

#[test]
fn a_bad_position_leaves_its_body_and_stops_no_other() {
    let mut vips = PreciseGrid::new(tens());
    [20.0, f32::NAN, 1e30, 30.0]
        .into_iter()
        .for_each(|x| _ = vips.insert(Body::new([5.0; 2], 1.0), x));
    assert_eq!(vips.move_all(|_, _, &mut x| [x, 5.0]).unwrap_err().index(), Some(1));
    assert!(vips.iter().map(|(_, body, _)| body.position()[0]).eq([20.0, 5.0, 5.0, 30.0]));
}
