//! What each fixture answers once it is loaded. Writing the same bytes back does not
//! show that they were understood, since a loader and a saver can be wrong in the same way.
//!
//! The values follow from the fixtures' JSON by plain loops and arithmetic. An id reads `7v3`: its
//! index and its version. The next id is the last free one with 2 added to its version, or else the
//! first version of a new index.

use crate::common::plays::areas::{ShapedHazards, ShapedZones, SweptZones};
use crate::common::plays::contacts::{Stages, TiledWorld};
use crate::common::plays::movement::{Army, BoundedField};
use crate::common::plays::sight::AlliedFog;
use sectorgrid::movement::*;
use sectorgrid::prelude::*;
use sectorgrid::{AnyArea, Ball, StampGrid};
use slotmap::Key;

const ALL: Groups = Groups::ALL;

pub trait Answers {
    fn check_answers(self);
}

pub fn name(id: impl Key) -> String {
    format!("{:?}", id.data())
}

fn names(ids: impl IntoIterator<Item = impl Key>) -> String {
    ids.into_iter().map(name).collect::<Vec<_>>().join(" ")
}

fn pairs(pairs: &[(ProxyId, ProxyId)]) -> String {
    pairs.iter().map(|&(a, b)| format!("{}-{}", name(a), name(b))).collect::<Vec<_>>().join(" ")
}

/// Each id with its distance, to three decimals.
fn hits(hits: impl IntoIterator<Item = Hit<impl Key>>) -> String {
    let hits = hits.into_iter().map(|hit| format!("{} at {:.3}", name(hit.id), hit.distance));
    hits.collect::<Vec<_>>().join(", ")
}

impl Answers for Grid<CrowdSector> {
    fn check_answers(self) {
        let taken = self.iter().filter(|(_, sector)| sector.count() > 0);
        let taken: Vec<_> = taken.map(|(at, sector)| (at.x, at.y, sector.count())).collect();
        assert_eq!(taken, [(1, 1, 1), (1, 2, 1), (2, 2, 1), (3, 2, 1), (0, 3, 1), (3, 3, 1)]);
        assert_eq!([[8.0, 10.0], [7.9, 10.0], [8.0, 9.9]].map(|at| self.count_at(at)), [1, 0, 0]);
    }
}

impl Answers for Grid<ArmySector<3>> {
    fn check_answers(self) {
        let led = self.iter().filter_map(|(at, sector)| {
            sector.leader().map(|army| (at.x, at.y, army, sector.strength(army)))
        });
        assert_eq!(
            led.collect::<Vec<_>>(),
            [(1, 0, 1, 1), (4, 0, 0, 6), (4, 1, 0, 3), (2, 3, 1, 7), (3, 3, 2, 5)]
        );
    }
}

impl Answers for Grid<InfluenceSector> {
    fn check_answers(self) {
        assert_eq!([[12.0, 5.0], [28.0, 25.0]].map(|at| self.influence_at(at)), [121, -73]);
        assert_eq!(self.highest([20.0, 20.0], 99.0), Some((Coord::new(0, 3), 234)));
        assert_eq!(self.lowest([20.0, 20.0], 99.0), Some((Coord::new(4, 1), -162)));
    }
}

impl Answers for SparseGrid<u32> {
    fn check_answers(self) {
        let columns: Vec<_> = self.iter().map(|(at, _)| at.x).collect();
        assert_eq!(columns, [9074, 8701, 3586, 6032, 11331, 1373, 9174, 14717, 3048, 2085, 13740]);
        assert_eq!(self.sector_at([9174.5 * 3.0, 5293.5 * 7.0]), Some(&3));
        assert_eq!((self.get([9074, -298]), self.get([9074, 298])), (Some(&0), None));
    }
}

impl Answers for RayGrid<u8> {
    fn check_answers(mut self) {
        let body = Disc::new([24.0, 22.0], 4.0);
        assert_eq!(hits(self.hits(body)), "5v5 at 2.438, 11v3 at 10.929");
        assert_eq!(self.hits(body).map(|hit| self[hit.id]).collect::<Vec<_>>(), [1, 0]);
        assert_eq!(name(self.put(Ray2::new([0.0; 2], [1.0; 2]), 0).unwrap()), "12v1");
    }
}

