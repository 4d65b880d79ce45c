//! Inputs that are known to break grids and trees, on every algorithm.

use crate::{aabb, algorithms};
use sectorgrid::prelude::*;
use sectorgrid::{CellSize, ErrorKind};

const ALL: Groups = Groups::ALL;

/// Runs a case on each algorithm, with the boxes indexed and their pairs found.
fn with_boxes(boxes: &[Aabb2], case: impl Fn(&mut BroadPhase2<usize>, &[ProxyId])) {
    let tens = CellSize::new(10.0).unwrap();
    for algorithm in
        algorithms().chain([Algorithm::UniformGrid(tens), Algorithm::SpatialHash(tens)])
    {
        println!("{algorithm:?}");
        let mut broad = BroadPhase2::new(algorithm);
        let insert = |(number, &aabb)| broad.insert(Proxy::moving(aabb), number).unwrap();
        let ids: Vec<_> = boxes.iter().enumerate().map(insert).collect();
        broad.update_pairs();
        case(&mut broad, &ids);
    }
}

fn point(x: f32, y: f32) -> Aabb2 {
    aabb(x, y, x, y)
}

#[test]
fn a_box_is_hit_by_a_ray_in_a_cell_that_lacks_its_centre() {
    with_boxes(&[aabb(54.0, 6.0, 66.0, 18.0)], |broad, _| {
        assert_eq!(
            broad.first_hit(Ray2::between([0.0, 8.0], [100.0, 8.0]), ALL).unwrap().distance,
            54.0
        );
    });
}

#[test]
fn a_ray_with_a_zero_in_its_direction_hits_what_is_on_its_line() {
    with_boxes(
        &[aabb(20.0, 30.0, 25.0, 31.0), aabb(15.0, 20.0, 20.0, 21.0), point(21.0, 9.0)],
        |broad, ids| {
            for zero in [0.0, -0.0] {
                let mut hits = Vec::new();
                broad.hits_sorted(Ray2::new([20.0, 5.0], [zero, 1.0]), ALL, &mut hits);
                assert!(
                    hits.iter()
                        .map(|hit| (hit.id, hit.distance))
                        .eq([(ids[1], 15.0), (ids[0], 25.0)])
                );
            }
        },
    );
}

#[test]
fn a_ray_that_ends_on_a_corner_hits_it_and_stops() {
    with_boxes(&[aabb(10.0, 10.0, 20.0, 20.0), aabb(0.0, 11.0, 19.0, 20.0)], |broad, ids| {
        assert!(
            broad
                .hits(Ray2::between([35.0, 2.0], [20.0, 10.0]), ALL)
                .map(|hit| hit.id)
                .eq([ids[0]])
        );
    });
}

#[test]
fn a_ray_lying_in_a_face_hits_the_box() {
    with_boxes(&[aabb(10.0, 0.0, 20.0, 10.0)], |broad, _| {
        assert_eq!(
            broad.first_hit(Ray2::new([0.0, 10.0], [1.0, 0.0]), ALL).unwrap().distance,
            10.0
        );
    });
}

#[test]
fn negative_and_mirrored_cells_are_told_apart() {
    with_boxes(
        &[point(15.0, 5.0), point(15.0, -5.0), point(-3.0, 2.0), point(-10.0, 0.0)],
        |broad, _| {
            assert_eq!(broad.touching(Disc::new([15.0, 0.0], 8.0), ALL).count(), 2);
            assert_eq!(broad.touching(aabb(-10.0, 0.0, -1.0, 9.0), ALL).count(), 2);
            assert!(broad.pairs().current().is_empty());
        },
    );
}

