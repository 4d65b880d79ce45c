//! Where the sectors of each layout are, and which are near each other.

use super::worlds::{SIZES, Shape, World, distance, on_every_layout, rounded};
use crate::common::random::Random;
use sectorgrid::{Area, Cone, ErrorKind, HexLayout, Neighbourhood, Ring, Sectors, prelude::*};

#[test]
fn a_position_belongs_to_the_nearest_centre_alone_or_in_bulk() {
    fn check(world: World, layout: impl GridLayout, random: &mut Random) {
        let mut points: Vec<_> = (0..600).map(|_| world.point(random)).collect();
        let mut expected = Grid::<Vec<usize>, _>::new(layout);
        for (n, &point) in points.iter().enumerate() {
            let (own, owners) = (layout.coord_of(point), world.owners(point.map(f64::from), 1e-4));
            assert!(owners.iter().any(|&at| world.home(at) == own), "{point:?}");
            assert_eq!(layout.index_of(point), own.and_then(|own| layout.index(own)));
            expected.sector_at_mut(point).into_iter().for_each(|list| list.push(n));
        }
        let inside: usize = expected.iter().map(|(_, list)| list.len()).sum();
        let mut lists = Grid::<Vec<usize>, _>::new(layout);
        let outside = lists.accumulate(points.iter().copied().zip(0..), Vec::push);
        assert!(outside == Ok(points.len() - inside) && lists == expected);

        for bad in [f32::NAN, f32::INFINITY, -2e18] {
            points[300][random.below(2)] = bad;
            let error = lists.accumulate(points.iter().copied().zip(0..), Vec::push).unwrap_err();
            assert_eq!((error.index(), layout.coord_of(points[300])), (Some(300), None));
            points[300] = world.origin;
        }
        let far = [[1e18, -1e18], [-3e9, 5e12]];
        let outside = lists.accumulate(far.map(|point| (point, 0)), Vec::push);
        assert_eq!(outside, Ok(if world.wraps == [true; 2] { 0 } else { 2 }));

        assert!(layout.coords().eq(world.coords()));
        for at in world.coords() {
            let centre = layout.sector_centre(at);
            assert!(distance(centre.map(f64::from), world.centre(at)) < 1e-4 * world.unit());
            assert!(layout.coord_of(centre) == Some(at) && layout.bounds().contains(centre));
        }
    }
    on_every_layout!(check, SIZES);
}

#[test]
fn a_hexagon_owns_its_left_side_and_its_corners_lie_between_its_neighbours() {
    let hexes = HexLayout::pointy([0.0; 2], 10.0, [4, 4]).unwrap();
    let owners =
        [-5.001, -5.0, 4.999, 5.0, 34.999, 35.0].map(|x| hexes.coord_of([x, 1.0]).map(|at| at.x));
    assert_eq!(owners, [None, Some(0), Some(0), Some(1), Some(3), None]);

    for world in World::all(&SIZES) {
        let Some(hexes) = world.hexagons() else { continue };
        let corners: Vec<_> = world.coords().flat_map(|at| hexes.sector_corners(at)).collect();
        for (n, corner) in corners.iter().enumerate() {
            let at = world.coords().nth(n / 6).unwrap();
            let meeting = [at, world.beside(at)[n % 6], world.beside(at)[(n + 5) % 6]];
            let owners = world.owners(corner.map(f64::from), 1e-4);
            assert!(owners.len() == 3 && meeting.iter().all(|at| owners.contains(at)));
        }
        for axis in 0..2 {
            let parts = corners.iter().map(|corner| corner[axis]);
            let (low, high) =
                (parts.clone().fold(f32::MAX, f32::min), parts.fold(f32::MIN, f32::max));
            let (min, max) = (hexes.bounds().min()[axis], hexes.bounds().max()[axis]);
            assert!((low - min).abs() + (high - max).abs() < 1e-4 * world.spacing);
        }
    }
}

#[test]
fn a_coordinate_names_its_sector_from_any_lap() {
    fn check(world: World, layout: impl GridLayout, _: &mut Random) {
        let grid = Grid::from_fn(layout, Some);
        let numbers = || (-20..20).chain([i32::MIN, i32::MAX]);
        for at in numbers().flat_map(|x| numbers().map(move |y| Coord::new(x, y))) {
            let home = world.home(at);
            assert_eq!((grid.get(at).copied().flatten(), layout.coord(at)), (home, home));
            assert_eq!(grid.is_in_bounds(at), home.is_some());
            assert!(home.is_none_or(|home| layout.neighbours(at).eq(layout.neighbours(home))));
        }
    }
    on_every_layout!(check, SIZES);
}

