//! The pieces that a user's own sector is written with, against plain loops.

use crate::common::random::Random;
use crate::strategies::*;
use proptest::collection::vec;
use proptest::prelude::*;
use sectorgrid::{Error, ErrorKind, Ring, Sectors, SectorsMut, prelude::*};

#[derive(Clone, Debug, Default, PartialEq)]
struct Province {
    gold: u32,
    workers: CrowdSector,
    guests: CrowdSector,
    armies: ArmySector<3>,
    fear: InfluenceSector,
}

impl Sector for Province {}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn accumulate_adds_as_a_loop_does_and_in_its_order(layout in layout(), points in vec(point(), 0..700)) {
        let (mut dense, mut outside) = (Grid::from_fn(layout, |_| vec![9]), 0);
        let mut sparse = SparseGrid::<Vec<usize>>::new(layout.sector_size()).unwrap();
        let mut found = (dense.clone(), dense.clone(), sparse.clone());
        for (number, &at) in points.iter().enumerate() {
            dense.sector_at_mut(at).map_or_else(|| outside += 1, |list| list.push(number));
            _ = sparse.sector_at_or_default(at).map(|list| list.push(number));
        }
        let items = || points.iter().copied().zip(0usize..);
        assert_eq!(found.0.accumulate(items(), Vec::push), Ok(outside));
        let large = items().map(|(at, number)| (at, [number; 99]));
        assert_eq!(found.1.accumulate(large, |list, numbers| list.push(numbers[98])), Ok(outside));
        let beyond = points.iter().filter(|&&at| sparse.coord_of(at).is_none()).count();
        assert_eq!(found.2.accumulate(items(), Vec::push), Ok(beyond));
        assert!(found == (dense.clone(), dense, sparse));
    }

    #[test]
    fn the_sectors_in_range_are_those_whose_centres_are(from in [-4..14, -4..14], range in prop_oneof![range(), Just(50.0)]) {
        let from: [i32; 2] = from;
        let (position, mut dense) = (from.map(|at| at as f32 * 10.0 + 9.0), Grid::from_fn(tens(), <[i32; 2]>::from));
        let distance = |at: Coord| 10.0 * f64::from((at.x - from[0]).pow(2) + (at.y - from[1]).pow(2)).sqrt() as f32;
        let expected: Vec<_> = tens().coords().filter(|&at| distance(at) <= range).collect();
        let mut sparse = SparseGrid::new([10.0; 2]).unwrap();
        sparse.extend(dense.clone());
        let check = |mut found: Vec<(sectorgrid::InRange, [i32; 2])>| {
            found.sort_by_key(|(near, _)| near.coord);
            assert!(found.iter().map(|&(_, at)| Coord::from(at)).eq(expected.iter().copied()));
            assert!(found.iter().all(|&(near, at)| (near.distance() - distance(at.into())).abs() < 1e-4));
        };
        check(dense.in_range(position, range).map(|(near, &at)| (near, at)).collect());
        check(dense.in_range_mut(position, range).map(|(near, &mut at)| (near, at)).collect());
        check(sparse.in_range(position, range).map(|(near, &at)| (near, at)).collect());
        check(sparse.in_range_mut(position, range).map(|(near, &mut at)| (near, at)).collect());
    }
}

#[test]
fn accumulate_names_the_first_bad_item_and_takes_the_rest() {
    let items = (0..600).map(|number| ([if number % 300 == 299 { f32::NAN } else { 5.0 }; 2], 1));
    let (mut dense, mut sparse) =
        (Grid::<u32>::new(tens()), SparseGrid::<u32>::new([10.0; 2]).unwrap());
    let add = |sum: &mut u32, one: u32| *sum += one;
    for error in [dense.accumulate(items.clone(), add), sparse.accumulate(items, add)] {
        assert!(error.unwrap_err().to_string().starts_with("item 299 has position (NaN, NaN)"));
    }
    assert_eq!([dense[[0, 0]], sparse[[0, 0]]], [598; 2]);
}

