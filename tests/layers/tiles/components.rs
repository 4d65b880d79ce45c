//! Components against a flood fill, and their ids against a count of what each part kept.

use super::worlds::{World, on_every_layout};
use crate::common::random::Random;
use sectorgrid::ComponentChange::{Created, Merged, Removed, Split};
use sectorgrid::{ComponentId, Components, ErrorKind, Sectors, prelude::*};
use std::collections::{BTreeMap, BTreeSet};

type Sides<'a> = &'a dyn Fn(Coord) -> Vec<Coord>;

/// Each open sector's component.
type Ids = BTreeMap<Coord, ComponentId>;

fn flood_fill(mut left: BTreeSet<Coord>, sides: Sides) -> BTreeSet<BTreeSet<Coord>> {
    let mut parts = BTreeSet::new();
    while let Some(first) = left.pop_first() {
        let (mut part, mut stack) = (BTreeSet::new(), vec![first]);
        while let Some(at) = stack.pop() {
            part.insert(at);
            stack.extend(sides(at).into_iter().filter(|near| left.remove(near)));
        }
        parts.insert(part);
    }
    parts
}

fn check_sectors(rooms: &Components, grid: &impl Sectors<Sector = bool>, sides: Sides) -> Ids {
    let open = grid.iter().filter(|(_, is_open)| **is_open).map(|(at, _)| at).collect();
    let parts = flood_fill(open, sides);
    assert_eq!(rooms.len(), parts.len());
    assert!(parts == rooms.ids().map(|id| rooms.sectors(id).collect()).collect());
    assert!(rooms.ids().all(|id| rooms.sectors(id).count() == rooms.size(id)));
    let ids: Ids = rooms.ids().flat_map(|id| rooms.sectors(id).map(move |at| (at, id))).collect();
    assert_eq!(ids.len(), rooms.ids().map(|id| rooms.size(id)).sum());
    assert!(grid.iter().all(|(at, _)| rooms.id_of(at) == ids.get(&at).copied()));
    ids
}

fn check_changes(rooms: &Components, before: &Ids, after: &Ids) {
    let mut shared = BTreeMap::<_, usize>::new();
    for (at, &old) in before {
        after.get(at).inspect(|&&new| *shared.entry((old, new)).or_default() += 1);
    }
    let kept = |id: ComponentId| shared.get(&(id, id)).copied().unwrap_or(0);
    let mut live: BTreeSet<_> = before.values().copied().collect();
    let old_ids = live.clone();
    for (&(old, new), &count) in &shared {
        assert!(count <= kept(old).max(kept(new)), "a smaller part has the id");
        assert!(!old_ids.contains(&new) || kept(new) > 0);
    }
    let mut untold: BTreeMap<_, _> = shared.iter().filter(|((old, new), _)| old != new).collect();
    let mut sizes: BTreeMap<_, _> = live.iter().map(|&id| (id, kept(id))).collect();
    for &change in rooms.changes() {
        let is_true = match change {
            Created(id) => live.insert(id) && shared.keys().all(|&(_, new)| new != id),
            Split { from, part } => {
                sizes.insert(part, shared[&(from, part)]);
                live.contains(&from) && live.insert(part) && untold.remove(&(from, part)).is_some()
            }
            Merged { from, into, sectors, total } => {
                sizes.insert(into, total) == Some(total - sectors)
                    && live.contains(&from)
                    && live.contains(&into)
                    && untold.remove(&(from, into)) == Some(&sectors)
            }
            Removed(id) => live.remove(&id) && !rooms.contains(id) && rooms.size(id) == 0,
        };
        assert!(is_true, "{change:?}");
    }
    assert!(untold.is_empty() && rooms.ids().eq(live));
}

