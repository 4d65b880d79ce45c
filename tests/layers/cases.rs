//! Small inputs of the kinds that break grids, trees and engines.

use crate::exact::{Exact, every_layer};
use crate::layouts::traced;
use crate::strategies::tens;
use sectorgrid::prelude::*;

const ALL: Groups = Groups::ALL;

/// Each layer, with these bodies alone, and again beside enough others that they are searched for
/// and not just listed. The others are far off, or in the layout's far corner.
fn each_layer(layout: Layout, bodies: &[Body], check: impl Fn(&dyn Exact)) {
    let others = (0..100).map(|i| Body::new([95.0 + i as f32 / 32.0, 99.0], 0.0));
    for bodies in [bodies.to_vec(), bodies.iter().copied().chain(others).collect()] {
        every_layer(layout, &bodies).iter().for_each(|layer| check(&**layer));
    }
}

fn points<const N: usize>(positions: [[f32; 2]; N]) -> [Body; N] {
    positions.map(|at| Body::new(at, 0.0))
}

fn stamped() -> (RayGrid<u8>, HazardGrid<u8>) {
    (RayGrid::new(tens(), 1.0).unwrap(), HazardGrid::new(tens(), 1.0).unwrap())
}

#[test]
fn a_body_is_hit_from_the_next_sector() {
    let (mut shots, mut hazards) = stamped();
    let (ray, body) = (Ray2::between([0.0, 8.0], [100.0, 8.0]), Body::new([60.0, 12.0], 6.0));
    shots.put(ray, 0).unwrap();
    assert!((shots.hits(body).next().unwrap().distance - 55.528).abs() < 1e-3);
    each_layer(tens(), &[body], |layer| {
        assert!((layer.first_hit(ray, ALL).unwrap().1 - 55.528).abs() < 1e-3)
    });

    let (bomb, body) = (Disc::new([15.0, 5.0], 4.0), Body::new([21.0, 5.0], 3.0));
    hazards.add(Hazard::bomb(bomb, 0), 0).unwrap();
    assert!(hazards.hits(body).map(|hit| hit.distance).eq([3.0]));
    each_layer(tens(), &[body], |layer| assert_eq!(layer.touching(bomb.into(), ALL), [0]));
}

#[test]
fn a_second_ray_or_bomb_does_not_replace_the_first() {
    let (mut shots, mut hazards) = stamped();
    for name in [1, 2] {
        shots.put(Ray2::new([0.0, 5.0], [1.0, 0.0]), name).unwrap();
        hazards.add(Hazard::bomb(Disc::new([15.0, 5.0], 9.0), 0), name + 2).unwrap();
    }
    for body in [0.5, 4.0, 40.0].map(|radius| Disc::new([18.0, 5.0], radius)) {
        let met = shots
            .hits(body)
            .map(|hit| shots[hit.id])
            .chain(hazards.hits(body).map(|hit| hazards[hit.id]));
        assert!(met.eq([1, 2, 3, 4]));
    }
}

#[test]
fn a_zero_in_the_direction_is_traced() {
    for ray in
        [Ray2::between([20.0, 5.0], [20.0, 35.0]), Ray2::new([20.0, 5.0], [-0.0, 1.0]).up_to(30.0)]
    {
        assert_eq!(traced(tens(), ray), [[2, 0], [2, 1], [2, 2], [2, 3]]);
    }
}

#[test]
fn a_trace_that_ends_on_a_corner_stops() {
    assert_eq!(traced(tens(), Ray2::between([35.0, 2.0], [20.0, 10.0])), [[3, 0], [2, 0], [2, 1]]);
}

#[test]
fn a_ray_in_the_face_of_a_box_hits_it() {
    assert_eq!(
        Ray2::new([0.0, 10.0], [1.0, 0.0]).cast(Aabb2::new([10.0, 0.0], [20.0, 10.0])),
        Some(10.0)
    );
}

#[test]
fn negative_positions_are_floored() {
    let grid = SparseGrid::<u8>::new([10.0, 10.0]).unwrap();
    let layout = Layout::new([-20.0, 0.0], [10.0, 10.0], [4, 4]).unwrap();
    for position in [[-3.0, 2.0], [-10.0, 0.0]] {
        assert_eq!(grid.coord_of(position), Some(Coord::new(-1, 0)));
        assert_eq!(layout.coord_of(position), Some(Coord::new(1, 0)));
    }
}

#[test]
fn mirrored_sectors_stay_apart() {
    let (positions, disc) = ([[15.0, 5.0], [15.0, -5.0]], Disc::new([15.0, 0.0], 8.0));
    let mut grid = SparseGrid::<u8>::new([10.0, 10.0]).unwrap();
    positions.iter().for_each(|&at| *grid.sector_at_or_default(at).unwrap() += 1);
    assert!(grid.cover(disc).map(|(_, &count)| count).eq([1, 1]));
    for layout in [tens(), Layout::new([0.0, -100.0], [10.0, 10.0], [10, 20]).unwrap()] {
        each_layer(layout, &points(positions), |layer| {
            assert_eq!(layer.touching(disc.into(), ALL), [0, 1])
        });
    }
}