#[test]
fn each_neighbourhood_has_the_nine_sectors_around_it_low_row_first() {
    for size in [[1, 1], [1, 5], [5, 1], [2, 3], [3, 3], [37, 4]] {
        let layout = Layout::new([0.0; 2], [1.0; 2], size).unwrap();
        let (dense, mut target) = (Grid::from_fn(layout, Some), Grid::new(layout));
        let around = |at: Coord| {
            [-1, 0, 1].map(|y| [-1, 0, 1].map(|x| *dense.get(at + [x, y]).unwrap_or(&None)))
        };
        let copied = |around: [[&Option<Coord>; 3]; 3]| around.map(|row| row.map(|&sector| sector));
        dense.map_neighbourhoods(&None, &mut target, copied).unwrap();
        assert_eq!(target, Grid::from_fn(layout, around));

        let (mut sparse, mut target) =
            (SparseGrid::new([1.0; 2]).unwrap(), SparseGrid::new([1.0; 2]).unwrap());
        sparse.extend(dense.clone());
        target.get_or_default([99, 99]);
        sparse.map_neighbourhoods(&None, &mut target, copied).unwrap();
        assert_eq!(target.len() as u32, (size[0] + 2) * (size[1] + 2));
        assert!(target.iter().all(|(at, &sector)| sector == around(at)));
    }
}

#[test]
fn grids_that_differ_are_not_mapped() {
    let mut other = Grid::from_fn(Layout::new([1.0; 2], [10.0; 2], [10; 2]).unwrap(), |_| 7u8);
    let error = Grid::<u8>::new(tens()).map_neighbourhoods(&0, &mut other, |_| 1).unwrap_err();
    assert!(error.kind() == ErrorKind::Layout && other.iter().all(|(_, &sector)| sector == 7));
    let [fine, mut coarse] = [1.0, 2.0].map(|side| SparseGrid::<u8>::new([side; 2]).unwrap());
    assert_eq!(
        fine.map_neighbourhoods(&0, &mut coarse, |_| 1).unwrap_err().to_string(),
        "the target grid has sector size (2, 2): it must have the source's (1, 1)"
    );
}

/// Writes to the four counters, and then asks them every question. Each `$write` and `$read` is a
/// grid or a field.
macro_rules! play_counters {
    ($seed:expr, write $($write:expr),*; read $($read:expr),*) => {
        play_counters!($seed, [$($write),*], [$($read),*])
    };
    ($seed:expr, [$workers:expr, $guests:expr, $armies:expr, $fear:expr], [$w:expr, $g:expr, $a:expr, $f:expr]) => {{
        let mut random = Random::new($seed);
        let mut points = || (0..150).map(|_| [(); 2].map(|()| random.between(-20.0, 20.0))).collect::<Vec<_>>();
        let mut answers = Vec::new();
        for _ in 0..2 {
            $workers.recount(points()).and($guests.recount(points())).unwrap();
            $armies.recount(points().into_iter().zip(0..).map(|(at, n)| Soldier::new(at, n % 3, 2))).unwrap();
            $fear.decay(0.5).unwrap();
            for (at, strength) in points().into_iter().zip([90, 40, -70]) {
                $fear.spread(Source::new(at, strength, 12.0)).unwrap();
            }
            let mut losing: Vec<_> = $a.losing(1).collect();
            losing.sort();
            for (at, ahead) in points().into_iter().zip(points()) {
                let is_open = |at: Coord| (at.x + at.y) % 4 != 0;
                let sector = |found: Option<(Coord, i64)>| found.map(|(at, fear)| (at.x % 16, at.y % 16, fear));
                answers.push(format!("{:?}", (
                    ($w.look_ahead(at, ahead, 2), $g.count_at(at), $w.less_crowded_way(at, ahead, 1)),
                    (losing.len(), $a.is_losing_at(at, 0), $f.influence_at(at)),
                    [$f.highest(at, 9.0), $f.lowest(at, 30.0), $f.lowest_where(at, 14.0, is_open)]
                        .map(sector)
                        .map(|found| found.map(|(x, y, fear)| ((x + 16) % 16, (y + 16) % 16, fear))),
                )));
            }
        }
        answers
    }};
}