/// One sector, some scattered ones, a line or a block, each with whether it is open afterwards.
fn edit(random: &mut Random, [columns, rows]: [i32; 2], share_open: f32) -> Vec<(Coord, bool)> {
    let place = |random: &mut Random| {
        Coord::new(random.below(columns as usize) as i32, random.below(rows as usize) as i32)
    };
    let (at, is_open) = (place(random), random.chance(share_open));
    let [width, height] = match random.below(8) {
        0 => return (0..9).map(|_| (place(random), random.chance(share_open))).collect(),
        1 => [columns, 1],
        2 => [1, rows],
        3 => [(); 2].map(|()| 1 + random.below(20) as i32),
        _ => [1, 1],
    };
    let coord = |n: i32| Coord::new((at.x + n % width) % columns, (at.y + n / width) % rows);
    (0..width * height).map(|n| (coord(n), is_open)).collect()
}

fn follow_edits<G: Sectors<Sector = bool>>(
    mut grid: G,
    size: [i32; 2],
    corner: Coord,
    sides: Sides,
    set: impl Fn(&mut G, Coord, bool),
    random: &mut Random,
) {
    let share_open = [0.45, 0.6, 0.75][random.below(3)];
    for n in 0..size[0] * size[1] {
        set(&mut grid, corner + [n % size[0], n / size[0]], random.chance(share_open));
    }
    let mut rooms = Components::new(&grid, |&is_open| is_open);
    let mut before = check_sectors(&rooms, &grid, sides);
    assert_eq!(rooms.changes(), []);
    for _ in 0..40 {
        let edit = edit(random, size, share_open);
        edit.iter().for_each(|&(at, is_open)| set(&mut grid, corner + at, is_open));
        let (mut backwards, changed) = (rooms.clone(), edit.iter().map(|&(at, _)| corner + at));
        rooms.update(&grid, changed.clone(), |&is_open| is_open).unwrap();
        let after = check_sectors(&rooms, &grid, sides);
        check_changes(&rooms, &before, &after);
        backwards.update(&grid, changed.rev(), |&is_open| is_open).unwrap();
        assert_eq!(backwards.changes(), rooms.changes());
        before = after;
    }
}

#[test]
fn they_follow_every_edit_on_every_layout() {
    fn check(world: World, layout: impl GridLayout, random: &mut Random) {
        let (grid, sides) = (Grid::new(layout), Grid::from_fn(layout, |at| world.sides(at)));
        let set = |grid: &mut Grid<bool, _>, at: Coord, is_open: bool| grid[at] = is_open;
        follow_edits(grid, world.size, Coord::default(), &|at| sides[at].clone(), set, random);
    }
    on_every_layout!(
        check,
        [[1, 1], [2, 2], [1, 34], [34, 2], [3, 4], [16, 16], [18, 33], [49, 20]]
    );
}

#[test]
fn and_on_a_sparse_grid_out_to_its_last_sectors() {
    let (size, mut random) = ([40, 36], Random::new(2));
    for corner in [[-21, -19], [i32::MIN; 2], [i32::MAX - 39, i32::MAX - 35], [3, -1000]] {
        let set = |grid: &mut SparseGrid<bool>, at: Coord, is_open: bool| match is_open {
            false if at.x % 2 == 0 => _ = grid.remove(at),
            _ => _ = grid.insert(at, is_open),
        };
        let (grid, sides) =
            (SparseGrid::new([1.0; 2]).unwrap(), |at: Coord| at.neighbours4().collect());
        follow_edits(grid, size, corner.into(), &sides, set, &mut random);
    }
}

#[test]
fn a_road_that_crawls_over_a_sparse_grid_keeps_its_id() {
    let mut grid = SparseGrid::<bool>::new([1.0; 2]).unwrap();
    let nth = |n: i32| Coord::new((n + 1) / 2, -n / 2);
    grid.extend((0..900).map(|n| (nth(n), true)));
    let mut roads = Components::new(&grid, |&is_road| is_road);
    let road = roads.id_of([0, 0]).unwrap();
    let mut tail = 0;
    for steps in [1, 7, 700, 16, 899, 1] {
        (tail..tail + steps).for_each(|n| _ = grid.remove(nth(n)));
        grid.extend((tail..tail + steps).map(|n| (nth(n + 900), true)));
        let changed = (tail..tail + steps).flat_map(|n| [nth(n), nth(n + 900)]);
        roads.update(&grid, changed, |&is_road| is_road).unwrap();
        tail += steps;
        let sectors: BTreeSet<_> = roads.sectors(road).collect();
        assert!(roads.changes().is_empty() && sectors == (tail..tail + 900).map(nth).collect());
    }
}

