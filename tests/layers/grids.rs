//! The dense and the sparse container.

use crate::exact::sorted;
use crate::layouts::coords;
use crate::strategies::*;
use proptest::collection::vec;
use proptest::prelude::*;
use sectorgrid::prelude::*;
use std::collections::BTreeMap;

fn numbered() -> Grid<i32> {
    Grid::from_fn(Layout::new([0.0, 0.0], [10.0, 10.0], [3, 2]).unwrap(), |at| at.y * 10 + at.x)
}

#[test]
fn every_kind_of_key_reaches_the_same_sector() {
    let mut grid = numbered();
    let index = grid.layout().index_of([25.0, 15.0]).unwrap();
    assert_eq!([grid[index], grid[[2, 1]], grid[Coord::new(2, 1)]], [12; 3]);
    *grid.sector_at_mut(glam::Vec2::new(25.0, 15.0)).unwrap() += 1;
    assert_eq!(grid.get(index), Some(&13));
    assert_eq!([grid.get([3, 0]), grid.get([-1, 1]), grid.sector_at([f32::NAN, 0.0])], [None; 3]);
}

#[test]
#[should_panic(expected = "[3, 0] is outside")]
fn indexing_past_a_row_panics_instead_of_wrapping() {
    let _ = numbered()[[3, 0]];
}

#[test]
fn iteration_runs_row_by_row_from_the_bottom() {
    let mut grid = numbered();
    assert_eq!(grid.as_slice(), [0, 1, 2, 10, 11, 12]);
    assert!(grid.rows().rev().eq([[10, 11, 12], [0, 1, 2]]));
    assert!(grid.iter().all(|(at, &value)| value == at.y * 10 + at.x) && grid.iter().len() == 6);
    for (at, value) in &mut grid {
        *value -= at.x;
    }
    assert!(grid.into_iter().map(|(_, value)| value).eq([0, 0, 0, 10, 10, 10]));
}

#[test]
fn a_grid_gives_the_sectors_around_under_and_along() {
    let mut grid = numbered();
    assert!(grid.neighbours4([1, 0]).map(|(_, value)| *value).eq([2, 11, 0]));
    assert!(grid.neighbours8([0, 0]).map(|(_, value)| *value).eq([1, 10, 11]));
    assert!(
        grid.trace(Ray2::new([25.0, 12.0], [-1.0, 0.0])).map(|(_, value)| *value).eq([12, 11, 10])
    );
    let area = Aabb2::new([12.0, 5.0], [99.0, 15.0]);
    assert!(grid.cover(area).map(|(_, value)| *value).eq([1, 2, 11, 12]));
    grid.cover_mut(area).for_each(|(at, value)| *value = -at.x);
    assert_eq!(grid.as_slice(), [0, -1, -2, 10, -1, -2]);
}

#[test]
fn map_fill_and_clear_reach_every_sector() {
    let mut lists = numbered().map(|&value| vec![value; 50]);
    assert_eq!(lists[[1, 1]][0], 11);
    assert_eq!(lists, lists.clone());
    lists.clear();
    assert!(lists.as_slice().iter().all(|list| list.is_empty() && list.capacity() >= 50));
    lists.fill(vec![7]);
    assert_eq!(lists.map(|list| list[0]).as_slice(), [7; 6]);
}

#[test]
fn an_endless_ray_skips_the_emptiness_of_a_sparse_grid() {
    let mut grid = SparseGrid::new([1.0, 1.0]).unwrap();
    grid.extend([([1 << 30, 0], 3), ([5, 0], 2), ([-(1 << 30), 0], 1), ([9, 1], 0)]);
    assert!(grid.trace(Ray2::new([-1e18, 0.5], [1.0, 0.0])).map(|(_, value)| *value).eq([1, 2, 3]));
    assert_eq!(grid.trace(Ray2::new([-1e18, -1e9], [1.0, 1e-12])).count(), 0);
    assert_eq!(grid.cover(Disc::new([0.0, 0.0], f32::INFINITY)).count(), 4);
}

