//! Every algorithm against plain comparisons, under seeded random edits.

use crate::algorithms;
use crate::common::random::Random;
use sectorgrid::prelude::*;
use sectorgrid::{Aabb, BroadPhase, Ray, Shape, Sphere};
use std::array::from_fn;
use std::collections::BTreeMap;

type Pair = (ProxyId, ProxyId);

/// One broad phase for each algorithm, given the same calls, and what they should hold.
struct Model<const N: usize> {
    all: Vec<BroadPhase<(), N>>,
    proxies: BTreeMap<ProxyId, Proxy<N>>,
    pairs: Vec<Pair>,
    random: Random,
}

impl<const N: usize> Model<N> {
    fn new(all: impl Iterator<Item = BroadPhase<(), N>>, seed: u64) -> Self {
        Self {
            all: all.collect(),
            proxies: BTreeMap::new(),
            pairs: Vec::new(),
            random: Random::new(seed),
        }
    }

    fn insert(&mut self, proxy: Proxy<N>) {
        let ids: Vec<_> =
            self.all.iter_mut().map(|broad| broad.insert(proxy, ()).unwrap()).collect();
        assert!(ids.iter().all(|&id| id == ids[0]));
        self.proxies.insert(ids[0], proxy);
    }

    fn replace(&mut self, id: ProxyId, proxy: Proxy<N>) {
        self.all.iter_mut().for_each(|broad| broad.set_proxy(id, proxy).unwrap());
        self.proxies.insert(id, proxy);
    }

    fn set_aabb(&mut self, id: ProxyId, aabb: Aabb<N>) {
        self.all.iter_mut().for_each(|broad| broad.set_aabb(id, aabb).unwrap());
        let old = self.proxies[&id];
        let new = if old.is_fixed() { Proxy::fixed(aabb) } else { Proxy::moving(aabb) };
        self.proxies.insert(id, new.in_groups(old.groups()).colliding_with(old.collides_with()));
    }

    fn nudge(&mut self, id: ProxyId, most: f32) {
        let (aabb, step) =
            (self.proxies[&id].aabb(), [(); N].map(|()| self.random.between(-most, most)));
        let moved = |corner: [f32; N]| from_fn(|i| (corner[i] + step[i]).clamp(-1e18, 1e18));
        self.set_aabb(id, Aabb::new(moved(aabb.min()), moved(aabb.max())));
    }

    fn remove(&mut self, id: ProxyId) {
        self.all.iter_mut().for_each(|broad| broad.remove(id).unwrap());
        self.proxies.remove(&id);
    }

