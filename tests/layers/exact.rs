//! The exact layers behind one face, so that each promise is tested once.

use sectorgrid::{Cone, Ring, Shape, prelude::*};

/// Bodies are named by their place in the list that the layer was made from.
pub trait Exact {
    fn touching(&self, shape: Shape, groups: Groups) -> Vec<usize>;
    fn nearest(&self, point: [f32; 2], range: f32, groups: Groups) -> Option<(usize, f32)>;
    fn nearest_odd(&self, point: [f32; 2], range: f32, groups: Groups) -> Option<(usize, f32)>;
    fn first_hit(&self, ray: Ray2, groups: Groups) -> Option<(usize, f32)>;
    fn first_odd_hit(&self, ray: Ray2, groups: Groups) -> Option<(usize, f32)>;
    fn hits(&self, ray: Ray2, groups: Groups) -> Found;
    fn in_ring(&self, centre: [f32; 2], ring: Ring, groups: Groups) -> Targets;
    fn in_cone(&self, apex: [f32; 2], cone: Cone, groups: Groups) -> Targets;
    fn pairs(&self, first: Groups, second: Groups) -> Vec<(usize, usize)>;
    fn k_nearest(&self, point: [f32; 2], k: usize, range: f32, groups: Groups) -> Found;
    fn k_nearest_odd(&self, point: [f32; 2], k: usize, range: f32, groups: Groups) -> Found;
    fn counts(&self, askers: Groups, neighbours: Groups, range: f32) -> Vec<u32>;
    fn neighbours(&self, askers: Groups, neighbours: Groups, range: f32) -> Vec<Vec<usize>>;

    fn nearest_batch(
        &self,
        points: &[[f32; 2]],
        range: f32,
        groups: Groups,
    ) -> Vec<Option<(usize, f32)>> {
        points.iter().map(|&point| self.nearest(point, range, groups)).collect()
    }

    fn k_nearest_batch(
        &self,
        points: &[[f32; 2]],
        k: usize,
        range: f32,
        groups: Groups,
    ) -> Vec<Found> {
        points.iter().map(|&point| self.k_nearest(point, k, range, groups)).collect()
    }

    fn first_hit_batch(&self, rays: &[Ray2], groups: Groups) -> Vec<Option<(usize, f32)>> {
        rays.iter().map(|&ray| self.first_hit(ray, groups)).collect()
    }
}

type Found = Vec<(usize, f32)>;

/// All of them, and the nearest.
type Targets = (Vec<usize>, Option<(usize, f32)>);

