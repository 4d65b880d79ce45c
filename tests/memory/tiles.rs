//! What searches and components allocate.

use crate::common::allocator::{allocations, live_bytes};
use crate::common::random::Random;
use sectorgrid::{Components, HexLayout, Search, Sectors, prelude::*};

fn is_floor(at: Coord) -> bool {
    at.x % 8 > 0 && at.y % 8 > 0 || at.x % 8 == 4 || at.y % 8 == 4
}

#[test]
fn a_steady_search_allocates_nothing() {
    fn check(grid: &impl Sectors<Sector = bool>) {
        let (mut search, mut random) = (Search::new(), Random::new(1));
        for round in 0..1500 {
            let (start, before) = ([(); 2].map(|()| 1 + random.below(62) as i32), allocations());
            let sectors = search.outward(grid, [start], |&is_floor| is_floor.into());
            if let Some((last, _)) = sectors.take_while(|&(_, far)| far <= 9.0).last() {
                assert!(search.path_to(last).len() > 1);
            }
            assert!(round < 1000 || allocations() == before, "search {round} allocated");
        }
    }
    let layout = Layout::new([0.0; 2], [1.0; 2], [64; 2]).unwrap();
    check(&Grid::from_fn(layout, is_floor));
    check(&Grid::from_fn(
        HexLayout::flat([0.0; 2], 1.0, [64; 2]).unwrap().wrapping([true; 2]).unwrap(),
        is_floor,
    ));
    let mut wild = SparseGrid::new([1.0; 2]).unwrap();
    wild.extend(layout.coords().map(|at| (at, is_floor(at))));
    check(&wild);
}

#[test]
fn doors_that_open_and_shut_allocate_nothing() {
    let mut floor = Grid::from_fn(Layout::new([0.0; 2], [1.0; 2], [64; 2]).unwrap(), is_floor);
    let mut rooms = Components::new(&floor, |&is_floor| is_floor);
    for round in 0..20 {
        let before = allocations();
        for door in [[16, 20], [20, 16], [24, 20], [20, 24]] {
            floor[door] = round % 2 == 1;
            rooms.update(&floor, [door], |&is_floor| is_floor).unwrap();
        }
        assert_eq!(rooms.len(), 2 - round % 2);
        assert!(round < 4 || allocations() == before, "round {round} allocated");
    }
}

#[test]
fn an_island_that_drifts_for_ever_takes_no_more_memory() {
    let mut land = SparseGrid::<()>::new([1.0; 2]).unwrap();
    let (mut islands, mut settled) = (Components::new(&land, |()| true), 0);
    for x in 0..20_000 {
        land.insert([x, 0], ());
        land.remove([x - 40, 0]);
        islands.update(&land, [[x, 0], [x - 40, 0]], |()| true).unwrap();
        settled = if x == 2000 { live_bytes() } else { settled };
    }
    assert!(live_bytes() <= settled + 4096 && islands.len() == 1);
}