#[test]
fn neighbours_share_a_side_and_steps_are_those_of_a_breadth_first_search() {
    fn check(world: World, layout: impl GridLayout, _: &mut Random) {
        let grid = Grid::from_fn(layout, |at| (Some(at), 0u8));
        for from in world.coords() {
            let sides = world.sides(from);
            assert!(grid.neighbours(from).map(|(_, sector)| sector.0.unwrap()).eq(sides.clone()));
            assert!(grid.field(|sector| &sector.1).neighbours(from).map(|(at, _)| at).eq(sides));
            let mut found = vec![(from, 0)];
            for place in 0..layout.sector_count() {
                let (at, steps) = found[place];
                assert_eq!(
                    [layout.steps_between(from, at), layout.steps_between(at, from)],
                    [steps; 2]
                );
                assert!(
                    world
                        .copies(at, 2)
                        .into_iter()
                        .all(|copy| layout.steps_between(from, copy) == steps)
                );
                for near in world.sides(at) {
                    if found.iter().all(|&(other, _)| other != near) {
                        found.push((near, steps + 1));
                    }
                }
            }
        }
    }
    on_every_layout!(check, SIZES);
    let torus = |size| Layout::new([0.0; 2], [1.0; 2], size).unwrap().wrapping([true; 2]).unwrap();
    assert_eq!(
        [[1, 1], [2, 2], [2, 3], [3, 3]].map(|size| torus(size).neighbours8([0, 0]).count()),
        [0, 3, 5, 8]
    );
    assert_eq!(torus([3, 3]).unwrapped().steps_between([i32::MIN; 2], [i32::MAX; 2]), u32::MAX);
}

#[test]
fn a_range_goes_the_short_way_and_holds_each_sector_once() {
    fn check(world: World, layout: impl GridLayout, random: &mut Random) {
        let mut grid = Grid::from_fn(layout, Some);
        for _ in 0..40 {
            let point = world.point(random);
            let Some(middle) = world.owner(&layout, point) else { continue };
            let range =
                world.spacing * [0.0, 1.0, 1.8, 2.0, 3.0, 4.4, 1e9, f32::INFINITY][random.below(8)];
            let is_within = |&at: &Coord| world.apart(middle, at) <= f64::from(range) * 1.00001;
            let expected: Vec<_> = world.coords().filter(is_within).collect();
            assert!(
                grid.in_range_mut(point, range).map(|(_, at)| at.unwrap()).eq(expected.clone())
            );
            assert!(grid.in_range(point, range).map(|(near, _)| near.coord).eq(expected));
            for (near, _) in grid.in_range(point, range) {
                assert!(
                    (f64::from(near.distance()) - world.apart(middle, near.coord)).abs() < 1e-4
                );
            }
        }
        for (point, range) in [
            ([f32::NAN, 0.0], 9.0),
            ([0.0, f32::INFINITY], 9.0),
            (world.origin, -1.0),
            (world.origin, f32::NAN),
        ] {
            assert_eq!(grid.in_range(point, range).count(), 0);
        }
        assert_eq!(grid.in_range([3e38, -3e38], f32::INFINITY).count(), layout.sector_count());
    }
    on_every_layout!(check, SIZES);
}

/// Each sector that has a sample in the area is given, and each that is given has a sample near it.
fn check_cover(world: World, area: impl Area, covered: Vec<Coord>) {
    const SAMPLES: i32 = 25;
    assert!(covered.is_sorted_by(|a, b| a < b));
    let (step, reach) = (1.2 * world.unit() / f64::from(SAMPLES), 0.11 * world.spacing);
    for at in world.coords() {
        let (mut is_inside, mut is_near) = (false, false);
        for copy in world.copies(at, 4) {
            let (centre, beside) = (world.centre(copy), world.beside(copy));
            if !area.touches_disc(Disc::new(rounded(centre), world.spacing)) {
                continue;
            }
            for n in 0..SAMPLES * SAMPLES {
                let offset = [n % SAMPLES, n / SAMPLES].map(|n| f64::from(n - SAMPLES / 2) * step);
                let sample = [centre[0] + offset[0], centre[1] + offset[1]];
                let own = distance(sample, centre) + 1e-3 * world.unit();
                if beside.iter().all(|&near| own < distance(sample, world.centre(near))) {
                    is_inside |= area.touches_disc(Disc::new(rounded(sample), 0.0));
                    is_near |= area.touches_disc(Disc::new(rounded(sample), reach));
                }
            }
        }
        assert!(
            if covered.contains(&at) { is_near } else { !is_inside },
            "{at:?} {:?}",
            area.aabb()
        );
    }
}