macro_rules! exact {
    ($Layer:ty, $place:expr) => {
        impl Exact for $Layer {
            fn touching(&self, shape: Shape, groups: Groups) -> Vec<usize> {
                sorted(self.touching(shape, groups).map(|id| $place(self, id)).collect())
            }

            fn nearest(&self, point: [f32; 2], range: f32, groups: Groups) -> Option<(usize, f32)> {
                self.nearest(point, range, groups).map(|hit| ($place(self, hit.id), hit.distance))
            }

            fn nearest_odd(
                &self,
                point: [f32; 2],
                range: f32,
                groups: Groups,
            ) -> Option<(usize, f32)> {
                let hit = self.nearest_where(point, range, groups, |id| $place(self, id) % 2 == 1);
                hit.map(|hit| ($place(self, hit.id), hit.distance))
            }

            fn first_hit(&self, ray: Ray2, groups: Groups) -> Option<(usize, f32)> {
                self.first_hit(ray, groups).map(|hit| ($place(self, hit.id), hit.distance))
            }

            fn first_odd_hit(&self, ray: Ray2, groups: Groups) -> Option<(usize, f32)> {
                let hit = self.first_hit_where(ray, groups, |id| $place(self, id) % 2 == 1);
                hit.map(|hit| ($place(self, hit.id), hit.distance))
            }

            fn hits(&self, ray: Ray2, groups: Groups) -> Found {
                let mut hits = Vec::new();
                self.hits_sorted(ray, groups, &mut hits);
                hits.iter().map(|hit| ($place(self, hit.id), hit.distance)).collect()
            }

            fn in_ring(&self, _: [f32; 2], ring: Ring, groups: Groups) -> Targets {
                let all = sorted(self.in_ring(ring, groups).map(|id| $place(self, id)).collect());
                let nearest = self.nearest_in_ring(ring, groups);
                (all, nearest.map(|hit| ($place(self, hit.id), hit.distance)))
            }

            fn in_cone(&self, _: [f32; 2], cone: Cone, groups: Groups) -> Targets {
                let all = sorted(self.in_cone(cone, groups).map(|id| $place(self, id)).collect());
                let nearest = self.nearest_in_cone(cone, groups);
                (all, nearest.map(|hit| ($place(self, hit.id), hit.distance)))
            }

            fn pairs(&self, first: Groups, second: Groups) -> Vec<(usize, usize)> {
                let mut pairs = Vec::new();
                self.for_each_pair(first, second, |a, b| {
                    pairs.push(($place(self, a), $place(self, b)))
                });
                sorted(pairs)
            }

            fn k_nearest(&self, point: [f32; 2], k: usize, range: f32, groups: Groups) -> Found {
                let mut hits = Vec::new();
                self.k_nearest(point, k, range, groups, &mut hits);
                hits.iter().map(|hit| ($place(self, hit.id), hit.distance)).collect()
            }

            fn k_nearest_odd(
                &self,
                point: [f32; 2],
                k: usize,
                range: f32,
                groups: Groups,
            ) -> Found {
                let (mut hits, is_odd) = (Vec::new(), |id| $place(self, id) % 2 == 1);
                self.k_nearest_where(point, k, range, groups, &mut hits, is_odd);
                hits.iter().map(|hit| ($place(self, hit.id), hit.distance)).collect()
            }

            fn counts(&self, askers: Groups, neighbours: Groups, range: f32) -> Vec<u32> {
                let mut counts = Batch::new();
                self.count_neighbours(askers, neighbours, range, &mut counts);
                counts.to_vec()
            }

            fn neighbours(&self, askers: Groups, others: Groups, range: f32) -> Vec<Vec<usize>> {
                let mut lists = Batch::new();
                self.map_neighbours(askers, others, range, &mut lists, |_, ids| {
                    sorted(ids.iter().map(|&id| $place(self, id)).collect())
                });
                lists.to_vec()
            }

            fn nearest_batch(
                &self,
                points: &[[f32; 2]],
                range: f32,
                groups: Groups,
            ) -> Vec<Option<(usize, f32)>> {
                let mut hits = Batch::new();
                self.nearest_batch(points.iter().copied(), range, groups, &mut hits);
                hits.iter().map(|hit| hit.map(|hit| ($place(self, hit.id), hit.distance))).collect()
            }

            fn k_nearest_batch(
                &self,
                points: &[[f32; 2]],
                k: usize,
                range: f32,
                groups: Groups,
            ) -> Vec<Found> {
                let mut lists = Batch::new();
                self.k_nearest_batch(points.iter().copied(), k, range, groups, &mut lists);
                let placed = |hit: &Hit<_>| ($place(self, hit.id), hit.distance);
                lists.iter().map(|hits| hits.iter().map(placed).collect()).collect()
            }

            fn first_hit_batch(&self, rays: &[Ray2], groups: Groups) -> Vec<Option<(usize, f32)>> {
                let mut hits = Batch::new();
                self.first_hit_batch(rays.iter().copied(), groups, &mut hits);
                hits.iter().map(|hit| hit.map(|hit| ($place(self, hit.id), hit.distance))).collect()
            }
        }
    };
}

exact!(PackedGrid, |_, id: usize| id);
exact!(PreciseGrid<usize>, |layer: &PreciseGrid<usize>, id: BodyId| layer[id]);
exact!(OpenGrid<usize>, |layer: &OpenGrid<usize>, id: BodyId| layer[id]);

pub fn sorted<T: Ord>(mut values: Vec<T>) -> Vec<T> {
    values.sort();
    values
}

pub fn every_layer(layout: Layout, bodies: &[Body]) -> [Box<dyn Exact>; 3] {
    let (mut packed, mut precise) = (PackedGrid::new(layout), PreciseGrid::new(layout));
    let mut open = OpenGrid::with_sector_size(layout.sector_size()).unwrap();
    packed.rebuild(bodies.iter().copied()).unwrap();
    for (place, &body) in bodies.iter().enumerate() {
        precise.insert(body, place).unwrap();
        open.insert(body, place).unwrap();
    }
    [Box::new(packed), Box::new(precise), Box::new(open)]
}

/// The meaning of each query: a loop over the public shape tests.
pub struct Plain<'a>(pub &'a [Body]);

