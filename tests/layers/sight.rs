//! Walls and fog against plain recomputations.

use crate::common::random::Random;
use crate::strategies::*;
use proptest::prelude::*;
use sectorgrid::{ErrorKind, prelude::*};

pub fn count(fog: &Fog, sight: Sight) -> usize {
    fog.grid(0).unwrap().iter().filter(|(_, sector)| sector.sight() == sight).count()
}

#[test]
fn nothing_slips_between_walls_that_meet_at_a_corner() {
    for (walls, ends) in [
        ([[1, 0], [0, 1]], [[5.0, 5.0], [15.0, 15.0]]),
        ([[0, 0], [1, 1]], [[15.0, 5.0], [5.0, 15.0]]),
    ] {
        let grid = Grid::from_fn(tens(), |at| walls.contains(&at.into()));
        let mut sparse = SparseGrid::<bool>::new([10.0; 2]).unwrap();
        sparse.extend(walls.map(|at| (at, true)));
        for [from, to] in [ends, [ends[1], ends[0]]] {
            assert!(
                !grid.line_of_sight(from, to, |&wall| wall)
                    && !sparse.line_of_sight(from, to, |&wall| wall)
            );
            let wall = grid.first_wall(Ray2::between(from, to), |&wall| wall).unwrap();
            assert!((wall.enter - 50f32.sqrt()).abs() < 1e-5);

            let mut fog = Fog::new(tens(), 1).unwrap();
            fog.set_walls(|at| grid[at]);
            fog.insert(Viewer::new(from, 0, 15.0)).unwrap();
            assert_eq!(fog.sight_at(to, 0), Sight::Unseen);
        }
    }
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn sight_is_symmetric_and_stops_at_the_first_wall(layout in layout(), from in point(), to in point(), odds in 2..400) {
        let walls = Grid::from_fn(layout, |at| (at.x * 7919 + at.y * at.y * 104_729) % odds == 1);
        let (ray, sees) = (Ray2::between(from, to), walls.line_of_sight(from, to, |&wall| wall));
        assert_eq!(sees, walls.line_of_sight(to, from, |&wall| wall));
        let first = layout.trace(ray).find(|step| walls[step.coord]);
        assert_eq!((sees, walls.first_wall(ray, |&wall| wall)), (first.is_none(), first));
    }
}

#[test]
fn a_point_that_is_not_finite_is_never_in_sight() {
    let walls = Grid::<bool>::new(tens());
    assert!([f32::NAN, f32::INFINITY].iter().all(|&x| !walls.line_of_sight(
        [x, 5.0],
        [5.0, 5.0],
        |&wall| wall
    )));
}

/// What the docs of `Fog` promise, for an eye to which these are the walls.
pub fn sees(walls: &Grid<bool>, viewer: Viewer, to: Coord) -> bool {
    let layout = walls.layout();
    let Some(from) = layout.coord_of(viewer.position()) else { return false };
    let is_clear = |to: Coord| {
        let line = Ray2::between(layout.sector_centre(from), layout.sector_centre(to));
        layout.trace(line).all(|step| step.coord == from || !walls[step.coord])
    };
    let (x, y) = (to.x - (to.x - from.x).signum(), to.y - (to.y - from.y).signum());
    let inwards = [[x, to.y], [to.x, y], [x, y]].map(Coord::from);
    Disc::new(layout.sector_centre(from), viewer.range()).contains(layout.sector_centre(to))
        && if walls[to] { inwards.into_iter().any(is_clear) } else { is_clear(to) }
}