#[test]
fn an_area_covers_the_sectors_that_it_touches_across_any_seam() {
    fn check(world: World, layout: impl GridLayout, random: &mut Random) {
        let mut grid = Grid::from_fn(layout, Some);
        for _ in 0..3 {
            let (point, length) = (world.point(random), world.spacing * random.between(0.0, 1.9));
            let (disc, aabb) =
                (Disc::new(point, length), Aabb2::around(point, [length, 0.3 * length]));
            check_cover(world, disc, grid.cover(disc).map(|(at, _)| at).collect());
            check_cover(world, aabb, grid.cover_mut(aabb).map(|(_, at)| at.unwrap()).collect());
            let own = layout.coord_of(point);
            assert!(
                own.is_none_or(|own| grid.cover(Disc::new(point, 1e-3)).any(|(at, _)| at == own))
            );
            if world.size.iter().all(|&count| count > 5) {
                let (cone, ring) = (
                    Cone::new(point, random.direction(), 0.9, length),
                    Ring::new(point, 0.9 * length, length),
                );
                check_cover(world, cone, grid.cover_area(cone).map(|(at, _)| at).collect());
                check_cover(world, ring, grid.cover_area_mut(ring).map(|(at, _)| at).collect());
            }
        }
        assert_eq!(grid.cover(Disc::new(world.origin, 1e18)).count(), layout.sector_count());
        assert_eq!(grid.cover(Disc::new([f32::NAN, 0.0], 9.0)).count(), 0);
        assert_eq!(grid.cover(Disc::new(world.origin, -1.0)).count(), 0);
        let endless = Ray2::new(layout.sector_centre([0, 0]), [1.0, 0.0]);
        assert!(grid.cover_area(endless).any(|(at, _)| at == Coord::default()));
    }
    on_every_layout!(check, SIZES);
}

#[test]
fn a_box_on_the_edges_of_squares_covers_the_same_on_every_lap() {
    let flat = Layout::new([0.0; 2], [1.0; 2], [8, 8]).unwrap();
    let grid = Grid::<u8, _>::new(flat.wrapping([true; 2]).unwrap());
    for lap in [-16.0, -8.0, 0.0, 8.0, 800.0] {
        let covered = grid.cover(Aabb2::new([lap + 1.0, 2.0], [lap + 3.0, 2.5])).map(|(at, _)| at);
        assert!(covered.eq(flat.cover(Aabb2::new([1.0, 2.0], [3.0, 2.5]))));
    }
}

#[test]
fn a_wrapped_position_is_in_the_same_sector_of_the_first_lap() {
    let mut random = Random::new(5);
    for world in World::all(&SIZES) {
        macro_rules! check {
            ($flat:expr) => {{
                let (flat, layout) = ($flat, $flat.wrapping(world.wraps).unwrap());
                let awkward = [world.origin.map(f32::next_down), flat.bounds().max(), [3e9, -7e17]];
                for point in (0..100).map(|_| world.point(&mut random)).chain(awkward) {
                    let home = layout.wrap(point);
                    assert_eq!(flat.coord_of(home), layout.coord_of(point), "{world:?} {point:?}");
                    assert!(flat.coord_of(point).is_none() || home == point);
                    let [x, y] = layout.offset_between(point, home);
                    assert!(point[0] > 1e9 || x.hypot(y) < 1e-4 * world.spacing);
                }
                for _ in 0..20 {
                    let (from, to) = (world.sector(&mut random), world.sector(&mut random));
                    let [x, y] =
                        layout.offset_between(flat.sector_centre(from), flat.sector_centre(to));
                    assert!(
                        (f64::from(x.hypot(y)) - world.apart(from, to)).abs() < 1e-4 * world.unit()
                    );
                }
            }};
        }
        match world.hexagons() {
            Some(hexes) => check!(hexes),
            None => check!(world.squares()),
        }
    }
}