    /// Each with a chance of one in `odds`.
    fn some_ids(&mut self, odds: usize) -> Vec<ProxyId> {
        self.proxies.keys().copied().filter(|_| self.random.below(odds) == 0).collect()
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.below(choices.len())]
    }

    fn groups(&mut self) -> Groups {
        let any = self.random.below(16) as u32;
        Groups::from_bits(self.pick(&[u32::MAX, 1, 2, any]))
    }

    fn dress(&mut self, aabb: Aabb<N>, is_varied: bool) -> Proxy<N> {
        let proxy =
            if self.random.below(4) == 0 { Proxy::fixed(aabb) } else { Proxy::moving(aabb) };
        match is_varied {
            true => proxy.in_groups(self.groups()).colliding_with(self.groups()),
            false => proxy,
        }
    }

    fn check_pairs(&mut self) {
        let proxies: Vec<_> =
            self.proxies.iter().map(|(&id, proxy)| (id, proxy.aabb(), proxy)).collect();
        let mut current = Vec::new();
        for (place, (first, a, p)) in proxies.iter().enumerate() {
            for (second, b, q) in &proxies[place + 1..] {
                if (0..N).all(|i| a.min()[i] <= b.max()[i] && b.min()[i] <= a.max()[i])
                    && p.groups().intersects(q.collides_with())
                    && q.groups().intersects(p.collides_with())
                    && !(p.is_fixed() && q.is_fixed())
                {
                    current.push((*first, *second));
                }
            }
        }
        let without = |all: &[Pair], these: &[Pair]| -> Vec<Pair> {
            all.iter().copied().filter(|pair| these.binary_search(pair).is_err()).collect()
        };
        let (began, ended) = (without(&current, &self.pairs), without(&self.pairs, &current));
        for broad in &mut self.all {
            broad.update_pairs();
            let pairs = broad.pairs();
            let are_right =
                (pairs.current(), pairs.began(), pairs.ended()) == (&current, &began, &ended);
            assert!(
                are_right,
                "{:?}: {} of {}",
                broad.algorithm(),
                pairs.current().len(),
                current.len()
            );
        }
        self.pairs = current;
    }

    fn matching(&self, groups: Groups) -> impl Iterator<Item = (ProxyId, Aabb<N>)> {
        let proxies =
            self.proxies.iter().filter(move |(_, proxy)| proxy.groups().intersects(groups));
        proxies.map(|(&id, proxy)| (id, proxy.aabb()))
    }

    fn check_shape(&mut self, shape: Shape<N>) {
        let (groups, mut found) = (self.groups(), Vec::new());
        let touching = self.matching(groups).filter(|(_, aabb)| shape.touches(*aabb));
        let expected: Vec<_> = touching.map(|(id, _)| id).collect();
        for broad in &self.all {
            broad.touching_sorted(shape, groups, &mut found);
            assert_eq!(found, expected, "{:?} {shape:?}", broad.algorithm());
            assert!(broad.touching(shape, groups).eq(expected.iter().copied()));
        }
    }

    fn check_ray(&mut self, ray: Ray<N>) {
        let (groups, mut found) = (self.groups(), Vec::new());
        let mut expected: Vec<_> =
            self.matching(groups).filter_map(|(id, aabb)| Some((ray.cast(aabb)?, id))).collect();
        let by_id = expected.clone();
        expected.sort_by(|a, b| a.partial_cmp(b).unwrap());
        let plain = |hit: Hit<ProxyId>| (hit.distance, hit.id);
        for broad in &self.all {
            let context = (broad.algorithm(), ray);
            assert!(broad.hits(ray, groups).map(plain).eq(by_id.iter().copied()), "{context:?}");
            broad.hits_sorted(ray, groups, &mut found);
            assert_eq!(
                found.iter().copied().map(plain).collect::<Vec<_>>(),
                expected,
                "{context:?}"
            );
            assert_eq!(
                broad.first_hit(ray, groups).map(plain),
                expected.first().copied(),
                "{context:?}"
            );
            let (refused, mut asked) = (&expected[..expected.len() / 2], Vec::new());
            let later = broad.first_hit_where(ray, groups, |id| {
                assert!(!asked.contains(&id), "{context:?} asked twice");
                asked.push(id);
                refused.iter().all(|hit| hit.1 != id)
            });
            assert_eq!(later.map(plain), expected.get(refused.len()).copied(), "{context:?}");
        }
    }

    fn check_queries(&mut self, mut spot: impl FnMut(&mut Self) -> Aabb<N>) {
        let (area, other) = (spot(self), spot(self));
        self.check_shape(area.into());
        self.check_shape(Sphere::new(other.min(), other.size()[0]).into());
        let corners: Vec<_> =
            self.proxies.values().take(50).map(|proxy| proxy.aabb().max()).collect();
        let corner = if corners.is_empty() { area.max() } else { self.pick(&corners) };
        self.check_shape(Aabb::new(corner, corner).into());
        let direction = [(); N].map(|()| self.pick(&[0.0, -0.0, 1.0, -1.0, 0.3, -2.7, 1e-30]));
        let radius = self.pick(&[0.0, 0.0, 0.5, area.size()[0]]);
        self.check_ray(Ray::new(area.min(), direction).with_radius(radius));
        self.check_ray(Ray::new(corner, direction).up_to(other.size()[1]));
        self.check_ray(Ray::between(other.centre(), corner).with_radius(radius));
    }

    /// Of any size, anywhere, and often on a lattice so that edges meet exactly.
    fn wild_box(&mut self) -> Aabb<N> {
        let scale = self.pick(&[1.0, 1.0, 1.0, 1.0, 0.1, 1e-25, 1e4, 2e16]);
        let low = [(); N].map(|()| (self.random.below(41) as f32 - 20.0) * scale);
        let sides = [0.0, 1.0, 1.0, 3.0, 0.37, 12.0, 1e-6, 1e3, 1e17];
        let (size, is_square) = (self.pick(&sides), self.pick(&[true, true, false]));
        let size = [(); N].map(|()| if is_square { size } else { self.pick(&sides) });
        Aabb::new(low, from_fn(|i| low[i] + size[i]))
    }

    fn small_box(&mut self, world: f32) -> Aabb<N> {
        let offset = if self.random.below(8) == 0 { 3e4 } else { 0.0 };
        let centre = [(); N].map(|()| offset + self.random.between(0.0, world));
        let scale = if self.random.below(100) == 0 { 12.0 } else { 1.0 };
        Aabb::around(centre, [(); N].map(|()| self.random.between(1.0, 4.0) * scale))
    }
}