impl Answers for RayGrid3<u8> {
    fn check_answers(mut self) {
        let body = Ball::new([20.0, 20.0, 28.0], 10.0);
        assert_eq!(self.ground(), Ground::XZ);
        assert_eq!(hits(self.hits(body)), "1v9 at 0.000, 8v1 at 13.725, 11v1 at 7.997");
        assert_eq!(self.hits(body).map(|hit| self[hit.id]).collect::<Vec<_>>(), [1, 2, 3]);
        assert_eq!(name(self.put(Ray3::new([0.0; 3], [1.0; 3]), 0).unwrap()), "12v1");
    }
}

impl Answers for HazardGrid<u8> {
    fn check_answers(mut self) {
        let body = Disc::new([17.0, 18.0], 3.0);
        assert_eq!(names(self.hits(body).map(|hit| hit.id)), "12v5 14v1");
        assert_eq!(names(self.threats(body).map(|hit| hit.id)), "15v3");
        assert_eq!(name(self.clone().add(Hazard::bomb(body, 1), 0).unwrap()), "13v3");
        // The slime of one tick dries, and the bomb's fuse of two ends.
        (0..2).for_each(|_| self.tick());
        assert_eq!(names(self.hits(body).map(|hit| hit.id)), "12v5 15v3");
        assert_eq!(names(self.iter().map(|(id, ..)| id)), "9v3 12v5 15v3");
    }
}