#[test]
fn a_box_on_the_far_edge_is_found_there_and_nowhere_else() {
    with_boxes(&[point(0.0, 0.0), point(100.0, 5.0), point(511.99997, 100.0)], |broad, ids| {
        assert!(broad.containing([100.0, 5.0], ALL).eq([ids[1]]));
        assert!(broad.containing([511.99997, 100.0], ALL).eq([ids[2]]));
        assert_eq!(
            broad.containing([0.0, 15.0], ALL).count()
                + broad.containing([512.0, 100.0], ALL).count(),
            0
        );
    });
}

#[test]
fn a_nan_is_refused_and_harms_nobody() {
    with_boxes(&[point(5.0, 5.0)], |broad, ids| {
        assert_eq!(
            broad.set_aabb(ids[0], point(f32::NAN, 5.0)).unwrap_err().kind(),
            ErrorKind::Coordinate
        );
        (0..20).for_each(|i| _ = broad.insert(Proxy::moving(point(i as f32, 7.0)), 0).unwrap());
        broad.update_pairs();
        assert!(broad.containing([5.0, 5.0], ALL).eq([ids[0]]));
        assert_eq!(broad.touching(aabb(0.0, 0.0, 30.0, 30.0), ALL).count(), 21);
    });
}

#[test]
fn a_huge_query_or_box_walks_no_empty_cells() {
    with_boxes(&[point(5.0, 5.0), point(15.0, 5.0), point(95.0, 45.0)], |broad, _| {
        for radius in [1e30, f32::INFINITY] {
            assert_eq!(broad.touching(Disc::new([0.0, 0.0], radius), ALL).count(), 3);
            assert_eq!(broad.touching(Aabb2::around([0.0, 0.0], [radius; 2]), ALL).count(), 3);
            assert_eq!(
                broad.hits(Ray2::new([-1e17, 9.0], [1.0, 0.0]).with_radius(radius), ALL).count(),
                3
            );
        }
        let giant = broad.insert(Proxy::moving(aabb(-1e9, -1e9, 1e9, 1e9)), 0).unwrap();
        broad.update_pairs();
        assert_eq!(broad.pairs().began().len(), 3);
        assert!(broad.containing([-9e8, 7e8], ALL).eq([giant]));
        assert_eq!(broad.hits(Ray2::new([-1e17, 5.0], [1.0, 0.0]), ALL).count(), 3);
        assert!(broad.stats().bytes < 50_000);
    });
}

#[test]
fn a_pile_on_one_point_gives_every_pair() {
    with_boxes(&[point(7.0, 7.0); 1000], |broad, ids| {
        assert_eq!(broad.pairs().current().len(), 499_500);
        assert_eq!(broad.containing([7.0, 7.0], ALL).count(), 1000);
        assert_eq!(broad.first_hit(Ray2::new([0.0, 7.0], [1.0, 0.0]), ALL).unwrap().id, ids[0]);
    });
}

#[test]
fn a_row_along_one_line_is_all_stored() {
    let row: Vec<_> = (0..1000).map(|i| point(7.0, i as f32)).collect();
    with_boxes(&row, |broad, _| {
        assert!(broad.pairs().current().is_empty());
        assert_eq!(broad.hits(Ray2::new([7.0, -1.0], [0.0, 1.0]), ALL).count(), 1000);
    });
}