fn a_few_wild_boxes<const N: usize>(new: fn(Algorithm) -> BroadPhase<(), N>) {
    let seeds = std::env::var("PROPTEST_CASES").map_or(10, |cases| cases.parse().unwrap());
    for seed in 0..seeds {
        let mut model = Model::new(algorithms().map(new), seed);
        let is_varied = seed % 2 == 0;
        for _ in 0..30 {
            for _ in 0..model.pick(&[0, 1, 5, 70]) {
                let (aabb, motion) = (model.wild_box(), model.pick(&[0.0, 0.0, -7.0]));
                let proxy = model.dress(aabb, is_varied).swept([motion; N]);
                model.insert(proxy);
            }
            let odds = model.pick(&[1, 3, 30, 1000]);
            for id in model.some_ids(odds) {
                let aabb = model.wild_box();
                match model.random.below(8) {
                    0..3 => model.nudge(id, 0.5),
                    3 => model.set_aabb(id, aabb),
                    4 => {
                        let proxy = model.dress(model.proxies[&id].aabb(), is_varied);
                        model.replace(id, proxy);
                    }
                    _ => model.remove(id),
                }
            }
            if model.random.below(40) == 0 {
                model.all.iter_mut().for_each(BroadPhase::clear);
                model.proxies.clear();
            }
            if model.random.below(10) == 0 {
                let algorithms: Vec<_> = model.all.iter().map(BroadPhase::algorithm).collect();
                model.all.rotate_left(1);
                model
                    .all
                    .iter_mut()
                    .zip(algorithms)
                    .for_each(|(broad, new)| broad.set_algorithm(new));
            }
            (0..3).for_each(|_| model.check_queries(Model::wild_box));
            if model.random.below(4) > 0 {
                model.check_pairs();
            }
        }
    }
}

fn thousands_that_drift<const N: usize>(new: fn(Algorithm) -> BroadPhase<(), N>, world: f32) {
    let mut model = Model::new(Algorithm::all().map(new), 1);
    for frame in 0..24 {
        for _ in 0..if frame == 0 { 2500 } else { model.pick(&[0, 20]) } {
            let (aabb, is_varied) = (model.small_box(world), model.random.below(20) == 0);
            let proxy = model.dress(aabb, is_varied);
            model.insert(proxy);
        }
        let (odds, most) =
            [(1, 0.4), (1, 0.4), (12, 0.4), (1, 3.0), (200, 60.0), (1, 0.4)][frame % 6];
        for id in model.some_ids(odds) {
            if odds > 1 || !model.proxies[&id].is_fixed() {
                model.nudge(id, if frame == 15 { 4.0 * world } else { most });
            }
        }
        let odds = model.pick(&[100, 100_000]);
        model.some_ids(odds).into_iter().for_each(|id| model.remove(id));
        (0..4).for_each(|_| model.check_queries(|model| model.small_box(world)));
        model.check_shape(Aabb::new([0.0; N], [world * 0.7; N]).into());
        if !(7..10).contains(&frame) {
            model.check_pairs();
            assert!(!model.pairs.is_empty());
        }
    }
}

/// Long boxes that lie and stand are too much for `Auto`'s strips, until half of them have gone.
#[test]
fn long_boxes_both_ways_answer_as_plain_comparisons_do() {
    let mut model = Model::new([BroadPhase2::default()].into_iter(), 2);
    let long_box = |model: &mut Model<2>| {
        let [along, across] = [99.0, 3000.0].map(|most| model.random.between(0.0, most));
        match model.random.chance(0.5) {
            true => Aabb::around([along - 1600.0, across], [1500.0, 0.5]),
            false => Aabb::around([across, along + 1500.0], [0.5, 1500.0]),
        }
    };
    for frame in 0..9 {
        for _ in 0..if frame % 6 == 0 { 2000 } else { 5 } {
            let aabb = long_box(&mut model);
            let proxy = model.dress(aabb, false);
            model.insert(proxy);
        }
        for id in model.some_ids([1, 20][frame % 2]) {
            let is_gone = frame == 4 && model.proxies[&id].aabb().size()[0] < 2.0;
            if is_gone { model.remove(id) } else { model.nudge(id, 0.4) }
        }
        (0..4).for_each(|_| model.check_queries(long_box));
        model.check_pairs();
    }
}

#[test]
fn a_few_wild_boxes_answer_as_plain_comparisons_do_in_2d() {
    a_few_wild_boxes(BroadPhase2::new);
}

#[test]
fn a_few_wild_boxes_answer_as_plain_comparisons_do_in_3d() {
    a_few_wild_boxes(BroadPhase3::new);
}

#[test]
fn thousands_that_drift_answer_as_plain_comparisons_do_in_2d() {
    thousands_that_drift(BroadPhase2::new, 300.0);
}

#[test]
fn thousands_that_drift_answer_as_plain_comparisons_do_in_3d() {
    thousands_that_drift(BroadPhase3::new, 90.0);
}