#[test]
fn the_far_edge_is_outside_and_just_before_it_is_not() {
    let wide = Layout::new([-512.0, -512.0], [16.0, 16.0], [64, 64]).unwrap();
    for (layout, position, owner) in
        [(tens(), [100.0, 5.0], None), (wide, [511.99997, -512.0], Some([63, 0]))]
    {
        let owner = owner.map(|coord| layout.index(coord).unwrap());
        assert_eq!(layout.index_of(position), owner);
        let mut crowd = Grid::<CrowdSector>::new(layout);
        assert_eq!(crowd.recount([position]), Ok(usize::from(owner.is_none())));
        assert!(
            crowd.iter().all(|(at, sector)| sector.count() == u32::from(layout.index(at) == owner))
        );
        let mut vips = PreciseGrid::new(layout);
        let id = vips.insert(Body::new(position, 0.0), ()).unwrap();
        assert_eq!(vips.sector_of(id), owner);
        each_layer(layout, &points([position]), |layer| {
            assert_eq!(layer.nearest(position, 0.0, ALL), Some((0, 0.0)))
        });
    }
}

#[test]
fn a_nan_does_not_get_in() {
    let mut vips = PreciseGrid::new(tens());
    let id = vips.insert(Body::new([5.0, 5.0], 0.5), ()).unwrap();
    assert!(vips.move_to(id, [f32::NAN, 5.0]).is_err());
    assert_eq!(vips.body(id), Some(Body::new([5.0, 5.0], 0.5)));
    for i in 0..20 {
        vips.insert(Body::new([i as f32, 5.0], 0.5), ()).unwrap();
    }
    assert_eq!(vips.touching(Disc::new([5.0, 5.0], 50.0), ALL).count(), 21);
}

#[test]
fn a_huge_query_or_body_is_answered() {
    let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [512, 512]).unwrap();
    let bodies = points([[5.0, 5.0], [5000.0, 20.0], [-70.0, 4000.0]]);
    for radius in [1e30, f32::INFINITY] {
        each_layer(layout, &bodies, |layer| {
            assert!(
                layer.touching(Disc::new([0.0, 0.0], radius).into(), ALL).starts_with(&[0, 1, 2])
            );
        });
    }
    each_layer(layout, &[Body::new([5.0, 5.0], 1e9)], |layer| {
        assert_eq!(layer.touching(Disc::new([-1e8, 0.0], 1.0).into(), ALL), [0]);
    });

    let mut hazards = HazardGrid::new(layout, 1.0).unwrap();
    hazards.add(Hazard::slime(Aabb2::new([-1e9, -1e9], [1e9, 1e9]), 1), ()).unwrap();
    assert!(hazards.grid().as_slice().iter().all(HazardSector::is_empty));
    assert!(bodies.iter().all(|&body| hazards.hits(body).count() == 1));
}

#[test]
fn a_pile_and_a_row_are_stored_whole() {
    for layer in every_layer(tens(), &[Body::new([7.0, 7.0], 0.0); 1000]) {
        assert_eq!(layer.touching(Disc::new([7.0, 7.0], 0.0).into(), ALL).len(), 1000);
        assert_eq!(layer.pairs(ALL, ALL).len(), 499_500);
    }
    let row: Vec<_> = (0..1000).map(|i| Body::new([7.0, i as f32], 0.5)).collect();
    for layer in every_layer(tens(), &row) {
        assert_eq!(layer.touching(Aabb2::new([7.0, 0.0], [7.0, 999.0]).into(), ALL).len(), 1000);
        assert_eq!(layer.pairs(ALL, ALL).len(), 999);
    }
}

#[test]
fn sharing_many_sectors_gives_one_result() {
    let query = Aabb2::new([0.0, 0.0], [30.0, 30.0]);
    let (_, mut hazards) = stamped();
    for aabb in [Aabb2::new([5.0, 5.0], [25.0, 25.0]), Aabb2::new([8.0, 8.0], [22.0, 22.0])] {
        hazards.add(Hazard::slime(aabb, 1), 0).unwrap();
    }
    assert_eq!(hazards.hits(query).count(), 2);
    each_layer(tens(), &[Body::new([15.0, 15.0], 10.0), Body::new([15.0, 15.0], 7.0)], |layer| {
        assert_eq!(
            (layer.touching(query.into(), ALL), layer.pairs(ALL, ALL)),
            (vec![0, 1], vec![(0, 1)])
        );
    });
}

#[test]
fn a_move_leaves_no_ghost() {
    let mut vips = PreciseGrid::new(tens());
    let id = vips.insert(Body::new([5.0, 5.0], 0.5), ()).unwrap();
    vips.move_to(id, [35.0, 5.0]).unwrap();
    vips.remove(id);
    assert!(vips.grid()[[0, 0]].is_empty() && vips.grid()[[3, 0]].is_empty());
    assert_eq!(vips.nearest([5.0, 5.0], f32::INFINITY, ALL), None);
}