impl Plain<'_> {
    pub fn among(&self, groups: Groups) -> impl Iterator<Item = (usize, Disc)> {
        let members =
            self.0.iter().enumerate().filter(move |(_, body)| body.groups().intersects(groups));
        members.map(|(place, body)| (place, body.disc()))
    }

    /// Closest first, and the lower place in a tie.
    fn ranked(&self, groups: Groups, distance: impl Fn(Disc) -> Option<f32>) -> Vec<(usize, f32)> {
        let mut hits: Vec<_> =
            self.among(groups).filter_map(|(place, disc)| Some((place, distance(disc)?))).collect();
        hits.sort_by(|a, b| a.1.partial_cmp(&b.1).unwrap());
        hits
    }

    fn targets(&self, from: [f32; 2], groups: Groups, touches: impl Fn(Disc) -> bool) -> Targets {
        let ranked = self.ranked(groups, |disc| touches(disc).then(|| disc.distance_to(from)));
        (sorted(ranked.iter().map(|hit| hit.0).collect()), ranked.first().copied())
    }

    pub fn near(&self, point: [f32; 2], range: f32, groups: Groups) -> Vec<(usize, f32)> {
        self.ranked(groups, |disc| Some(disc.distance_to(point)).filter(|&gap| gap <= range))
    }
}

impl Exact for Plain<'_> {
    fn touching(&self, shape: Shape, groups: Groups) -> Vec<usize> {
        self.among(groups).filter(|(_, disc)| disc.touches(shape)).map(|(place, _)| place).collect()
    }

    fn nearest(&self, point: [f32; 2], range: f32, groups: Groups) -> Option<(usize, f32)> {
        self.near(point, range, groups).first().copied()
    }

    fn nearest_odd(&self, point: [f32; 2], range: f32, groups: Groups) -> Option<(usize, f32)> {
        self.near(point, range, groups).into_iter().find(|hit| hit.0 % 2 == 1)
    }

    fn first_hit(&self, ray: Ray2, groups: Groups) -> Option<(usize, f32)> {
        self.ranked(groups, |disc| ray.cast(disc)).first().copied()
    }

    fn first_odd_hit(&self, ray: Ray2, groups: Groups) -> Option<(usize, f32)> {
        self.ranked(groups, |disc| ray.cast(disc)).into_iter().find(|hit| hit.0 % 2 == 1)
    }

    fn hits(&self, ray: Ray2, groups: Groups) -> Found {
        self.ranked(groups, |disc| ray.cast(disc))
    }

    fn in_ring(&self, centre: [f32; 2], ring: Ring, groups: Groups) -> Targets {
        self.targets(centre, groups, |disc| ring.touches(disc))
    }

    fn in_cone(&self, apex: [f32; 2], cone: Cone, groups: Groups) -> Targets {
        self.targets(apex, groups, |disc| cone.touches(disc))
    }

    fn pairs(&self, first: Groups, second: Groups) -> Vec<(usize, usize)> {
        let fits = |a: usize, b: usize| {
            self.0[a].groups().intersects(first) && self.0[b].groups().intersects(second)
        };
        let mut pairs = Vec::new();
        for (a, disc) in self.among(first) {
            let others = self.touching(disc.into(), second).into_iter();
            pairs.extend(others.filter(|&b| a < b || !fits(b, a)).map(|b| (a, b)));
        }
        pairs
    }

    fn k_nearest(&self, point: [f32; 2], k: usize, range: f32, groups: Groups) -> Found {
        self.near(point, range, groups).into_iter().take(k).collect()
    }

    fn k_nearest_odd(&self, point: [f32; 2], k: usize, range: f32, groups: Groups) -> Found {
        self.near(point, range, groups).into_iter().filter(|hit| hit.0 % 2 == 1).take(k).collect()
    }

    fn counts(&self, askers: Groups, neighbours: Groups, range: f32) -> Vec<u32> {
        self.neighbours(askers, neighbours, range).iter().map(|list| list.len() as u32).collect()
    }

    fn neighbours(&self, askers: Groups, neighbours: Groups, range: f32) -> Vec<Vec<usize>> {
        let list = |(place, body): (usize, &Body)| {
            let mut list = self.touching(Disc::new(body.position(), range).into(), neighbours);
            list.retain(|&other| other != place && body.groups().intersects(askers));
            list
        };
        self.0.iter().enumerate().map(list).collect()
    }
}