#[test]
fn the_part_with_more_sectors_keeps_the_id_however_far_the_other_reaches() {
    let layout = Layout::new([0.0; 2], [1.0; 2], [200, 16]).unwrap();
    let mut floor = Grid::from_fn(layout, |at| at.x < 15 || at.y == 0);
    let mut rooms = Components::new(&floor, |&is_floor| is_floor);
    let hall = rooms.id_of([0, 0]).unwrap();
    floor[[15, 0]] = false;
    rooms.update(&floor, [[15, 0]], |&is_floor| is_floor).unwrap();
    let passage = rooms.id_of([199, 0]).unwrap();
    assert_eq!(rooms.changes(), [Split { from: hall, part: passage }]);
    assert_eq!([hall, passage].map(|id| rooms.sectors(id).count()), [240, 184]);

    floor[[15, 0]] = true;
    rooms.update(&floor, [[15, 0]], |&is_floor| is_floor).unwrap();
    assert_eq!(
        rooms.changes(),
        [Merged { from: passage, into: hall, sectors: 184, total: 424 }, Removed(passage)]
    );
    assert_eq!((rooms.id_of([199, 0]), rooms.size(hall)), (Some(hall), 425));
}

#[test]
fn a_wall_that_moves_merges_nothing() {
    let layout = Layout::new([0.0; 2], [1.0; 2], [40, 4]).unwrap();
    let walls_at = |x: i32| Grid::from_fn(layout, |at| (at.x == x, 0u8));
    let mut rooms = Components::new(&walls_at(3).field(|tile| &tile.0), |&wall| !wall);
    let ids = [[0, 0], [39, 0]].map(|at| rooms.id_of(at).unwrap());
    rooms.update(&walls_at(4), layout.coords(), |&(wall, _)| !wall).unwrap();
    assert_eq!((rooms.changes(), ids.map(|id| rooms.size(id))), (&[][..], [16, 140]));
}

#[test]
fn a_bad_sector_or_grid_is_named_and_a_panic_changes_nothing() {
    let layout = |columns| Layout::new([0.0; 2], [1.0; 2], [columns, 1]).unwrap();
    let mut walls = Grid::<bool>::new(layout(5));
    let mut rooms = Components::new(&walls, |&wall| !wall);
    walls[[2, 0]] = true;
    let unwound = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        rooms.update(&walls, [[2, 0], [3, 0]], |&wall| if wall { false } else { panic!() })
    }));
    assert!(unwound.is_err() && rooms.update(&walls, [[0, 0]; 2], |&wall| !wall).is_ok());
    assert_eq!(rooms.len(), 1);

    let error = rooms.update(&walls, [[0, 0], [5, 0], [2, 0]], |&wall| !wall).unwrap_err();
    let message = "change 1 is for sector (5, 0): it must be inside the layout of 5 × 1 squares";
    assert_eq!(
        (error.kind(), &*error.to_string(), rooms.len()),
        (ErrorKind::Coordinate, message, 2)
    );
    let error = rooms.update(&Grid::<bool>::new(layout(6)), [[2, 0]], |_| true).unwrap_err();
    let message = "the grid has 6 × 1 squares, but the components were made for 5 × 1 squares";
    assert_eq!((error.kind(), &*error.to_string(), rooms.len()), (ErrorKind::Layout, message, 2));
    assert_eq!((rooms.id_of([5, 0]), rooms.id_of([i32::MIN; 2])), (None, None));
}
