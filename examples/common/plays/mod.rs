//! A few random turns with each type that holds state, logging every answer in the order given.
//!
//! A turn also checks the answers against plain loops, and takes no state for granted, so it serves
//! to judge whatever a damaged save has loaded.

pub mod areas;
pub mod contacts;
pub mod movement;
pub mod sight;
pub mod tiles;

use super::checksum::Checksum;
use super::random::Random;
use sectorgrid::prelude::*;
use sectorgrid::{Area, Ball};
use serde::{Serialize, de::DeserializeOwned};
use std::fmt::Debug;

const ALL: Groups = Groups::ALL;

pub trait Play: Clone + Serialize + DeserializeOwned {
    const NAME: &str;
    /// The newest format that the type reads.
    const FORMAT: u32 = 1;

    fn start() -> Self;

    fn turn(&mut self, dice: &mut Dice);

    /// After some turns.
    fn played(turns: usize, dice: &mut Dice) -> Self {
        let mut state = Self::start();
        (0..turns).for_each(|_| state.turn(dice));
        state
    }
}

/// Calls a generic function with each type, or with those whose saves a given release began.
#[allow(unused_macros)]
macro_rules! each_play {
    (release 1: $run:ident($($argument:expr),*)) => {
        each_play!($run, ($($argument),*), Grid<CrowdSector>, Grid<ArmySector<3>>, Grid<InfluenceSector>,
            SparseGrid<u32>, RayGrid<u8>, RayGrid3<u8>, HazardGrid<u8>, ZoneGrid<u8, u8>, PackedGrid,
            PreciseGrid<u8>, OpenGrid<u8>, Fog, FlowField, BroadPhase2<u8>, BroadPhase3<u8>,
            $crate::common::plays::contacts::Stages, Physics<u8>)
    };
    (release 2: $run:ident($($argument:expr),*)) => {
        each_play!($run, ($($argument),*), $crate::common::plays::movement::BoundedField,
            sectorgrid::movement::NavGrid, $crate::common::plays::movement::Army,
            $crate::common::plays::contacts::TiledWorld, sectorgrid::StampGrid<sectorgrid::AnyArea, u8>,
            $crate::common::plays::areas::ShapedHazards, $crate::common::plays::areas::ShapedZones,
            $crate::common::plays::sight::AlliedFog)
    };
    (release 3: $run:ident($($argument:expr),*)) => {
        each_play!($run, ($($argument),*), $crate::common::plays::areas::SweptZones,
            $crate::common::plays::tiles::Cylinder, $crate::common::plays::tiles::FlatHexagons,
            $crate::common::plays::tiles::Torus, sectorgrid::Components,
            $crate::common::plays::tiles::Islands, $crate::common::plays::tiles::PricedField)
    };
    ($run:ident($($argument:expr),*)) => {{
        each_play!(release 1: $run($($argument),*));
        each_play!(release 2: $run($($argument),*));
        each_play!(release 3: $run($($argument),*));
    }};
    ($run:ident, $arguments:tt, $($Type:ty),*) => {{ $($run::<$Type> $arguments;)* }};
}
#[allow(unused_imports)]
pub(crate) use each_play;

#[derive(Clone)]
pub struct Dice {
    pub random: Random,
    /// About how many things a layer holds.
    pub population: usize,
    /// A hash of every answer so far.
    pub log: Checksum,
}

impl Dice {
    pub fn new(seed: u64, population: usize) -> Self {
        Self { random: Random::new(seed), population, log: Checksum::EMPTY }
    }

    pub fn log(&mut self, answer: impl Debug) {
        self.log.add_bytes(format!("{answer:?}").bytes());
    }

    /// In or near the layout.
    fn point<const N: usize>(&mut self) -> [f32; N] {
        [(); N].map(|()| self.random.between(-6.0, 46.0))
    }

    fn near<const N: usize>(&mut self, point: [f32; N]) -> [f32; N] {
        point.map(|value| value + self.random.between(-2.0, 2.0))
    }

    fn radius(&mut self) -> f32 {
        self.random.fraction() * if self.random.chance(0.1) { 30.0 } else { 2.0 }
    }

