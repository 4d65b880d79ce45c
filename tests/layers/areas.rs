//! Any area: its tests, its sectors, its bodies and its stamps, against plain loops.

use crate::common::random::Random;
use crate::strategies::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use sectorgrid::{Area, Cone, ErrorKind, Polygon, Ring, Shape, prelude::*};

fn polygon() -> impl Strategy<Value = Polygon> {
    [point(), point(), point()].prop_filter_map("no area", |corners| Polygon::new(corners).ok())
}

fn area() -> impl Strategy<Value = AnyArea> {
    let extent = || prop_oneof![radius(), 0.0f32..40.0];
    let cosine = prop_oneof![-1.0f32..1.0, (-1..2).prop_map(|whole| whole as f32)];
    let way = [-3..4, -3..4].prop_filter("zero", |&way| way != [0, 0]);
    prop_oneof![
        shape().prop_map_into(),
        ray().prop_map_into(),
        polygon().prop_map_into(),
        (point(), extent(), extent())
            .prop_map(|(at, a, b)| Ring::new(at, a.min(b), a.max(b)).into()),
        (point(), way, cosine, extent()).prop_map(|(at, way, cosine, range)| {
            Cone::new(at, way.map(|part| part as f32), cosine, range).into()
        }),
    ]
}

fn touches(area: &impl Area, body: Shape) -> bool {
    match body {
        Shape::Sphere(disc) => area.touches_disc(disc),
        other => area.touches_aabb(other.aabb()),
    }
}

/// An area that knows only of discs, as a user's may.
#[derive(Clone)]
struct OnlyDiscs(Vec<AnyArea>);

impl Area for OnlyDiscs {
    fn aabb(&self) -> Aabb2 {
        let edge = |of: fn(&Aabb2) -> [f32; 2], pick: fn(f32, f32) -> f32| {
            [0, 1]
                .map(|axis| self.0.iter().map(|part| of(&part.aabb())[axis]).reduce(pick).unwrap())
        };
        Aabb2::new(edge(Aabb2::min, f32::min), edge(Aabb2::max, f32::max))
    }

    fn touches_disc(&self, disc: Disc) -> bool {
        self.0.iter().any(|part| part.touches_disc(disc))
    }
}

pub fn ordinary(random: &mut Random) -> AnyArea {
    let [a, b, c] = [(); 3].map(|()| [(); 2].map(|()| random.between(10.0, 90.0)));
    let size = random.between(1.0, 30.0);
    match random.below(4) {
        0 => Ring::new(a, size * random.fraction(), size).into(),
        1 => Cone::new(a, random.direction(), random.between(-1.0, 1.0), size).into(),
        2 => Polygon::new([a, b, c]).unwrap().into(),
        _ => Ray2::between(a, b).with_radius(size * 0.2).into(),
    }
}

#[test]
fn a_box_touches_an_area_if_one_of_its_points_does_and_not_if_all_are_far() {
    let mut random = Random::new(1);
    for _ in 0..1500 {
        let (area, low) = (ordinary(&mut random), [(); 2].map(|()| random.between(10.0, 80.0)));
        let size = [(); 2].map(|()| random.between(0.0, 20.0));
        let at = |step: [f32; 2]| [0, 1].map(|axis| low[axis] + size[axis] * step[axis] / 40.0);
        let aabb = Aabb2::new(low, at([40.0; 2]));
        let points =
            || (0..41 * 41).map(|number| at([number % 41, number / 41].map(|step| step as f32)));
        // No point of the box is over 0.36 from one of these, and the default test adds 0.2.
        let is_near = |reach| points().any(|point| area.touches_disc(Disc::new(point, reach)));
        let (exact, default) = (area.touches_aabb(aabb), OnlyDiscs(vec![area]).touches_aabb(aabb));
        assert!(if exact { is_near(0.36) && default } else { !is_near(0.0) }, "{area:?} {aabb:?}");
        assert!(!default || is_near(0.56), "{area:?} {aabb:?}");
    }
}