#[test]
fn a_stale_id_does_not_reach_the_next_owner_of_its_slot() {
    let (body, ray) = (Body::new([5.0, 5.0], 0.5), Ray2::new([0.0, 5.0], [1.0, 0.0]));
    let slime = Hazard::slime(body, 9);
    for by_clearing in [false, true] {
        let (mut vips, (mut shots, mut hazards)) = (PreciseGrid::new(tens()), stamped());
        let old = (
            vips.insert(body, 1).unwrap(),
            shots.put(ray, 1).unwrap(),
            hazards.add(slime, 1).unwrap(),
        );
        if by_clearing {
            vips.clear();
            shots.clear();
            hazards.clear();
        } else {
            assert_eq!(
                [vips.remove(old.0), shots.remove(old.1), hazards.remove(old.2)],
                [Some(1); 3]
            );
        }
        let new = (
            vips.insert(body, 2).unwrap(),
            shots.put(ray, 2).unwrap(),
            hazards.add(slime, 2).unwrap(),
        );
        assert!(vips.move_to(old.0, [50.0, 50.0]).is_err());
        assert_eq!([vips.remove(old.0), shots.remove(old.1), hazards.remove(old.2)], [None; 3]);
        assert_eq!(
            (vips.body(new.0), [vips[new.0], shots[new.1], hazards[new.2]]),
            (Some(body), [2; 3])
        );
    }
}

#[test]
fn ties_go_to_the_lower_id() {
    for positions in [[[47.0, 50.0], [53.0, 50.0]], [[53.0, 50.0], [47.0, 50.0]]] {
        each_layer(tens(), &points(positions), |layer| {
            assert_eq!(layer.nearest([50.0, 50.0], 3.0, ALL), Some((0, 3.0)));
            let between = Ray2::new([50.0, 0.0], [0.0, 1.0]).with_radius(5.0);
            assert_eq!(layer.first_hit(between, ALL), Some((0, 46.0)));
        });
    }
}

#[test]
fn a_fast_bullet_does_not_jump_its_target() {
    let (bullet, target) = (Ray2::between([0.0, 5.0], [100.0, 5.0]), Body::new([50.0, 5.0], 1.0));
    let (mut shots, _) = stamped();
    shots.put(bullet, 0).unwrap();
    assert!(shots.hits(target).map(|hit| hit.distance).eq([49.0]));
    each_layer(tens(), &[target], |layer| {
        assert_eq!(layer.first_hit(bullet, ALL), Some((0, 49.0)))
    });
}

#[test]
fn tiles_that_share_an_edge_touch() {
    let tile = |i: usize| Aabb2::new([i as f32 * 0.1, 0.0], [(i + 1) as f32 * 0.1, 1.0]);
    let mut hazards =
        HazardGrid::new(Layout::new([0.0, -1.0], [0.1, 1.0], [500, 3]).unwrap(), 0.0).unwrap();
    for i in 0..500 {
        hazards.add(Hazard::slime(tile(i), 1), i).unwrap();
    }
    for i in 1..499 {
        assert!(hazards.hits(tile(i)).map(|hit| hazards[hit.id]).eq([i - 1, i, i + 1]));
    }
}

#[test]
fn a_trace_does_not_slip_between_walls_that_meet_at_a_corner() {
    let walls = Grid::from_fn(tens(), |at| at.x + at.y == 1);
    for (start, end) in [([5.0, 5.0], [15.0, 15.0]), ([15.0, 15.0], [5.0, 5.0])] {
        assert!(walls.trace(Ray2::between(start, end)).any(|(_, &wall)| wall));
    }
}

#[test]
fn rows_run_down_in_a_file_and_up_in_the_world() {
    let layout = Layout::new([0.0, 0.0], [16.0, 16.0], [4, 3]).unwrap();
    let walls = Grid::from_rows(layout, [[0, 1, 0, 0], [0; 4], [0; 4]]).unwrap();
    let found =
        walls.iter().filter(|(_, wall)| **wall == 1).map(|(at, _)| (at, layout.sector_centre(at)));
    assert!(found.eq([(Coord::new(1, 2), [24.0, 40.0])]));
}

#[test]
fn the_order_of_counting_does_not_decide_who_stops() {
    let walkers: Vec<_> = (0..300).map(|i| [(i * i % 97) as f32, (i * 7 % 31) as f32]).collect();
    let decide = |order: &mut dyn Iterator<Item = [f32; 2]>| -> Vec<_> {
        let mut crowd = Grid::<CrowdSector>::new(tens());
        crowd.recount(order).unwrap();
        let decision = |&[x, y]: &[f32; 2]| {
            (
                crowd.look_ahead([x, y], [x + 6.0, y], 8).must_wait,
                crowd.less_crowded_way([x, y], [x + 6.0, y], 8),
            )
        };
        walkers.iter().map(decision).collect()
    };
    let forwards = decide(&mut walkers.iter().copied());
    assert_eq!(forwards, decide(&mut walkers.iter().copied().rev()));
    assert!(
        forwards.iter().any(|decision| decision.0) && forwards.iter().any(|decision| !decision.0)
    );
}
