//! Moving AI's water, in the `paths` example.

use sectorgrid::{movement::PathFinder, prelude::*};

use crate::common::map::{Ground, Map};
use crate::common::scenario::Scenario;
use crate::examples::paths::terrain::Terrain;

/// Between two columns of a map of one row.
fn length(terrain: &Terrain, start: u32, goal: u32) -> Option<f32> {
    let map = terrain.map_from(Coord::new(start as i32, 0));
    let [start, goal] = [start, goal].map(|column| [column as f32 + 0.5, 0.5]);
    PathFinder::new().find(map, start, goal, 0.5).map(|path| path.cost())
}

#[test]
fn water_is_open_only_to_journeys_that_start_on_it() {
    let map = Map::read("tests/inputs/water.map".as_ref()).unwrap();
    let journey = Scenario::read("tests/inputs/water.scen".as_ref(), &map).unwrap().journeys[0];
    let layout = Layout::new([0.0; 2], [1.0; 2], [4, 1]).unwrap();
    let ground = Grid::from_rows(layout, map.ground().map(|row| row.iter().copied())).unwrap();

    let mut flooded = Terrain::new(Grid::new(layout), 0.5).unwrap();
    for x in 1..4 {
        flooded.set(&[(Coord::new(x, 0), Ground::Water)]).unwrap();
    }
    for mut terrain in [Terrain::new(ground, 0.5).unwrap(), flooded] {
        assert_eq!(length(&terrain, journey.start[0], journey.goal[0]), Some(2.0));
        assert_eq!([length(&terrain, 3, 0), length(&terrain, 0, 3)], [Some(3.0), None]);
        terrain.set(&[(Coord::new(2, 0), Ground::Wall)]).unwrap();
        assert_eq!(length(&terrain, 1, 3), None);
    }
}