    fn groups(&mut self) -> Groups {
        Groups::from_bits(1 + self.random.below(3) as u32)
    }

    fn disc(&mut self) -> Disc {
        Disc::new(self.point(), self.radius())
    }

    fn body(&mut self) -> Body {
        Body::new(self.point(), self.radius()).in_groups(self.groups())
    }

    fn ray<const N: usize>(&mut self) -> sectorgrid::Ray<N> {
        let (from, to) = (self.point(), self.point());
        if self.random.chance(0.5) {
            sectorgrid::Ray::new(from, to)
        } else {
            sectorgrid::Ray::between(from, to)
        }
    }

    fn points(&mut self) -> Vec<[f32; 2]> {
        (0..self.population).map(|_| self.point()).collect()
    }

    /// Splits ids into those that stay and those that go, the latter in no order.
    fn cull<K>(&mut self, ids: impl Iterator<Item = K>) -> (Vec<K>, Vec<K>) {
        let (stay, mut go): (Vec<_>, Vec<_>) = ids.partition(|_| self.random.chance(0.8));
        (1..go.len()).for_each(|place| go.swap(place, self.random.below(place + 1)));
        (stay, go)
    }

    fn arrivals(&mut self) -> std::ops::Range<u8> {
        0..self.random.below(2 + self.population * 2 / 5).min(255) as u8
    }
}

fn layout() -> Layout {
    Layout::new([0.0, 0.0], [8.0, 10.0], [5, 4]).unwrap()
}

macro_rules! play {
    ($Type:ty, $name:literal, $start:expr, $(format $format:literal,)? |$layer:ident, $dice:ident| $turn:block) => {
        impl Play for $Type {
            const NAME: &str = $name;
            $(const FORMAT: u32 = $format;)?

            fn start() -> Self {
                $start
            }

            fn turn(&mut self, $dice: &mut Dice) {
                let $layer = self;
                $turn
            }
        }
    };
}
use play;

/// Declares a type that is saved as the one in it, so that this can have a second kind of turn.
macro_rules! wrapper {
    ($Name:ident($Inner:ty)) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(transparent)]
        pub struct $Name(pub $Inner);

        impl Clone for $Name {
            fn clone(&self) -> Self {
                Self(self.0.clone())
            }

            fn clone_from(&mut self, source: &Self) {
                self.0.clone_from(&source.0);
            }
        }
    };
}
use wrapper;

play!(Grid<CrowdSector>, "crowd", Grid::new(layout()), |crowd, dice| {
    let (from, to) = (dice.point(), dice.point());
    dice.log(crowd.less_crowded_way(from, to, 1));
    let outside = crowd.recount(dice.points());
    dice.log(outside);
});

play!(Grid<ArmySector<3>>, "armies", Grid::new(layout()), |armies, dice| {
    dice.log(armies.losing(1).collect::<Vec<_>>());
    let soldiers =
        dice.points().into_iter().zip(0..).map(|(at, n)| Soldier::new(at, (n % 3) as u8, n));
    dice.log(armies.recount(soldiers));
});

play!(Grid<InfluenceSector>, "influence", Grid::new(layout()), |map, dice| {
    map.decay(0.9).unwrap();
    map.spread(Source::new(dice.point(), dice.random.below(999) as i32 - 400, 25.0)).unwrap();
    let from = dice.point();
    dice.log((map.highest(from, 20.0), map.lowest(from, 20.0)));
});

play!(SparseGrid<u32>, "sparse", SparseGrid::new([3.0, 7.0]).unwrap(), |grid, dice| {
    dice.cull(grid.iter().map(|(at, _)| at))
        .1
        .into_iter()
        .for_each(|at| _ = grid.remove(at).unwrap());
    for number in dice.arrivals() {
        let _ = grid
            .sector_at_or_default(dice.point().map(|x| x * 1e3))
            .map(|sector| *sector = number.into());
    }
    dice.log(&*grid);
});