#[test]
fn fog_follows_random_edits() {
    for seed in 0..u64::from(config(12).cases) {
        let mut random = Random::new(seed);
        let (size, count) = [([2.0, 2.0], [90, 24]), ([1.0, 4.0], [140, 9])][seed as usize % 2];
        let layout = Layout::new([0.0, 0.0], size, count).unwrap();
        let (mut fog, mut walls) = (Fog::new(layout, 2).unwrap(), Grid::<bool>::new(layout));
        let (mut viewers, mut explored) =
            (Vec::new(), [Grid::<bool>::new(layout), Grid::new(layout)]);
        for _ in 0..40 {
            let position = layout.bounds().max().map(|side| random.between(-2.0, side + 2.0));
            let range = [0.0, 3.0, 10.0, 10.0, 26.0, 1e18][random.below(6)];
            let (viewer, place) = (
                Viewer::new(position, random.below(2) as u8, range),
                random.below(viewers.len().max(1)),
            );
            match if viewers.is_empty() { 0 } else { random.below(9) } {
                0 | 1 => viewers.push((fog.insert(viewer).unwrap(), viewer)),
                2 => assert_eq!(fog.remove(viewers[place].0), Some(viewers.remove(place).1)),
                3 => {
                    viewers[place].1 = viewer;
                    fog.set_viewer(viewers[place].0, viewer).unwrap();
                }
                4 => {
                    let share = [0.0, 0.01, 0.06, 0.3][random.below(4)];
                    walls = Grid::from_fn(layout, |_| random.chance(share));
                    fog.set_walls(|at| walls[at]);
                }
                kind => {
                    let (id, old) = viewers[place];
                    let near = old.position().map(|value| value + random.between(-4.0, 4.0));
                    if let Some(at) = layout.coord_of(near).filter(|_| kind < 7) {
                        walls[at] = !walls[at];
                        fog.set_wall(at, walls[at]).unwrap();
                    } else {
                        viewers[place].1 = Viewer::new(near, old.team(), old.range());
                        fog.move_to(id, near).unwrap();
                    }
                }
            }
            for (team, explored) in (0..).zip(&mut explored) {
                for (at, sector) in fog.grid(team).unwrap().iter() {
                    let seeing = viewers
                        .iter()
                        .filter(|(_, viewer)| viewer.team() == team && sees(&walls, *viewer, at));
                    assert_eq!(
                        sector.viewers() as usize,
                        seeing.count(),
                        "seed {seed}, {at:?}, {viewers:?}"
                    );
                    explored[at] |= sector.viewers() > 0;
                    assert_eq!(
                        (sector.sight() != Sight::Unseen, fog.is_wall(at)),
                        (explored[at], walls[at])
                    );
                }
            }
        }
    }
}

#[test]
fn walkers_of_every_range_see_what_lines_of_sight_do() {
    let layout = Layout::new([0.0, 0.0], [1.0, 1.0], [150, 80]).unwrap();
    let mut random = Random::new(1);
    for share in [0.0, 0.0005, 0.03] {
        let walls = Grid::from_fn(layout, |_| random.chance(share));
        let mut fog = Fog::new(layout, 1).unwrap();
        fog.set_walls(|at| walls[at]);
        let mut explored = Grid::<bool>::new(layout);
        // More ranges than the fog keeps discs for, on both sides of each change of method.
        for range in [0.0, 1.5, 8.0, 11.9, 12.0, 19.0, 20.0, 31.9, 32.0, 38.0, 70.0, 8.0] {
            let mut position = [75.5, 40.5];
            let id = fog.insert(Viewer::new(position, 0, range)).unwrap();
            // All eight directions, and a jump.
            let steps = Coord::new(0, 0).neighbours8().chain([Coord::new(2, -3)]);
            for step in [Coord::new(0, 0)].into_iter().chain(steps) {
                position = [position[0] + step.x as f32, position[1] + step.y as f32];
                fog.move_to(id, position).unwrap();
                for (at, sector) in fog.grid(0).unwrap().iter() {
                    let is_seen = sees(&walls, Viewer::new(position, 0, range), at);
                    explored[at] |= is_seen;
                    let found = (sector.viewers(), sector.sight() != Sight::Unseen);
                    assert_eq!(found, (is_seen.into(), explored[at]), "{range} {step:?} {at:?}");
                }
            }
            fog.remove(id);
        }
    }
}

#[test]
fn fog_and_line_of_sight_agree_at_any_sector_size_and_origin() {
    let mut random = Random::new(1);
    for case in 0..200 {
        let (mut origin, mut size, mut from) = ([0.0; 2], [3.2; 2], Coord::new(1, 0));
        if case > 0 {
            origin = [(); 2].map(|()| random.between(-900.0, 900.0));
            size = [(); 2].map(|()| random.between(0.1, 9.0));
            from = Coord::new(random.below(24) as i32, random.below(24) as i32);
        }
        let layout = Layout::new(origin, size, [24, 24]).unwrap();
        let is_wall = |at| if case == 0 { at == Coord::new(3, 0) } else { random.chance(0.04) };
        let (mut walls, eye) = (Grid::from_fn(layout, is_wall), layout.sector_centre(from));
        walls[from] = false;
        let mut fog = Fog::new(layout, 1).unwrap();
        fog.set_walls(|at| walls[at]);
        fog.insert(Viewer::new(eye, 0, 1000.0)).unwrap();
        for to in layout.coords().filter(|&at| !walls[at]).map(|at| layout.sector_centre(at)) {
            let sees = fog.sight_at(to, 0) == Sight::Visible;
            assert_eq!(walls.line_of_sight(eye, to, |&wall| wall), sees, "{layout:?} {to:?}");
            assert_eq!(walls.line_of_sight(to, eye, |&wall| wall), sees, "{layout:?} {to:?}");
        }
    }
}