#[test]
fn a_turned_sword_hits_those_whom_its_blade_or_its_corners_touch() {
    let sword = Polygon::new([[0.0, 0.0], [6.0, 8.0], [2.0, 11.0], [-4.0, 3.0]]).unwrap();
    let bodies = [
        ([1.0, 5.0], 0.0),
        ([7.0, 1.0], 5.0),
        ([7.0, 1.0], 4.99),
        ([0.0, -2.0], 2.0),
        ([3.0, 4.0], 0.0),
    ];
    let mut horde = PackedGrid::new(tens());
    horde.rebuild(bodies.map(|(at, radius)| Body::new(at, radius))).unwrap();
    let mut hit: Vec<_> = horde.in_area(sword, Groups::ALL).collect();
    hit.sort();
    assert_eq!(hit, [0, 1, 3, 4]);
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn the_sectors_under_an_area_are_those_that_own_a_point_of_it(area in area(), size in prop::sample::select(vec![2.5f32, 10.0, 128.0])) {
        let layout = Layout::new([0.0; 2], [size; 2], [40; 2]).unwrap();
        let owned = |at: Coord| {
            // Within a rounding of its far edges, the next sector may own a point.
            let bounds = layout.sector_bounds(at);
            let mut high = bounds.max();
            while layout.coord_of([high[0], bounds.min()[1]]) != Some(at) { high[0] = high[0].next_down(); }
            while layout.coord_of(high) != Some(at) { high[1] = high[1].next_down(); }
            Aabb2::new(bounds.min(), high)
        };
        let expected: Vec<_> = match area.as_shape() {
            Some(shape) => layout.cover(shape).collect(),
            None => layout.coords().filter(|&at| area.touches_aabb(owned(at))).collect(),
        };
        let mut dense = Grid::from_fn(layout, <[i32; 2]>::from);
        assert_eq!(layout.cover_area(area).collect::<Vec<_>>(), expected);
        assert!(dense.cover_area(area).map(|(_, &at)| Coord::from(at)).eq(expected.iter().copied()));
        assert!(dense.cover_area_mut(area).map(|(_, &mut at)| Coord::from(at)).eq(expected.iter().copied()));

        // A sparse grid has sectors to the left of the layout, which own the tiniest of its points.
        let is_in_use = |at: &Coord| (at.x + at.y) % 3 > 0 && at.x.min(at.y) > 0;
        let mut sparse = SparseGrid::new([size; 2]).unwrap();
        sparse.extend(dense.into_iter().filter(|(at, _)| is_in_use(at)).collect::<Vec<_>>().into_iter().rev());
        let mut found: [Vec<Coord>; 2] = [
            sparse.cover_area(area).map(|(_, &at)| at.into()).collect(),
            sparse.cover_area_mut(area).map(|(_, &mut at)| at.into()).collect(),
        ];
        found.iter_mut().for_each(|coords| coords.sort());
        assert_eq!(found[0], found[1]);
        assert_eq!(found[0], expected.into_iter().filter(is_in_use).collect::<Vec<_>>());
    }

    #[test]
    fn the_bodies_in_an_area_are_those_that_touch_it(layout in layout(), areas in vec(area(), 20), bodies in vec(body(), 80), groups in wanted_groups()) {
        let mut horde = PackedGrid::new(layout);
        horde.rebuild(bodies.iter().copied()).unwrap();
        for area in areas {
            let mut found: Vec<_> = horde.in_area(area, groups).collect();
            found.sort();
            let is_in = |&id: &usize| bodies[id].groups().intersects(groups) && area.touches_disc(bodies[id].disc());
            assert_eq!(found, (0..bodies.len()).filter(is_in).collect::<Vec<_>>(), "{area:?}");
        }
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn stamps_hazards_and_zones_of_any_area_are_found_as_by_a_loop(
        layout in layout(),
        reach in prop::sample::select(vec![0.0, 1.0, 5.0]),
        areas in vec(area(), 1..20),
        edits in vec((any::<Index>(), 0..3, area(), point()), 10),
        bodies in vec(query_shape(), 150),
    ) {
        let mut stamps = StampGrid::new(layout, reach).unwrap();
        let mut hazards = HazardGrid::new(layout, reach).unwrap();
        let mut zones = ZoneGrid::<_>::new(layout, reach).unwrap();
        let mut model = Vec::new();
        for (number, &area) in areas.iter().enumerate() {
            let ids = (stamps.insert(area, number), hazards.add(Hazard::slime(area, 1), number), zones.insert(Zone::new(area), number));
            model.push(((ids.0.unwrap(), ids.1.unwrap(), ids.2.unwrap()), number, area, area));
        }
        for (who, edit, other, centre) in edits {
            let place = who.index(model.len());
            let ((stamp, hazard, zone), _, given, area) = &mut model[place];
            if edit == 0 {
                (*given, *area) = (other, other);
                hazards.set_area(*hazard, other).and(zones.set_area(*zone, other)).unwrap();
            } else if edit == 1 {
                let is_valid = given.moved_to(centre).check().is_ok();
                assert_eq!([hazards.move_to(*hazard, centre), zones.move_to(*zone, centre)].map(|moved| moved.is_ok()), [is_valid; 2]);
                *area = if is_valid { given.moved_to(centre) } else { *area };
            }
            stamps.set_area(*stamp, *area).unwrap();
            assert_eq!([hazards.area(*hazard), zones.area(*zone)], [Some(*area); 2]);
            if edit == 2 && model.len() > 1 {
                let ((stamp, hazard, zone), number, ..) = model.remove(place);
                assert_eq!([stamps.remove(stamp), hazards.remove(hazard), zones.remove(zone)], [Some(number); 3]);
            }
        }
        for body in bodies {
            let touched = model.iter().filter(|(.., area)| touches(area, body));
            let expected: Vec<_> = touched.clone().map(|&(_, number, ..)| number).collect();
            assert_eq!(stamps.touching(body).map(|id| stamps[id]).collect::<Vec<_>>(), expected, "{body:?}");
            let distances = touched.map(|(_, number, _, area)| (*number, body.distance_to(area.centre())));
            assert!(hazards.hits(body).map(|hit| (hazards[hit.id], hit.distance)).eq(distances));
            if let Shape::Sphere(disc) = body {
                assert!(zones.touching(Body::new(disc.centre(), disc.radius())).map(|id| zones[id]).eq(expected));
            }
        }
        stamps.retain(|_, _| false);
        assert!(stamps.grid().iter().all(|(_, sector)| sector.is_empty()));
    }
}

#[test]
fn an_area_of_your_own_in_several_pieces_is_found_by_any_disc() {
    let (mut random, layout) = (Random::new(2), Layout::new([20.0; 2], [3.0; 2], [20; 2]).unwrap());
    let mut stamps = StampGrid::new(layout, 1.0).unwrap();
    for _ in 0..12 {
        stamps.insert(OnlyDiscs((0..3).map(|_| ordinary(&mut random)).collect()), ()).unwrap();
    }
    for _ in 0..5000 {
        let body =
            Disc::new([(); 2].map(|()| random.between(0.0, 100.0)), random.between(0.0, 1.2));
        let expected = stamps.iter().filter(|(_, area, _)| area.touches_disc(body));
        assert!(stamps.touching(body).eq(expected.map(|(id, ..)| id)));
    }
}

#[test]
fn a_ring_is_not_stamped_into_its_hole() {
    let mut stamps = StampGrid::new(tens(), 1.0).unwrap();
    stamps.insert(Ring::new([50.0; 2], 40.0, 42.0), ()).unwrap();
    assert!(stamps.grid().cover(Disc::new([50.0; 2], 20.0)).all(|(_, sector)| sector.is_empty()));
}

#[test]
fn a_hazard_that_wanders_and_comes_back_has_its_old_size_and_its_time() {
    let (mut random, mut hazards) = (Random::new(3), HazardGrid::new(tens(), 1.0).unwrap());
    for area in
        [Aabb2::around([0.0; 2], [0.3, 0.7]).into(), ordinary(&mut random).moved_to([0.0; 2])]
    {
        let id = hazards.add(Hazard::bomb(area, 7), ()).unwrap();
        hazards.move_to(id, [0.0; 2]).unwrap();
        let home = hazards.area(id);
        (0..500)
            .for_each(|_| hazards.move_to(id, [(); 2].map(|()| random.between(0.0, 9e4))).unwrap());
        hazards.move_to(id, [0.0; 2]).unwrap();
        assert_eq!((hazards.area(id), hazards.hazard(id).unwrap().fuse()), (home, 7));
    }
}

#[test]
fn a_hazard_or_zone_of_any_area_is_read_back_and_written_again_unchanged() {
    let (mut random, mut hazards) = (Random::new(4), HazardGrid::new(tens(), 1.0).unwrap());
    let mut zones = ZoneGrid::<()>::new(tens(), 1.0).unwrap();
    let cone = Cone::new([50.0; 2], [1.0, 0.0], 0.8, 30.0).into();
    for area in (0..60).map(|_| ordinary(&mut random)).chain([cone]) {
        let (bomb, trap) = (Hazard::bomb(area, 3), Zone::new(area).for_groups(Groups::bit(2)));
        let (hazard, zone) = (hazards.add(bomb, ()).unwrap(), zones.insert(trap, ()).unwrap());
        assert_eq!((hazards.hazard(hazard), zones.zone(zone)), (Some(bomb), Some(trap)));
        assert_eq!([bomb.area(), trap.area()], [area; 2]);

        // Far away its corners are rounded, and it must not keep that size.
        for centre in [[9e4, 7e4], [0.0; 2]] {
            hazards.move_to(hazard, centre).and(zones.move_to(zone, centre)).unwrap();
            hazards.set_area(hazard, hazards.hazard(hazard).unwrap().area()).unwrap();
            zones.set_zone(zone, zones.zone(zone).unwrap()).unwrap();
            assert_eq!([hazards.area(hazard), zones.area(zone)], [Some(area.moved_to(centre)); 2]);
        }
    }
}

#[test]
fn whatever_turns_into_a_shape_makes_a_hazard_or_zone() {
    fn both(shape: impl Into<Shape> + Copy) -> [AnyArea; 2] {
        [Hazard::slime(shape, 1).area(), Zone::new(shape).area()]
    }
    assert_eq!(both(Body::new([1.0, 2.0], 3.0)), [Disc::new([1.0, 2.0], 3.0).into(); 2]);
}

#[test]
fn a_bad_area_is_refused_with_its_cause_and_changes_nothing() {
    let (here, good) = ([5.0; 2], AnyArea::from(Ring::new([5.0; 2], 1.0, 2.0)));
    let bad: [(AnyArea, &str); 6] = [
        (Ring::new(here, 3.0, 2.0).into(), "has minimum range 3: it must be from 0 to its maximum"),
        (Ring::new(here, 0.0, f32::INFINITY).into(), "has radius inf"),
        (Cone::new(here, [0.0; 2], 0.5, 9.0).into(), "has direction (0, 0)"),
        (Cone::new(here, here, 1.5, 9.0).into(), "has cosine 1.5: it must be at most 1"),
        (Ray2::between(here, [f32::NAN, 0.0]).into(), "has end (NaN, 0)"),
        (Disc::new(here, -1.0).into(), "has radius -1"),
    ];
    let (mut stamps, mut hazards) =
        (StampGrid::new(tens(), 1.0).unwrap(), HazardGrid::new(tens(), 1.0).unwrap());
    let (mut zones, mut sparse) =
        (ZoneGrid::<()>::new(tens(), 1.0).unwrap(), SparseGrid::<u8>::new([1.0; 2]).unwrap());
    let (stamp, hazard) =
        (stamps.insert(good, ()).unwrap(), hazards.add(Hazard::slime(good, 1), ()).unwrap());
    let zone = zones.insert(Zone::new(good), ()).unwrap();
    for (area, cause) in bad {
        let errors = [
            stamps.insert(area, ()).err(),
            stamps.set_area(stamp, area).err(),
            hazards.add(Hazard::bomb(area, 1), ()).err(),
            hazards.set_area(hazard, area).err(),
            zones.insert(Zone::new(area), ()).err(),
            zones.set_area(zone, area).err(),
            sparse.cover_or_default(area).err(),
        ];
        assert!(
            errors.iter().all(|error| error.as_ref().unwrap().to_string().contains(cause)),
            "{errors:?}"
        );
    }
    assert_eq!(
        [stamps.area(stamp).copied(), hazards.area(hazard), zones.area(zone)],
        [Some(good); 3]
    );
    assert_eq!([stamps.len(), hazards.len(), zones.len(), sparse.len()], [1, 1, 1, 0]);
    assert_eq!(tens().cover_area(bad[0].0).chain(tens().cover_area(bad[2].0)).count(), 0);

    assert_eq!(hazards.move_to(hazard, [f32::NAN; 2]).unwrap_err().kind(), ErrorKind::Coordinate);
    assert_eq!(hazards.add(Hazard::slime(good, 0), ()).unwrap_err().kind(), ErrorKind::Duration);
    assert_eq!(
        sparse.cover_or_default(Disc::new(here, 1e9)).err().unwrap().kind(),
        ErrorKind::Capacity
    );
    hazards.tick();
    assert_eq!(hazards.move_to(hazard, here).unwrap_err().kind(), ErrorKind::StaleId);
}
