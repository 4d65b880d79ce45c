//! One way to fill, ask and empty each layer that holds items. The counters, the flow field and the
//! map hold only a value for each sector.

use super::scenes::layout;
use crate::movement::{Agent, Crowd, NavGrid};
use crate::prelude::*;

pub trait Layer {
    fn filled(boxes: &[Aabb2]) -> Self;

    /// Changes something, and asks about each box, which are those that it holds. Returns the size
    /// of the answers.
    fn tick(&mut self, boxes: &[Aabb2]) -> usize;

    /// Removes all but the first so many.
    fn keep(&mut self, len: usize);

    fn bytes(&self) -> usize;
}

fn body(aabb: &Aabb2) -> Body {
    Body::new(aabb.centre(), 0.5)
}

macro_rules! layer {
    ($Layer:ty, $new:expr, |$layer:ident, $aabb:ident| $insert:expr, |$boxes:ident| $tick:expr) => {
        impl Layer for $Layer {
            fn filled(boxes: &[Aabb2]) -> Self {
                let mut $layer = $new;
                boxes.iter().for_each(|$aabb| _ = $insert.unwrap());
                $layer
            }

            fn tick(&mut self, $boxes: &[Aabb2]) -> usize {
                let $layer = self;
                $tick
            }

            fn keep(&mut self, len: usize) {
                let mut calls = 0..;
                self.retain(|_, _| calls.next() < Some(len));
            }

            fn bytes(&self) -> usize {
                self.stats().bytes
            }
        }
    };
}

macro_rules! ask_about_bodies {
    ($layer:expr, $boxes:expr) => {{
        let (all, mut answers) = (Groups::ALL, 0);
        $layer.for_each_pair(all, all, |_, _| answers += 1);
        $layer.count_neighbours(all, all, 1.0, &mut Batch::new());
        $layer.nearest_batch($boxes.iter().map(Aabb2::min), f32::INFINITY, all, &mut Batch::new());
        for aabb in $boxes {
            answers += $layer.touching(body(aabb), all).count();
            $layer.k_nearest(aabb.max(), 3, f32::INFINITY, all, &mut Vec::new());
            $layer.first_hit(Ray2::new(aabb.max(), [1.0, 2.0]).up_to(20.0), all);
        }
        answers
    }};
}

impl Layer for PackedGrid {
    fn filled(boxes: &[Aabb2]) -> Self {
        let mut layer = Self::new(layout());
        layer.rebuild(boxes.iter().map(body)).unwrap();
        layer
    }

    fn tick(&mut self, boxes: &[Aabb2]) -> usize {
        self.rebuild(boxes.iter().map(body)).unwrap();
        ask_about_bodies!(self, boxes)
    }

    fn keep(&mut self, len: usize) {
        let bodies: Vec<_> = self.iter().map(|(_, body)| body).take(len).collect();
        self.rebuild(bodies).unwrap();
    }

    fn bytes(&self) -> usize {
        self.stats().bytes
    }
}

macro_rules! precise {
    ($Layer:ty, $new:expr) => {
        layer!($Layer, $new, |layer, aabb| layer.insert(body(aabb), ()), |boxes| {
            let id = layer.insert(body(&boxes[0]), ()).unwrap();
            layer.move_to(id, boxes[1].centre()).unwrap();
            layer.remove(id);
            layer.iter().count() + ask_about_bodies!(layer, boxes)
        });
    };
}

precise!(PreciseGrid<()>, Self::new(layout()));
precise!(OpenGrid<()>, Self::with_sector_size(layout().sector_size()).unwrap());

layer!(
    RayGrid<()>,
    Self::new(layout(), 0.5).unwrap(),
    |layer, aabb| layer.put(Ray2::between(aabb.min(), aabb.max()), ()),
    |boxes| boxes.iter().map(|aabb| layer.hits(body(aabb)).count()).sum()
);

layer!(
    HazardGrid<()>,
    Self::new(layout(), 0.5).unwrap(),
    |layer, aabb| layer.add(Hazard::slime(*aabb, 1000), ()),
    |boxes| {
        layer.tick();
        boxes.iter().map(|aabb| layer.hits(body(aabb)).count()).sum()
    }
);

layer!(
    ZoneGrid<()>,
    Self::new(layout(), 0.5).unwrap(),
    |layer, aabb| layer.insert(Zone::new(*aabb), ()),
    |boxes| {
        layer.update(boxes.iter().map(body).enumerate()).unwrap();
        layer.inside().len()
    }
);

layer!(
    Fog,
    Self::new(layout(), 1).unwrap(),
    |layer, aabb| layer.insert(Viewer::new(aabb.centre(), 0, 20.0)),
    |_boxes| {
        layer.set_wall([12, 13], !layer.is_wall([12, 13])).unwrap();
        layer.iter().count()
    }
);

layer!(
    BroadPhase2<()>,
    Self::new(Algorithm::Auto),
    |layer, aabb| layer.insert(Proxy::moving(*aabb), ()),
    |boxes| {
        let ids: Vec<_> = layer.iter().map(|(id, proxy, _)| (id, proxy.aabb())).collect();
        for ((id, now), aabb) in ids.into_iter().zip(boxes) {
            layer.set_aabb(id, if now == *aabb { aabb.grown(0.125) } else { *aabb }).unwrap();
        }
        layer.update_pairs();
        let touching = boxes.iter().map(|&aabb| layer.touching(aabb, Groups::ALL).count());
        layer.pairs().current().len() + touching.sum::<usize>()
    }
);

layer!(
    Crowd<()>,
    Self::new(NavGrid::new(layout(), 0.5).unwrap()),
    // The map has no outside, so what is beyond it is wrapped round.
    |layer, aabb| {
        let position = aabb.centre().map(|at| 1.0 + at.rem_euclid(2040.0));
        layer.insert(Agent::new(position, 0.5, 2.0), ())
    },
    |_boxes| {
        let (ids, mut touching) = (layer.positions().map(|(id, _)| id).collect::<Vec<_>>(), 0);
        ids.into_iter().for_each(|id| layer.steer(id, [1.0, 0.0]).unwrap());
        layer.for_each_pair(Groups::ALL, Groups::ALL, |_, _| touching += 1);
        layer.step(0.1).unwrap();
        touching
    }
);