macro_rules! play_rays {
    ($Type:ty, $name:literal, $start:expr, $Body:ty) => {
        play!($Type, $name, $start.unwrap(), |shots, dice| {
            dice.cull(shots.iter().map(|(id, ..)| id))
                .1
                .into_iter()
                .for_each(|id| _ = shots.remove(id).unwrap());
            for number in dice.arrivals() {
                let id = shots.put(dice.ray(), number);
                dice.log(id);
            }
            let body = <$Body>::new(dice.point(), dice.radius() * 4.0);
            let expected = shots.iter().filter_map(|(id, ray, _)| Some((id, ray.cast(body)?)));
            assert!(shots.hits(body).map(|hit| (hit.id, hit.distance)).eq(expected));
            dice.log(shots.hits(body).map(|hit| (hit, shots[hit.id])).collect::<Vec<_>>());
        });
    };
}

play_rays!(RayGrid<u8>, "rays", RayGrid::new(layout(), 1.0), Disc);
play_rays!(RayGrid3<u8>, "rays-3d", RayGrid3::on_ground(layout(), 1.0, Ground::XZ), Ball);

play!(HazardGrid<u8>, "hazards", HazardGrid::new(layout(), 1.0).unwrap(), format 2, |hazards, dice| {
    hazards.tick();
    for number in dice.arrivals() {
        let (area, ticks) =
            (Aabb2::new(dice.point(), dice.point()), 1 + dice.random.below(8) as u32);
        let hazard = if number % 2 == 0 {
            Hazard::bomb(dice.disc(), ticks)
        } else {
            Hazard::slime(area, ticks)
        };
        dice.log(hazards.add(hazard, number));
    }
    let body = dice.disc();
    let expected =
        hazards.iter().filter(|(_, hazard, _)| hazard.is_active() && hazard.area().touches_disc(body));
    assert!(hazards.hits(body).map(|hit| hit.id).eq(expected.map(|(id, ..)| id)));
    dice.log(hazards.hits(body).chain(hazards.threats(body)).collect::<Vec<_>>());
});

play!(ZoneGrid<u8, u8>, "zones", ZoneGrid::new(layout(), 1.0).unwrap(), format 3, |zones, dice| {
    dice.log((zones.inside(), zones.entered(), zones.left()));
    let (stay, go) = dice.cull(zones.iter().map(|(id, ..)| id));
    go.into_iter().for_each(|id| _ = zones.remove(id).unwrap());
    stay.into_iter().step_by(2).for_each(|id| _ = zones.move_to(id, dice.point()));
    for number in dice.arrivals() {
        let id = zones.insert(Zone::new(Aabb2::new(dice.point(), dice.point())).for_groups(dice.groups()), number);
        dice.log((id, zones.len()));
    }
    let before = zones.inside().len();
    zones.update((0..5).map(|name| (name, dice.body()))).unwrap();
    assert_eq!(before + zones.entered().len(), zones.inside().len() + zones.left().len());
});

macro_rules! ask_exact {
    ($layer:expr, $dice:expr, $bodies:expr) => {{
        let (disc, ray, groups) = (Disc::new($dice.point(), 12.0), $dice.ray(), $dice.groups());
        let (mut found, mut pairs): (Vec<_>, _) =
            ($layer.touching(disc, groups).collect(), Vec::new());
        $layer.for_each_pair(ALL, groups, |a, b| pairs.push((a, b)));
        $dice.log((
            &found,
            pairs,
            $layer.nearest(disc.centre(), 99.0, groups),
            $layer.first_hit(ray, groups),
        ));
        found.sort();
        let expected = $bodies.filter(|(_, body): &(_, Body)| {
            body.groups().intersects(groups) && disc.touches(*body)
        });
        assert!(expected.map(|(id, _)| id).eq(found));
    }};
}

play!(PackedGrid, "packed", PackedGrid::new(layout()), |horde, dice| {
    ask_exact!(horde, dice, horde.iter());
    let mut bodies: Vec<_> = (0..dice.population).map(|_| dice.body()).collect();
    bodies[1] = Body::new([f32::NAN, 0.0], 1.0);
    assert!(horde.rebuild(bodies).is_err());
});