#[test]
fn boxes_that_crowd_towards_a_point_overflow_no_stack() {
    let halving = std::iter::successors(Some(1e18f32), |x| (*x > 1e-44).then_some(x * 0.5));
    let boxes: Vec<_> = halving.flat_map(|x| [point(x, x); 3]).collect();
    let test = move || {
        with_boxes(&boxes, |broad, ids| assert_eq!(broad.pairs().current().len(), ids.len()))
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(test).unwrap().join().unwrap();
}

#[test]
fn boxes_that_share_several_cells_are_reported_once() {
    with_boxes(&[aabb(5.0, 5.0, 25.0, 25.0), aabb(8.0, 8.0, 22.0, 22.0)], |broad, ids| {
        assert_eq!(broad.touching(aabb(0.0, 0.0, 30.0, 30.0), ALL).count(), 2);
        assert_eq!(broad.pairs().current(), [(ids[0], ids[1])]);
    });
}

#[test]
fn a_move_and_a_removal_leave_no_ghost() {
    with_boxes(&[point(5.0, 5.0)], |broad, ids| {
        broad.set_aabb(ids[0], point(35.0, 5.0)).unwrap();
        assert_eq!(broad.containing([5.0, 5.0], ALL).count(), 0);
        broad.remove(ids[0]);
        assert_eq!(broad.touching(aabb(0.0, 0.0, 40.0, 10.0), ALL).count(), 0);
    });
}

#[test]
fn a_stale_id_does_not_reach_the_next_owner_of_its_slot() {
    for clears in [false, true] {
        with_boxes(&[point(5.0, 5.0)], |broad, ids| {
            if clears {
                broad.clear()
            } else {
                assert_eq!(broad.remove(ids[0]), Some(0))
            }
            let next = broad.insert(Proxy::moving(point(1.0, 1.0)), 7).unwrap();
            assert_eq!(
                broad.set_aabb(ids[0], point(9.0, 9.0)).unwrap_err().kind(),
                ErrorKind::StaleId
            );
            assert_eq!(broad.remove(ids[0]), None);
            assert_eq!((broad[next], broad.proxy(next).unwrap().aabb()), (7, point(1.0, 1.0)));
        });
    }
}

#[test]
fn a_tie_goes_to_the_lower_id() {
    let (left, right) = (aabb(47.0, 60.0, 50.0, 61.0), aabb(50.0, 60.0, 53.0, 61.0));
    for boxes in [[left, right], [right, left]] {
        with_boxes(&boxes, |broad, ids| {
            assert_eq!(
                broad.first_hit(Ray2::new([50.0, 50.0], [0.0, 1.0]), ALL).unwrap().id,
                ids[0]
            );
        });
    }
}

#[test]
fn a_fast_bullet_does_not_jump_its_target() {
    with_boxes(&[aabb(49.0, 4.0, 51.0, 6.0), point(0.0, 5.0)], |broad, ids| {
        broad.set_swept(ids[1], point(0.0, 5.0), [100.0, 0.0]).unwrap();
        assert!(broad.containing([80.0, 5.0], ALL).eq([ids[1]]));
        broad.update_pairs();
        assert_eq!(broad.pairs().began(), [(ids[0], ids[1])]);
        let way = Ray2::between([0.0, 5.0], [100.0, 5.0]);
        assert_eq!(broad.first_hit_where(way, ALL, |id| id != ids[1]).unwrap().distance, 49.0);
    });
}

#[test]
fn tiles_that_share_their_edges_all_pair() {
    let edge = |i: usize| i as f32 * 0.1;
    let tiles: Vec<_> = (0..2000).map(|i| aabb(edge(i), 0.0, edge(i + 1), 0.1)).collect();
    with_boxes(&tiles, |broad, ids| {
        assert!(
            broad.pairs().current().iter().copied().eq(ids.windows(2).map(|two| (two[0], two[1])))
        );
    });
}

#[test]
fn a_pair_ends_once_when_a_proxy_dies_or_changes_sides() {
    for dies in [false, true] {
        with_boxes(&[aabb(40.0, 40.0, 60.0, 60.0), point(55.0, 50.0)], |broad, ids| {
            assert_eq!(broad.pairs().began(), [(ids[0], ids[1])]);
            let ally = Proxy::moving(point(55.0, 50.0)).colliding_with(Groups::bit(5));
            if dies {
                _ = broad.remove(ids[1])
            } else {
                broad.set_proxy(ids[1], ally).unwrap()
            }
            broad.update_pairs();
            assert_eq!(broad.pairs().ended(), [(ids[0], ids[1])]);
            broad.update_pairs();
            assert!(broad.pairs().ended().is_empty() && broad.pairs().current().is_empty());
        });
    }
}
