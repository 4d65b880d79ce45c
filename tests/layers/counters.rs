//! Crowd and army counters.

use crate::strategies::*;
use proptest::collection::vec;
use proptest::prelude::*;
use sectorgrid::prelude::*;

fn crowd_of(piles: &[([f32; 2], usize)]) -> Grid<CrowdSector> {
    let mut crowd = Grid::<CrowdSector>::new(tens());
    crowd.recount(piles.iter().flat_map(|&(at, count)| vec![at; count])).unwrap();
    crowd
}

#[test]
fn looking_ahead_does_not_count_myself() {
    let crowd = crowd_of(&[([5.0, 5.0], 3), ([15.0, 5.0], 4)]);
    let look = |ahead: [f32; 2], limit: u32| {
        let seen = crowd.look_ahead([5.0, 5.0], ahead, limit);
        (seen.others, seen.is_crowded, seen.must_wait)
    };
    assert_eq!(look([6.0, 5.0], 2), (2, false, false));
    assert_eq!(look([6.0, 5.0], 1), (2, true, false));
    assert_eq!(look([12.0, 5.0], 4), (4, false, false));
    assert_eq!(look([12.0, 5.0], 3), (4, true, true));
    assert_eq!(look([-1.0, 5.0], 0), (0, false, false));
}

#[test]
fn the_less_crowded_way_turns_as_little_as_it_can() {
    let crowd =
        crowd_of(&[([15.0, 15.0], 1), ([25.0, 15.0], 9), ([25.0, 25.0], 9), ([25.0, 5.0], 2)]);
    let (me, ahead, diagonal) = ([15.0, 15.0], [22.0, 15.0], 0.5f32.sqrt());
    assert_eq!(crowd.less_crowded_way(me, ahead, 3), Some([diagonal, -diagonal]));
    assert_eq!(crowd.less_crowded_way(me, ahead, 1), Some([0.0, 1.0]));
    assert_eq!(crowd.less_crowded_way_where(me, ahead, 1, |at| at.y < 2), Some([0.0, -1.0]));
    assert_eq!(crowd.less_crowded_way(me, [5.0, 15.0], 3), None);
}

#[test]
fn overfull_sectors_drain_even_when_they_walk_into_each_other() {
    let start = |i: usize| if i < 60 { ([45.0, 45.0], 1.0) } else { ([55.0, 45.0], -1.0) };
    let mut walkers: Vec<([f32; 2], f32)> = (0..120).map(start).collect();
    let mut crowd = Grid::<CrowdSector>::new(tens());
    for _ in 0..80 {
        crowd.recount(walkers.iter().map(|walker| walker.0)).unwrap();
        for (at, speed) in &mut walkers {
            if !crowd.look_ahead(*at, [at[0] + 3.0 * *speed, at[1]], 5).must_wait {
                at[0] += *speed;
            }
        }
    }
    assert_eq!(crowd.recount(walkers.iter().map(|walker| walker.0)), Ok(120));
}

#[test]
fn counts_and_strengths_saturate() {
    let mut crowd = CrowdSector::default();
    crowd.remove(1);
    crowd.add(u32::MAX);
    crowd.add(1);
    assert_eq!(crowd.count(), u32::MAX);

    let mut armies = Grid::<ArmySector<2>>::new(tens());
    armies.recount([Soldier::new([1.0, 1.0], 1, u32::MAX); 2]).unwrap();
    let sector = &mut armies[[0, 0]];
    assert_eq!([sector.balance(0), sector.balance(1)], [-4_294_967_295, 4_294_967_295]);
    sector.remove(0, 9).and(sector.remove(1, 5)).unwrap();
    assert_eq!([sector.strength(0), sector.strength(1), sector.strength(2)], [0, u32::MAX - 5, 0]);
}

#[test]
fn the_way_round_is_the_open_sector_nearest_to_the_heading_on_every_side() {
    let here = [55.0, 55.0];
    let headings = [[9.0, 2.0], [9.0, -2.0], [2.0, 9.0], [-2.0, 9.0]];
    for [x, y] in headings.into_iter().flat_map(|[x, y]| [[x, y], [-x, -y]]) {
        let ahead = [55.0 + x, 55.0 + y];
        let way = crowd_of(&[(here, 1), (ahead, 5)]).less_crowded_way(here, ahead, 2).unwrap();
        // Straight on is full, which leaves the corner that it leans towards.
        assert_eq!(way, [x, y].map(|part| std::f32::consts::FRAC_1_SQRT_2.copysign(part)));
    }
}

