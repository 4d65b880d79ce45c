//! The figures for tuning.

use crate::common::scenes::{Scene, Spread};
use crate::strategies::*;
use proptest::collection::vec;
use proptest::prelude::*;
use sectorgrid::prelude::*;

type Counts = (usize, usize, Option<(Coord, usize)>, usize);

fn counts(stats: LayerStats) -> Counts {
    (stats.items, stats.occupied, stats.fullest, stats.outside)
}

fn packed(layout: Layout, bodies: &[Body]) -> LayerStats {
    let mut horde = PackedGrid::new(layout);
    horde.rebuild(bodies.iter().copied()).unwrap();
    horde.stats()
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn stats_count_as_a_plain_loop_does(layout in layout(), bodies in vec(body(), 0..200)) {
        let (mut heads, mut outside, mut fullest) = (Grid::<usize>::new(layout), 0, None);
        let (mut precise, mut fog) = (PreciseGrid::new(layout), Fog::new(layout, 1).unwrap());
        for &body in &bodies {
            *heads.sector_at_mut(body.position()).unwrap_or(&mut outside) += 1;
            precise.insert(body, ()).unwrap();
            fog.insert(Viewer::new(body.position(), 0, 1.0)).unwrap();
        }
        for (coord, &count) in &heads {
            if count > fullest.map_or(0, |(_, most)| most) {
                fullest = Some((coord, count));
            }
        }
        let occupied = heads.iter().filter(|&(_, &count)| count > 0).count();
        for stats in [packed(layout, &bodies), precise.stats(), fog.stats()] {
            assert_eq!(counts(stats), (bodies.len(), occupied, fullest, outside));
            assert_eq!(stats.occupancy(), occupied as f32 / layout.sector_count() as f32);
        }
        let inside = bodies.len() - outside;
        assert_eq!(counts(heads.stats(|&count| count)), (inside, occupied, fullest, 0));
    }
}

#[test]
fn a_world_without_edges_counts_the_sectors_in_use() {
    let mut space = OpenGrid::with_sector_size([10.0; 2]).unwrap();
    for position in [[95.0, 5.0], [91.0, 1.0], [-5.0, -5.0], [-6.0, -6.0], [5.0, 5.0], [1e17, 0.0]]
    {
        space.insert(Body::new(position, 1.0), ()).unwrap();
    }
    assert_eq!(counts(space.stats()), (6, 3, Some((Coord::new(-1, -1), 2)), 1));
    assert_eq!(space.stats().sectors, 3);
    assert_eq!(SparseGrid::<u8>::new([1.0; 2]).unwrap().stats(|_| 1).occupancy(), 0.0);
}

#[test]
fn a_stamp_counts_in_each_of_its_sectors() {
    let (mut shots, mut hazards) =
        (RayGrid::new(tens(), 1.0).unwrap(), HazardGrid::new(tens(), 1.0).unwrap());
    let mut zones = ZoneGrid::<()>::new(tens(), 1.0).unwrap();
    for [from, to] in [[[5.0, 5.0], [25.0, 5.0]], [[15.0, 5.0], [15.0, 15.0]], [[-50.0; 2]; 2]] {
        shots.put(Ray2::between(from, to), ()).unwrap();
        hazards.add(Hazard::slime(Aabb2::new(from, to), 1), ()).unwrap();
        zones.insert(Zone::new(Aabb2::new(from, to)), ()).unwrap();
    }
    for stats in [shots.stats(), hazards.stats(), zones.stats()] {
        assert_eq!(counts(stats), (3, 4, Some((Coord::new(1, 0), 2)), 1));
    }
    // The middle one is 10 long, and stamps reach 1 further each way.
    let LayerStats { bytes, .. } = hazards.stats();
    let line = format!(
        "3 items in 4 of 100 sectors, the fullest is (1, 0) with 2, 1 outside, {bytes} bytes"
    );
    assert_eq!(hazards.stats().to_string(), line + "; try sectors of 12");
    assert_eq!(shots.stats().suggested_sector_size, Some(2.4));
}

#[test]
fn the_suggested_size_gives_a_few_to_a_sector_whatever_the_size_in_use() {
    let suggestion = |scene: &Scene, size: f32| {
        let layout = Layout::covering(scene.layout.bounds(), size).unwrap();
        packed(layout, &scene.bodies).suggested_sector_size.unwrap()
    };
    // This scene has 4 to a sector of 16.
    let scene = Scene::new(Spread::Uniform, 4000, 1.0).with_giants(90.0);
    let size = suggestion(&scene, 16.0);
    assert!((14.0..=18.0).contains(&size), "{size}");
    assert_eq!([1.0, 500.0].map(|size| suggestion(&scene, size)), [size; 2]);
    assert!(suggestion(&Scene::new(Spread::Clustered, 4000, 1.0), 16.0) < 0.6 * size);
    assert_eq!(suggestion(&Scene::new(Spread::Uniform, 4000, 20.0), 16.0), 40.0);
}

#[test]
fn a_suggested_size_always_makes_a_layout() {
    for [width, height] in [[100.0, 100.0], [1e17, 1e17], [1e9, 1.0], [1e-20, 1e-20]] {
        let area = Aabb2::new([0.0; 2], [width, height]);
        let layout = Layout::new([0.0; 2], [width, height], [1, 1]).unwrap();
        assert_eq!(packed(layout, &[Body::new([0.0; 2], 1.0); 4]).suggested_sector_size, None);
        for radius in [0.0, 1e17] {
            let size = packed(layout, &[Body::new([0.0; 2], radius); 5]).suggested_sector_size;
            assert!(Layout::covering(area, size.unwrap()).is_ok(), "{size:?}");
        }
    }
}