/// The fog keeps 64 columns to a word.
#[test]
fn a_far_wall_is_seen_in_whichever_column_it_stands() {
    let layout = Layout::new([0.0, 0.0], [1.0, 1.0], [140, 3]).unwrap();
    for (column, x) in (60..68).chain(126..130).flat_map(|at| [(at, 0.5), (at, 139.5)]) {
        let (walls, viewer) =
            (Grid::from_fn(layout, |at| at.x == column), Viewer::new([x, 1.5], 0, 200.0));
        let mut fog = Fog::new(layout, 1).unwrap();
        fog.set_walls(|at| walls[at]);
        fog.insert(viewer).unwrap();
        let in_front = if x < 1.0 { column + 1 } else { 140 - column };
        assert_eq!(count(&fog, Sight::Visible), 3 * in_front as usize, "column {column} from {x}");
    }
}

#[test]
fn on_open_ground_a_range_of_five_sectors_sees_81() {
    for size in [10.0, 0.1, 0.3, 7.7] {
        let mut fog = Fog::new(Layout::new([0.0, 0.0], [size; 2], [20, 20]).unwrap(), 1).unwrap();
        fog.insert(Viewer::new([9.5 * size; 2], 0, 5.0 * size)).unwrap();
        assert_eq!(count(&fog, Sight::Visible), 81);
    }
}

#[test]
fn a_room_is_seen_whole_with_its_walls_and_corners() {
    let mut fog = Fog::new(tens(), 1).unwrap();
    fog.set_walls(|at| at.x == 1 || at.x == 8 || at.y == 2 || at.y == 6);
    fog.insert(Viewer::new([25.0, 35.0], 0, 500.0)).unwrap();
    assert_eq!(count(&fog, Sight::Visible), 8 * 5);
}

#[test]
fn sight_goes_with_the_last_viewer() {
    let mut fog = Fog::new(tens(), 1).unwrap();
    let ids: Vec<_> =
        (0..300).map(|_| fog.insert(Viewer::new([55.0, 55.0], 0, 20.0)).unwrap()).collect();
    for &id in &ids {
        assert_eq!(count(&fog, Sight::Visible), 13);
        fog.remove(id).unwrap();
    }
    assert_eq!((count(&fog, Sight::Visible), count(&fog, Sight::Explored)), (0, 13));
    fog.clear();
    assert_eq!(count(&fog, Sight::Unseen), 100);
}

#[test]
fn bad_input_to_the_fog_is_named_and_changes_nothing() {
    assert_eq!(Fog::new(tens(), 0).unwrap_err().kind(), ErrorKind::Layout);
    assert!(Fog::new(Layout::new([0.0; 2], [1.0; 2], [8192; 2]).unwrap(), 200).is_err());
    let (mut fog, good) = (Fog::new(tens(), 2).unwrap(), Viewer::new([55.0, 55.0], 0, 20.0));
    let stale = fog.insert(good).unwrap();
    fog.remove(stale);
    let id = fog.insert(good).unwrap();
    let message = fog.insert(Viewer::new([5.0, 5.0], 2, 9.0)).unwrap_err().to_string();
    assert_eq!(message, "viewer is of team 2: teams are numbered from 0 to 1");
    assert_eq!(
        fog.set_viewer(id, Viewer::new([5.0, 5.0], 0, -1.0)).unwrap_err().kind(),
        ErrorKind::Extent
    );
    assert_eq!(fog.move_to(id, [f32::NAN, 5.0]).unwrap_err().kind(), ErrorKind::Coordinate);
    assert_eq!(fog.move_to(stale, [5.0, 5.0]).unwrap_err().kind(), ErrorKind::StaleId);
    assert_eq!(fog.set_wall([10, 0], true).unwrap_err().kind(), ErrorKind::Coordinate);
    assert!(
        fog.iter().eq([(id, good)]) && fog.remove(stale).is_none() && !fog.is_wall([-1, i32::MAX])
    );
    assert_eq!((count(&fog, Sight::Visible), fog.sight_at([55.0, 55.0], 9)), (13, Sight::Unseen));
}