#[test]
fn a_count_goes_down_as_well_as_up() {
    let mut sector = CrowdSector::default();
    sector.add(5);
    sector.remove(2);
    assert_eq!(sector.count(), 3);
}

#[test]
fn allies_add_up() {
    let mut armies = Grid::<ArmySector<3>>::new(tens());
    armies
        .recount(
            [(0, 6), (1, 6), (2, 8)]
                .map(|(army, strength)| Soldier::new([1.0, 1.0], army, strength)),
        )
        .unwrap();
    assert_eq!([0, 1, 2].map(|army| armies.losing(army).count()), [1, 1, 0]);
    assert_eq!(
        [0, 1].map(|alliance| armies.losing_by_alliance([0, 0, 1], alliance).count()),
        [0, 1]
    );
}

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn alliances_are_weighed_as_a_plain_sum_does(
        strengths in prop::array::uniform4(prop_oneof![0u32..4, Just(u32::MAX)]),
        sides in prop::array::uniform4(0usize..3),
    ) {
        let (names, mut sector, mut sums) = ([0, 7, 255], ArmySector::<4>::default(), [0i64; 3]);
        for (army, (strength, side)) in (0..).zip(strengths.into_iter().zip(sides)) {
            sector.add(army, strength).unwrap();
            sums[side] += i64::from(strength);
        }
        let found = sector.by_alliance(sides.map(|side| names[side]));
        for (side, (name, own)) in names.into_iter().zip(sums).enumerate() {
            let rival = sums[(side + 1) % 3].max(sums[(side + 2) % 3]);
            assert_eq!((found.strength(name) as i64, found.balance(name)), (own, own - rival));
            assert_eq!((found.leader() == Some(name), found.is_losing(name)), (own > rival, 0 < own && own < rival));
        }
        assert_eq!(found.is_contested(), sums.iter().filter(|&&sum| sum > 0).count() > 1);
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn a_recount_equals_a_plain_count(layout in layout(), positions in vec(point(), 0..700)) {
        let mut crowd = Grid::<CrowdSector>::new(layout);
        crowd.recount([[50.0, 50.0]]).unwrap();
        let outside = crowd.recount(positions.iter().copied()).unwrap();
        let mut expected = Grid::<u32>::new(layout);
        positions.iter().filter_map(|&at| layout.index_of(at)).for_each(|index| expected[index] += 1);
        assert_eq!(crowd.map(CrowdSector::count), expected);
        assert_eq!(outside, positions.iter().filter(|&&at| layout.index_of(at).is_none()).count());
    }

    #[test]
    fn armies_are_weighed_as_a_plain_sum_does(soldiers in vec((point(), 0u8..3, 0u32..4), 0..600)) {
        let mut armies = Grid::<ArmySector<3>>::new(tens());
        armies.recount(soldiers.iter().map(|&(at, army, strength)| Soldier::new(at, army, strength))).unwrap();
        for (coord, sector) in &armies {
            let here = || soldiers.iter().filter(|soldier| tens().coord_of(soldier.0) == Some(coord));
            let sums = [0, 1, 2].map(|army| here().filter(|soldier| soldier.1 == army).map(|soldier| i64::from(soldier.2)).sum::<i64>());
            for (army, own) in (0u8..).zip(sums) {
                let rival = sums[usize::from(army + 1) % 3].max(sums[usize::from(army + 2) % 3]);
                assert_eq!((i64::from(sector.strength(army)), sector.balance(army)), (own, own - rival));
                assert_eq!(sector.leader() == Some(army), own > rival);
                assert_eq!(armies.losing(army).any(|at| at == coord), 0 < own && own < rival);
                assert_eq!(armies.is_losing_at(tens().sector_centre(coord), army), 0 < own && own < rival);
            }
            assert_eq!(sector.is_contested(), sums.iter().filter(|&&sum| sum > 0).count() > 1);
        }
    }
}