#[test]
fn a_counter_answers_the_same_in_a_sparse_grid_and_as_a_field_and_leaves_the_other_fields() {
    // Its coordinates are 16 above a sparse grid's, and no question reaches its edge.
    let layout = Layout::new([-64.0; 2], [4.0; 2], [32; 2]).unwrap();
    for seed in 0..5 {
        let (mut w, mut g) = (Grid::<CrowdSector>::new(layout), Grid::<CrowdSector>::new(layout));
        let (mut a, mut f) =
            (Grid::<ArmySector<3>>::new(layout), Grid::<InfluenceSector>::new(layout));
        let expected = play_counters!(seed, write w, g, a, f; read w, g, a, f);

        fn sparse<S: Sector>() -> SparseGrid<S> {
            SparseGrid::new([4.0; 2]).unwrap()
        }
        let (mut w, mut g) = (sparse::<CrowdSector>(), sparse::<CrowdSector>());
        let (mut a, mut f) = (sparse::<ArmySector<3>>(), sparse::<InfluenceSector>());
        assert_eq!(play_counters!(seed, write w, g, a, f; read w, g, a, f), expected);

        macro_rules! check_fields {
            ($grid:expr) => {
                let mut grid = $grid;
                grid.accumulate([([1.0; 2], 7)], |own: &mut Province, gold| own.gold = gold).unwrap();
                let found = play_counters!(seed,
                    write grid.field_mut(|own| &mut own.workers), grid.field_mut(|own| &mut own.guests),
                        grid.field_mut(|own| &mut own.armies), grid.field_mut(|own| &mut own.fear);
                    read grid.field(|own| &own.workers), grid.field(|own| &own.guests),
                        grid.field(|own| &own.armies), grid.field(|own| &own.fear));
                assert_eq!(found, expected);
                assert_eq!(grid.iter().map(|(_, own)| own.gold).sum::<u32>(), 7);
            };
        }
        check_fields!(Grid::new(layout));
        check_fields!(sparse());
    }
}

#[test]
fn a_sparse_grid_lends_and_makes_the_sectors_under_a_shape() {
    let (mut grid, blast) = (SparseGrid::<u32>::new([10.0; 2]).unwrap(), Disc::new([0.0; 2], 12.0));
    grid.extend([([0, 0], 1), ([5, 5], 1), ([-2, 0], 1)]);
    grid.cover_mut(blast).for_each(|(_, sector)| *sector += 10);
    assert_eq!((grid.len(), grid[[0, 0]], grid[[5, 5]], grid[[-2, 0]]), (3, 11, 1, 11));
    // The 4 × 4 around the origin, less the corners.
    assert_eq!(grid.cover_or_default(blast).unwrap().count(), 12);
    assert_eq!(grid.cover_mut(Disc::new([0.0; 2], 1e18)).count(), 13);
    assert_eq!(
        grid.nearest_unused([5.0; 2], f32::INFINITY, |_| true).unwrap().coord,
        Coord::new(1, 1)
    );
    assert_eq!(grid.nearest_unused([5.0; 2], 10.0, |_| true), None);

    let mut fear = SparseGrid::<InfluenceSector>::new([1.0; 2]).unwrap();
    assert_eq!(fear.spread(Source::new([0.0; 2], 1, 1e9)).unwrap_err().kind(), ErrorKind::Capacity);
    assert_eq!(fear.highest([-3.5, 0.5], f32::INFINITY), Some((Coord::new(-4, 0), 0)));
}

#[test]
fn one_function_writes_under_an_area_of_any_grid_or_field() {
    // All of the 3 × 3 sectors around its centre, but for the middle one.
    let ring = Ring::new([55.0; 2], 8.0, 14.0);
    fn paint(grid: &mut impl SectorsMut<Sector = u32>, ring: Ring) {
        grid.cover_or_default(ring).unwrap().for_each(|(_, gold)| *gold += 2);
        assert!(grid.cover_or_default(Ring::new([f32::NAN; 2], 1.0, 2.0)).is_err());
    }
    fn sum(grid: &impl Sectors<Sector = u32>, ring: Ring) -> [u32; 2] {
        [grid.cover_area(ring).map(|(_, gold)| gold).sum(), grid.iter().map(|(_, gold)| gold).sum()]
    }
    let (mut dense, mut sparse) =
        (Grid::new(tens()), SparseGrid::<Province>::new([10.0; 2]).unwrap());
    paint(&mut dense, ring);
    paint(&mut sparse.field_mut(|own| &mut own.gold), ring);
    assert_eq!([sum(&dense, ring), sum(&sparse.field(|own| &own.gold), ring)], [[16; 2]; 2]);
}

#[test]
fn coords_add_tuples_are_sectors_and_a_layer_can_make_an_error() {
    let mut at = Coord::new(3, -4) - Coord::new(1, 1);
    at += [1, 0];
    at -= [0, 1];
    assert_eq!([at, -at * 2], [Coord::new(3, -6), Coord::new(-6, 12)]);

    let mut grid = Grid::from_fn(tens(), |_| (1u8, vec![2u8; 50], true));
    grid.clear();
    assert_eq!((&grid[[0, 0]], grid[[0, 0]].1.capacity()), (&(0, vec![], false), 50));

    let error = Error::new(ErrorKind::Other, "torch", format_args!("is {}", "wet")).at(3);
    assert_eq!((error.to_string(), error.index()), ("torch 3 is wet".into(), Some(3)));
}