#[test]
fn a_rule_sees_each_neighbour_in_its_direction_also_from_one_field() {
    type Tile = (Option<Coord>, Vec<Option<Coord>>);
    macro_rules! check {
        ($world:ident, $layout:expr, |$around:pat_param| $list:expr) => {{
            let mut grid = Grid::from_fn($layout, |at| (Some(at), vec![None]));
            let (outside, mut buffer) = (Tile::default(), Grid::new($layout));
            let mut field = grid.field_mut(|tile| &mut tile.1);
            let seen = |tiles: Vec<&Tile>| {
                assert!(tiles.iter().all(|tile| tile.1.len() <= 1), "it sees the future");
                tiles.into_iter().map(|tile| tile.0).collect()
            };
            field.map_neighbourhoods(&outside, &mut buffer, |$around| seen($list)).unwrap();
            for (at, (own, list)) in grid {
                let around = match $world.shape {
                    Shape::Square => (0..9).map(|n| at + [n % 3 - 1, n / 3 - 1]).collect(),
                    _ => [vec![at], $world.beside(at)].concat(),
                };
                assert_eq!((own, &buffer[at]), (Some(at), &vec![None]));
                assert!(around.into_iter().map(|near| $world.home(near)).eq(list), "{:?}", $world);
            }
        }};
    }
    for world in World::all(&SIZES) {
        match world.hexagons() {
            None => {
                check!(world, world.squares().wrapping(world.wraps).unwrap(), |rows| rows.concat())
            }
            Some(hexes) => check!(world, hexes.wrapping(world.wraps).unwrap(), |(here, around)| [
                &[here],
                &around[..]
            ]
            .concat()),
        }
    }

    fn check_any(world: World, layout: impl GridLayout, _: &mut Random) {
        let (grid, mut seen) = (Grid::from_fn(layout, Some), Grid::new(layout));
        grid.map_neighbourhoods(&None, &mut seen, |around| {
            (*around.here(), Vec::from_iter(around.sides().copied()))
        })
        .unwrap();
        for (at, (here, sides)) in seen {
            assert!(
                here == Some(at)
                    && world.beside(at).into_iter().map(|near| world.home(near)).eq(sides)
            );
        }
    }
    on_every_layout!(check_any, SIZES);

    let mut wild = SparseGrid::<(Vec<u8>, u32)>::new([1.0; 2]).unwrap();
    wild.insert([0, 0], (vec![7], 90));
    let mut buffer = SparseGrid::new([1.0; 2]).unwrap();
    let blur =
        |rows: [[&(Vec<u8>, u32); 3]; 3]| rows.as_flattened().iter().map(|tile| tile.1 / 9).sum();
    wild.field_mut(|tile| &mut tile.1)
        .map_neighbourhoods(&Default::default(), &mut buffer, blur)
        .unwrap();
    assert_eq!((wild.len(), &wild[[0, 0]], &wild[[1, -1]]), (9, &(vec![7], 10), &(vec![], 10)));
}

#[test]
fn a_layout_that_cannot_be_is_refused_with_the_reason() {
    let (pointy, flat) =
        (HexLayout::pointy([0.0; 2], 1.0, [7, 5]), HexLayout::flat([0.0; 2], 1.0, [7, 5]));
    let (pointy, flat) = (pointy.unwrap(), flat.unwrap());
    assert!(pointy.wrapping([true, false]).is_ok() && flat.wrapping([false, true]).is_ok());
    let mut target = Grid::<u8, _>::new(flat);
    let errors = [
        (
            pointy.wrapping([true, true]).err(),
            "a layout of 7 × 5 pointy hexagons cannot wrap in y: its odd rows are shifted, so it needs an even number of rows",
        ),
        (
            flat.wrapping([true, false]).err(),
            "a layout of 7 × 5 flat hexagons cannot wrap in x: its odd columns are shifted",
        ),
        (
            HexLayout::pointy([0.0; 2], 0.0, [1, 1]).err(),
            "a layout has spacing 0: it must be above 0",
        ),
        (HexLayout::flat([0.0; 2], f32::NAN, [1, 1]).err(), "a layout has spacing NaN"),
        (HexLayout::flat([0.0; 2], 1.0, [0, 9]).err(), "a layout of 0 × 9 sectors is empty"),
        (
            HexLayout::flat([0.0; 2], 1.0, [u32::MAX, 9]).err(),
            "a layout of 4294967295 × 9 sectors is over the limit",
        ),
        (
            HexLayout::flat([1e12; 2], 1.0, [9, 9]).err(),
            "a layout at (1000000000000, 1000000000000) is too small",
        ),
        (
            Grid::<u8, _>::new(pointy).map_neighbourhoods(&0, &mut target, |(here, _)| *here).err(),
            "the target grid has HexLayout { is_flat: true",
        ),
    ];
    for (error, message) in errors {
        let error = error.unwrap();
        assert!(
            error.kind() == ErrorKind::Layout && error.to_string().starts_with(message),
            "{error}"
        );
    }
    for (origin, spacing) in [([f32::NAN, 0.0], 1.0), ([0.0; 2], 1e18), ([-1e18; 2], 1e16)] {
        assert_eq!(
            HexLayout::pointy(origin, spacing, [9, 9]).unwrap_err().kind(),
            ErrorKind::Coordinate
        );
    }
}
