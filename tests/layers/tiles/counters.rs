//! The three counters on every layout.

use super::worlds::{SIZES, Shape, World, on_every_layout};
use crate::common::random::Random;
use sectorgrid::prelude::*;

#[test]
fn armies_and_crowds_are_counted_in_the_sectors_that_own_them() {
    fn check(world: World, layout: impl GridLayout, random: &mut Random) {
        let soldiers: Vec<_> =
            (0..300).map(|n| Soldier::new(world.point(random), n as u8 % 2, n)).collect();
        let mut both = Grid::<(ArmySector<2>, CrowdSector), _>::new(layout);
        let outside = both.field_mut(|sector| &mut sector.0).recount(soldiers.iter().copied());
        assert_eq!(
            both.field_mut(|sector| &mut sector.1).recount(soldiers.iter().map(Soldier::position)),
            outside
        );
        for (at, (armies, crowd)) in &both {
            let here =
                soldiers.iter().filter(|soldier| layout.coord_of(soldier.position()) == Some(at));
            assert_eq!(crowd.count() as usize, here.clone().count());
            assert_eq!(
                armies.strength(1),
                here.filter(|soldier| soldier.army() == 1).map(Soldier::strength).sum()
            );
        }
    }
    on_every_layout!(check, SIZES);
}

#[test]
fn the_less_crowded_way_leads_to_each_neighbour_across_any_seam() {
    fn check(world: World, layout: impl GridLayout, _: &mut Random) {
        for at in world.coords() {
            let around = if world.shape == Shape::Square {
                at.neighbours8().collect()
            } else {
                world.beside(at)
            };
            let (here, mut crowd) = (layout.sector_centre(at), Grid::<CrowdSector, _>::new(layout));
            for near in around {
                let others = world.coords().filter(|&other| Some(other) != world.home(near));
                crowd.recount(others.flat_map(|other| [layout.sector_centre(other); 3])).unwrap();
                let way = crowd.less_crowded_way(here, here, 1);
                assert_eq!(way.is_some(), world.home(near).is_some());
                let expected = Ray2::between(here, layout.sector_centre(near)).direction();
                assert!(way.is_none_or(|[x, y]| (x - expected[0]).hypot(y - expected[1]) < 1e-3));
            }
        }
    }
    on_every_layout!(check, [[4, 6]]);
}

#[test]
fn influence_falls_with_the_shortest_distance_and_ties_go_to_the_lower_coordinate() {
    fn check(world: World, layout: impl GridLayout, random: &mut Random) {
        let (source, range) = (world.sector(random), 4.5 * world.spacing);
        let (at_source, mut map) =
            (layout.sector_centre(source), Grid::<InfluenceSector, _>::new(layout));
        map.spread(Source::new(at_source, 900, range)).unwrap();
        for (at, sector) in &map {
            let expected = (900.0 * (1.0 - world.apart(source, at) / f64::from(range))).max(0.0);
            assert!((sector.influence() as f64 - expected).abs() <= 0.501);
        }
        assert_eq!(map.highest(layout.sector_centre([0, 0]), 1e9), Some((source, 900)));
        let lowest =
            world.sides(source).into_iter().min().map_or((source, 900), |near| (near, 700));
        assert_eq!(map.lowest(at_source, world.spacing), Some(lowest));
    }
    on_every_layout!(check, SIZES);
}