#[test]
fn a_sparse_grid_reads_and_writes_only_the_sectors_in_use() {
    let mut grid = SparseGrid::<[u8; 2]>::new([10.0, 10.0]).unwrap();
    grid.extend([([-1, 0], [1, 1]), ([4, 4], [2, 2])]);
    grid[[-1, 0]][0] += 10;
    grid.get_mut([4, 4]).unwrap()[0] += 20;
    grid.sector_at_mut([45.0, 45.0]).unwrap().clear();
    assert_eq!((grid.sector_at([-3.0, 2.0]), grid[[4, 4]]), (Some(&[11, 1]), [0, 0]));
    assert!(grid.get_mut([0, 0]).is_none() && grid.sector_at([3.0, 2.0]).is_none());
    assert!(!grid.line_of_sight([5.0, 5.0], [-25.0, 5.0], |sector| sector[0] > 0));
    assert!(grid.line_of_sight([5.0, 5.0], [95.0, 95.0], |sector| sector[0] > 0));

    let before = grid.clone();
    grid.fill([7, 7]);
    assert!(grid.iter().map(|(_, sector)| sector).eq(&[[7, 7]; 2]) && grid != before);
    let mut more = grid.clone();
    more.insert([9, 9], [7, 7]);
    assert!(grid != more && !grid.is_empty() && grid.clone().into_iter().len() == 2);
    grid.clear();
    assert!(grid.is_empty() && grid.get([4, 4]).is_none());
    assert!(grid != SparseGrid::new([10.0, 9.0]).unwrap());
}

#[test]
fn sparse_sectors_end_at_2_to_the_31_and_open_ones_at_2_to_the_26() {
    let (grid, end) = (SparseGrid::<u8>::new([4.0; 2]).unwrap(), 2f32.powi(33));
    let columns = [-end, end.next_down(), end].map(|x| grid.coord_of([x, 0.0]).map(|at| at.x));
    assert_eq!(columns, [Some(i32::MIN), Some(i32::MAX - 127), None]);

    let (mut space, end) = (OpenGrid::with_sector_size([4.0; 2]).unwrap(), 2f32.powi(28));
    let columns = [-end, end.next_down(), end].map(|x| {
        let id = space.insert(Body::new([x, 0.0], 0.0), ()).unwrap();
        space.sector_of(id).map(|at| at.x)
    });
    assert_eq!(columns, [Some(-1 << 26), Some((1 << 26) - 4), None]);
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn a_sparse_grid_behaves_as_a_map(edits in vec(([-4i32..4, -4i32..4], 0u8..8), 0..200)) {
        let (mut grid, mut model) = (SparseGrid::<u8>::new([10.0, 10.0]).unwrap(), BTreeMap::new());
        for (at, value) in edits {
            let coord = Coord::from(at);
            match value {
                0 | 1 => assert_eq!(grid.remove(at), model.remove(&coord)),
                2 => {
                    grid.retain(|other, _| other.x != coord.x);
                    model.retain(|other: &Coord, _| other.x != coord.x);
                }
                3 => assert_eq!(grid.sector_at_or_default(grid.sector_centre(at)).unwrap(), model.entry(coord).or_default()),
                _ => assert_eq!(grid.insert(at, value), model.insert(coord, value)),
            }
            assert_eq!((grid.get(at), grid.len()), (model.get(&coord), model.len()));
            assert_eq!(grid.neighbours8(at).count(), coord.neighbours8().filter(|near| model.contains_key(near)).count());
        }
        let mut copy = SparseGrid::new([10.0, 10.0]).unwrap();
        copy.extend(model.clone());
        assert_eq!(copy, grid);
        assert_eq!(sorted(grid.into_iter().collect()), model.into_iter().collect::<Vec<_>>());
    }

    #[test]
    fn a_sparse_grid_finds_what_a_dense_one_does(used in vec([0i32..10, 0i32..10], 0..60), shape in query_shape(), ray in ray()) {
        // Divided by 10, the float just below 0 rounds to 0, yet it is outside a layout from 0.
        let points = [ray.origin(), ray.point_at(ray.length()), shape.aabb().max()];
        prop_assume!(!points.as_flattened().iter().any(|value| value.is_subnormal()));
        let mut grid = SparseGrid::new([10.0, 10.0]).unwrap();
        grid.extend(used.iter().map(|&at| (at, ())));
        let in_use = |coord: &Coord| grid.get(*coord).is_some();
        let covered = sorted(grid.cover(shape).map(|(at, _)| at).collect());
        assert_eq!(covered, tens().cover(shape).filter(in_use).collect::<Vec<_>>());
        let expected = coords(tens().trace(ray).map(|step| step.coord).filter(in_use));
        assert_eq!(coords(grid.trace(ray).map(|(step, _)| step.coord)), expected);
    }
}