/// Formats 1 and 2 hold no moves, so a sweep finds those who stand only where a plain update does.
fn check_no_zone_is_on_its_way(zones: &ZoneGrid<u8, u8>) {
    assert!(serde_json::to_string(zones).unwrap().starts_with(r#"{"version":3,"#));
    let bodies =
        (0..225).map(|nth| (nth, Body::new([nth % 15, nth / 15].map(|i| 3.0 * f32::from(i)), 0.5)));
    let (mut plain, mut swept) = (zones.clone(), zones.clone());
    plain.update(bodies.clone()).unwrap();
    swept.update_swept(bodies.map(|(name, body)| (name, body, body.position()))).unwrap();
    assert_eq!(plain.inside(), swept.inside());
}

impl Answers for ZoneGrid<u8, u8> {
    fn check_answers(mut self) {
        fn visits(visits: &[(ZoneId, u8)]) -> String {
            let visits = visits.iter().map(|&(zone, visitor)| format!("{}-{visitor}", name(zone)));
            visits.collect::<Vec<_>>().join(" ")
        }
        assert_eq!([self.inside(), self.entered()].map(visits), ["3v5-3 7v3-1 7v3-2"; 2]);
        assert_eq!(visits(self.left()), "2v9-3 3v5-1 3v5-2 5v3-3 7v3-3 8v1-1 8v1-2");
        let body = Body::new([5.0, 16.0], 0.5);
        assert_eq!(names(self.touching(body.in_groups(Groups::bit(1)))), "2v9 4v3");
        assert_eq!(names(self.touching(body.in_groups(Groups::bit(0)))), "");

        check_no_zone_is_on_its_way(&self);
        self.update([(1, Body::new([20.0, 5.0], 0.5)), (2, Body::new([20.0, 35.0], 0.5))]).unwrap();
        assert_eq!([self.entered(), self.left()].map(visits), ["1v5-2", "3v5-3 7v3-2"]);
        assert_eq!(name(self.insert(Zone::new(Disc::new([0.0; 2], 1.0)), 0).unwrap()), "5v5");
    }
}

impl Answers for PackedGrid {
    fn check_answers(self) {
        let mut near = Vec::new();
        self.k_nearest([20.0, 20.0], 9, 99.0, ALL, &mut near);
        assert_eq!(near.iter().map(|hit| hit.id).collect::<Vec<_>>(), [2, 3, 4, 6, 0, 5, 7]);
        let hit = self.nearest([20.0, 20.0], 99.0, Groups::bit(0)).unwrap();
        assert_eq!(format!("{} at {:.3}", hit.id, hit.distance), "4 at 20.801");
        let mut pairs = Vec::new();
        self.for_each_pair(ALL, ALL, |a, b| pairs.push((a, b)));
        assert_eq!((pairs, self.body(1)), (vec![(3, 4)], None));
    }
}

/// The two precise fixtures hold the same bodies.
fn check_bodies<const OPEN: bool>(mut layer: PreciseGrid<u8, OPEN>) {
    let mut near = Vec::new();
    layer.k_nearest([20.0, 20.0], 3, 99.0, ALL, &mut near);
    assert_eq!(near.iter().map(|hit| layer[hit.id]).collect::<Vec<_>>(), [2, 2, 0]);
    assert_eq!(hits(near), "8v1 at 7.176, 6v1 at 9.042, 7v3 at 14.306");
    assert_eq!(hits(layer.nearest([20.0, 20.0], 99.0, Groups::bit(0))), "7v3 at 14.306");
    // Only the giant reaches so far from its centre.
    assert_eq!(names(layer.touching(Disc::new([33.0, 39.0], 0.0), ALL)), "5v1");
    let mut all: Vec<_> = layer.touching(Disc::new([20.0, 20.0], 32.0), ALL).collect();
    all.sort();
    assert_eq!(names(all), "1v3 3v9 4v5 5v1 6v1 7v3 8v1 9v1 10v3 11v3 12v1");
    let next = [(); 2].map(|()| layer.insert(Body::new([0.0; 2], 1.0), 0).unwrap());
    assert_eq!(names(next), "2v3 13v1");
}

impl Answers for PreciseGrid<u8> {
    fn check_answers(self) {
        let by_sector = self.grid().iter().flat_map(|(_, sector)| sector.ids());
        assert_eq!(names(by_sector), "7v3 3v9 8v1 1v3 6v1 10v3");
        check_bodies(self);
    }
}

impl Answers for OpenGrid<u8> {
    fn check_answers(self) {
        let by_sector = self.grid().iter().flat_map(|(_, sector)| sector.ids());
        assert_eq!(names(by_sector), "8v1 5v1 7v3 10v3 6v1 4v5 9v1 1v3 11v3 12v1 3v9");
        check_bodies(self);
    }
}

impl Answers for Fog {
    fn check_answers(mut self) {
        // From the lowest row up.
        let picture = |mark: &dyn Fn(Coord) -> char| {
            [0, 1, 2, 3].map(|y| (0..5).map(|x| mark(Coord::new(x, y))).collect::<String>())
        };
        let walls = picture(&|at| if self.is_wall(at) { '#' } else { '.' });
        assert_eq!(walls, ["#.#..", ".#...", ".....", "#.#.."]);
        let sight = |team| {
            picture(&|at| match self.sight_at(self.layout().sector_centre(at), team) {
                Sight::Visible => 'V',
                Sight::Explored => 'e',
                Sight::Unseen => '.',
            })
        };
        assert_eq!(sight(0), ["VVVVV", "eVVVV", "VVVVV", "VVVVV"]);
        assert_eq!(sight(1), ["VVV..", "VVV..", "VVV..", ".e..e"]);
        assert_eq!(names(self.iter().map(|(id, _)| id)), "1v5 2v5 3v5 4v9 5v5 7v1 8v1 9v1");
        assert_eq!(name(self.insert(Viewer::new([0.0; 2], 0, 1.0)).unwrap()), "6v7");
    }
}

impl Answers for FlowField {
    fn check_answers(self) {
        let distances = [[4.0, 35.0], [12.0, 25.0], [20.0, 15.0], [28.0, 35.0], [36.0, 5.0]]
            .map(|at| format!("{:.3}", self.distance_at(at).unwrap()));
        assert_eq!(distances, ["0.000", "20.000", "56.000", "91.000", "106.434"]);
        assert_eq!(self.next_at([28.0, 15.0]), Some(Coord::new(2, 2)));
        // A corner that walls cut off, and a wall.
        assert_eq!([[4.0, 5.0], [12.0, 5.0]].map(|at| self.distance_at(at)), [None; 2]);
    }
}

// Both broad phases were saved between some writes and the update that follows them.
impl Answers for BroadPhase2<u8> {
    fn check_answers(mut self) {
        let mut found = Vec::new();
        self.containing_sorted([60.0, 60.0], ALL, &mut found);
        assert_eq!((self.algorithm(), &*names(found)), (Algorithm::Auto, "2v1 5v3"));
        assert_eq!((self.pairs().current().len(), self.pairs().began().len()), (36, 12));
        assert_eq!(pairs(self.pairs().ended()), "2v1-10v1 3v3-10v1 4v7-10v1 5v3-10v1 5v3-11v1");
        self.update_pairs();
        assert_eq!((self.pairs().current().len(), self.pairs().began().len()), (43, 23));
        assert_eq!(
            pairs(self.pairs().ended()),
            "1v3-7v5 1v3-9v3 1v3-11v1 2v1-7v5 2v1-9v3 3v3-7v5 3v3-9v3 4v7-7v5 4v7-9v3 5v3-7v5 \
             5v3-9v3 6v1-7v5 7v5-8v3 7v5-10v3 8v3-9v3 9v3-10v3"
        );
        let proxy = Proxy::moving(Aabb2::new([0.0; 2], [1.0; 2]));
        assert_eq!(name(self.insert(proxy, 0).unwrap()), "13v1");
    }
}

impl Answers for BroadPhase3<u8> {
    fn check_answers(mut self) {
        let mut found = Vec::new();
        self.containing_sorted([45.0, 30.0, 30.0], ALL, &mut found);
        assert_eq!(names(found), "2v7 4v3");
        assert_eq!(
            self.algorithm(),
            Algorithm::SpatialHash(sectorgrid::CellSize::new(7.5).unwrap())
        );
        assert_eq!(pairs(self.pairs().began()), "1v3-12v3 4v3-12v3 7v5-11v3 7v5-12v3 8v1-12v3");
        assert_eq!(pairs(self.pairs().ended()), "1v3-12v1 2v5-12v1 4v3-12v1 8v1-12v1");
        self.update_pairs();
        assert_eq!(pairs(self.pairs().began()), "2v7-8v1 2v7-10v1 2v7-11v3 2v7-12v3");
        assert_eq!(pairs(self.pairs().ended()), "2v5-7v5");
        let proxy = Proxy::moving(Aabb3::new([0.0; 3], [1.0; 3]));
        assert_eq!(names([(); 2].map(|()| self.insert(proxy, 0).unwrap())), "9v3 3v3");
    }
}

impl Answers for Stages {
    fn check_answers(self) {
        let Stages(contacts, solver) = self;
        assert_eq!(contacts.current(), [(0, 1), (0, 3), (1, 3), (2, 3)]);
        assert_eq!((contacts.began(), contacts.ended()), (&[][..], &[(0, 2)][..]));
        let touch = contacts.get(0, 3).unwrap();
        assert_eq!((touch.impulse, touch.contact.depth), (8.041_597, 1.618_716_4));
        assert_eq!((touch.contact.normal, solver.passes()), ([-0.395_812_15, 0.918_331_5], 3));
    }
}

impl Answers for Physics<u8> {
    fn check_answers(mut self) {
        let ids: Vec<_> = self.iter().map(|(id, ..)| id).collect();
        assert_eq!(names(ids.clone()), "2v9 3v9 4v7 5v3 6v3 7v1 8v1");
        assert_eq!(ids.iter().map(|&id| self[id]).collect::<Vec<_>>(), [1, 0, 1, 2, 0, 3, 3]);
        assert_eq!((self.gravity(), self.substeps()), ([0.0, -10.0], 4));
        let mover = self.mover(ids[0]).unwrap();
        assert_eq!(
            (mover.position(), mover.velocity()),
            ([3.301_628, 0.218_219_7], [0.0, -26.269_587])
        );

        let contacts = self.contacts();
        assert_eq!(
            pairs(contacts.current()),
            "2v9-3v9 2v9-4v7 2v9-6v3 3v9-6v3 4v7-7v1 4v7-8v1 5v3-7v1 7v1-8v1"
        );
        assert_eq!(pairs(contacts.began()), "2v9-6v3 3v9-6v3");
        assert_eq!(pairs(contacts.ended()), "1v7-2v9 4v7-5v3 5v3-8v1");
        assert_eq!(contacts.get(ids[0], ids[2]).unwrap().impulse, 191.486_1);

        let rope = self.untie(ids[0], ids[6]).unwrap();
        assert_eq!((rope.length(), rope.is_rod()), (4.0, false));
        assert_eq!(name(self.insert(Disc::new([0.0; 2], 1.0), mover, 0).unwrap()), "1v9");
    }
}

impl Answers for TiledWorld {
    fn check_answers(self) {
        let mut world = self.0;
        let row = |y: i32| names((0..4).filter_map(|x| world.tile([x, y])));
        assert_eq!([row(0), row(1)], ["1v1 2v1 3v1 4v1", "10v1 12v1"]);
        let hit = world.first_hit(Ray2::new([7.0, 5.0], [0.0, -1.0]), ALL).unwrap();
        assert_eq!((name(hit.id), world[hit.id], hit.distance), ("12v1".into(), 9, 3.0));

        world.set_tile([2, 1], Some(0)).unwrap();
        let id = world.tile([2, 1]).unwrap();
        assert_eq!((name(id), world.mover(id).unwrap().friction()), ("8v7".into(), 0.3));
        assert_eq!(world.collider(id), Some(Aabb2::new([4.0, 0.5], [6.0, 2.0]).into()));
    }
}

impl Answers for StampGrid<AnyArea, u8> {
    fn check_answers(mut self) {
        let at = |point: [f32; 2]| names(self.touching(Disc::new(point, 0.0)));
        // In a cone, in a ring's hole, in the ring, and where a ray crosses a box.
        let points = [[28.0, 20.0], [9.3, 43.5], [9.3, 40.5], [31.0, 8.5]];
        assert_eq!(points.map(at), ["4v5", "", "6v1", "9v3 11v1"]);
        assert_eq!(name(self.insert(Disc::new([0.0; 2], 1.0).into(), 0).unwrap()), "8v3");
    }
}

impl Answers for ShapedHazards {
    fn check_answers(self) {
        let hits = |point: [f32; 2]| self.0.hits(Disc::new(point, 0.0)).collect::<Vec<_>>();
        // A cone that was moved to (38.54, 3.7), and a corner of the box around it.
        let [hit] = hits([38.5, 8.0])[..] else { panic!() };
        assert_eq!(format!("{} {:.1}", name(hit.id), hit.distance), "11v3 4.3");
        assert_eq!((self.0.hazard(hit.id).unwrap().active_ticks(), hits([31.0, 4.0])), (6, vec![]));
    }
}

impl Answers for ShapedZones {
    fn check_answers(self) {
        assert_eq!(names(self.0.inside().iter().map(|&(zone, _)| zone)), "1v1 4v3 5v3 6v3");
        check_no_zone_is_on_its_way(&self.0);
        // The hole of a ring that was moved here, the ring, and far along an endless ray.
        let points = [[10.7, 30.9], [10.7, 34.0], [376.1, 339.9]];
        assert_eq!(points.map(|at| names(self.0.touching(Body::new(at, 0.0)))), ["", "9v1", "4v3"]);
    }
}

impl Answers for SweptZones {
    fn check_answers(self) {
        // A box has moved from (25.4, 29.3) to (35.5, 7.4), and this body stands half way.
        let body = Body::new([30.4, 18.4], 0.1);
        let (mut plain, mut swept) = (self.0.clone(), self.0);
        plain.update([(9, body)]).unwrap();
        swept.update_swept([(9, body, body.position())]).unwrap();
        let has_met =
            |zones: ZoneGrid<u8, u8>| zones.entered().iter().any(|&(id, _)| name(id) == "3v3");
        assert_eq!([plain, swept].map(has_met), [false, true]);
    }
}

impl Answers for BoundedField {
    fn check_answers(self) {
        let distance = |at: [f32; 2]| self.0.distance_at(at).map(|far| format!("{far:.3}"));
        // The limit is 51.402. The last two would be 54 and 56.016.
        let distances = [[12.0, 35.0], [36.0, 35.0], [20.0, 15.0], [36.0, 25.0]].map(distance);
        assert_eq!(distances, [Some("19.209".into()), Some("51.209".into()), None, None]);
    }
}

impl Answers for NavGrid {
    fn check_answers(self) {
        let cost = |from: [i32; 2], to: [i32; 2], radius: f32, nudge: f32| {
            let [from, to] =
                [from, to].map(|at| self.layout().sector_centre(at).map(|x| x + nudge));
            PathFinder::new()
                .find(&self, from, to, radius)
                .map(|path| format!("{:.3}", path.cost()))
        };
        assert_eq!(cost([0, 0], [17, 0], 1.0, 0.0).unwrap(), "53.261");
        assert_eq!(cost([0, 0], [17, 6], 1.0, 0.0).unwrap(), "47.511");
        assert_eq!(cost([1, 4], [16, 0], 2.3, 1.15).unwrap(), "67.061");
        assert_eq!(cost([1, 4], [16, 3], 2.3, 1.15), None);
    }
}

impl Answers for Army {
    fn check_answers(self) {
        let Army { mut crowd, lure } = self;
        let with = |crowd: &Crowd<u8>, status| -> Vec<_> {
            crowd.iter().map(|(id, ..)| id).filter(|&id| crowd.status(id) == Some(status)).collect()
        };
        let (moving, holding) = (with(&crowd, Status::Moving), with(&crowd, Status::Holding));
        assert_eq!(names(moving.clone()), "7v5 9v1 10v1 11v1 13v1 14v1 15v1");
        assert_eq!(names(holding.clone()), "4v1 5v1");
        assert_eq!(names(with(&crowd, Status::Arrived)), "3v3");
        assert_eq!(crowd.goal_points(lure).collect::<Vec<_>>(), [[3.064_480_8, 37.8358]]);

        let runner = Agent::new([17.885_878, 18.363_998], 0.563_585_5, 8.251_316)
            .with_mass(0.317_628_65)
            .with_velocity([8.116_436, -1.391_639_7])
            .in_groups(Groups::bit(0) | Groups::bit(1));
        // The format has no facing.
        let loaded = crowd.agent(moving[1]).map(|agent| agent.with_facing(runner.facing()));
        assert_eq!((loaded, crowd[moving[1]]), (Some(runner), 2));
        assert_eq!(name(crowd.nearest([36.0, 24.0], 9.0, ALL).unwrap().id), "14v1");
        assert!(!crowd.map().fits(Disc::new([21.0, 11.0], 0.1)));

        // The orders under way are carried out.
        (0..600).for_each(|_| crowd.step(0.1).unwrap());
        assert!(moving.iter().all(|&id| crowd.status(id) == Some(Status::Arrived)));
        assert_eq!(crowd.agent(holding[0]).unwrap().position(), [34.844_917, 20.607_853]);
        assert_eq!(name(crowd.insert(runner, 0).unwrap()), "19v1");
    }
}

impl Answers for AlliedFog {
    fn check_answers(self) {
        let fog = self.0;
        let heights = [0, 1, 2, 3].map(|y| [0, 1, 2, 3, 4].map(|x| fog.height([x, y])));
        assert_eq!(heights, [[2, 0, 0, 0, 0], [0, 2, 0, 0, 0], [0, 0, 0, 2, 0], [0, 3, 0, 3, 0]]);
        let ids: Vec<_> = fog.iter().map(|(id, _)| id).collect();
        let eyes: Vec<_> = ids.iter().map(|&id| fog.viewer_height(id).unwrap()).collect();
        assert_eq!(eyes, [1, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0]);
        // The last stands in (2, 1), with a hill to its left.
        assert_eq!([4.0, 12.0, 36.0].map(|x| fog.can_see(ids[10], [x, 15.0])), [false, true, true]);
        // One viewer each of teams 0 and 1 sees this. Team 0 shares with 1, and 1 with 2.
        assert_eq!([0, 1, 2].map(|team| fog.grid(team).unwrap()[[0, 1]].viewers()), [1, 2, 1]);
    }
}