macro_rules! play_precise {
    ($Type:ty, $name:literal, $start:expr) => {
        play!($Type, $name, $start, |layer, dice| {
            ask_exact!(layer, dice, layer.iter().map(|(id, body, _)| (id, body)));
            dice.log(layer.grid());
            let (stay, go) = dice.cull(layer.iter().map(|(id, body, _)| (id, body)));
            go.into_iter().for_each(|(id, _)| _ = layer.remove(id).unwrap());
            stay.into_iter()
                .for_each(|(id, body)| _ = layer.move_to(id, dice.near(body.position())));
            for number in dice.arrivals() {
                let id = layer.insert(dice.body(), number);
                dice.log(id);
            }
        });
    };
}

play_precise!(PreciseGrid<u8>, "precise", PreciseGrid::new(layout()));
play_precise!(OpenGrid<u8>, "open", OpenGrid::with_sector_size([0.8, 3.0]).unwrap());

play!(Fog, "fog", Fog::new(layout(), 2).unwrap(), format 2, |fog, dice| {
    let (stay, go) = dice.cull(fog.iter());
    go.into_iter().for_each(|(id, _)| _ = fog.remove(id).unwrap());
    stay.into_iter().for_each(|(id, viewer)| _ = fog.move_to(id, dice.near(viewer.position())));
    let _ = fog.set_wall([(); 2].map(|()| dice.random.below(4) as i32), dice.random.chance(0.4));
    for number in dice.arrivals() {
        let id = fog.insert(Viewer::new(dice.point(), number % 2, dice.radius() * 8.0));
        dice.log(id);
    }
    dice.log((fog.grid(0), fog.grid(1)));
});

play!(FlowField, "flow", FlowField::new(layout()), format 3, |field, dice| {
    for at in dice.points() {
        dice.log((field.distance_at(at), field.direction_at(at)));
    }
    let outcome = field.rebuild([dice.point(), dice.point()], |_| dice.random.below(5) as u8);
    dice.log(outcome);
});

macro_rules! play_broad {
    ($Type:ty, $name:literal, $algorithm:expr) => {
        play!($Type, $name, <$Type>::new($algorithm), |broad, dice| {
            // A save falls between these writes and the update that follows them.
            dice.log(broad.pairs());
            let before = broad.pairs().current().len();
            broad.update_pairs();
            let (pairs, mut hits) = (broad.pairs(), Vec::new());
            assert_eq!(before + pairs.began().len(), pairs.current().len() + pairs.ended().len());
            let all = broad.iter().flat_map(|a| broad.iter().map(move |b| (a, b)));
            let expected = all.filter(|((a, p, _), (b, q, _))| {
                let agree = p.groups().intersects(q.collides_with())
                    && q.groups().intersects(p.collides_with());
                a < b && agree && !(p.is_fixed() && q.is_fixed()) && p.aabb().touches(q.aabb())
            });
            assert!(expected.map(|(a, b)| (a.0, b.0)).eq(pairs.current().iter().copied()));
            broad.hits_sorted(dice.ray(), dice.groups(), &mut hits);
            dice.log((pairs, hits));
            let (stay, go) = dice.cull(broad.iter().map(|(id, proxy, _)| (id, proxy.aabb())));
            go.into_iter().for_each(|(id, _)| _ = broad.remove(id).unwrap());
            for (id, aabb) in stay {
                let _ = broad.set_aabb(
                    id,
                    sectorgrid::Aabb::new(dice.near(aabb.min()), dice.near(aabb.max())),
                );
            }
            for number in dice.arrivals() {
                let size = if dice.population < 10 { 25.0 } else { 3.0 };
                let aabb = sectorgrid::Aabb::around(dice.point(), [size; _]);
                let proxy = if number % 3 == 2 { Proxy::fixed(aabb) } else { Proxy::moving(aabb) };
                let id = broad
                    .insert(proxy.in_groups(dice.groups()).colliding_with(dice.groups()), number);
                dice.log(id);
            }
        });
    };
}

play_broad!(BroadPhase2<u8>, "broad-2d", Algorithm::Auto);
play_broad!(
    BroadPhase3<u8>,
    "broad-3d",
    Algorithm::SpatialHash(sectorgrid::CellSize::new(7.5).unwrap())
);
