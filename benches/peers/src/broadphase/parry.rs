//! parry's `Bvh`: no margin, a refit each frame, and a binned rebuild every 32.

use std::fmt;

const REBUILD_EVERY: u32 = 32;

/// How the tree is made valid again. When few boxes move, a full refit may not be the quickest.
#[derive(Clone, Copy)]
enum Refit {
    Full,
    InPlace,
    Partial,
}

impl fmt::Display for Refit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Full => "refit",
            Self::InPlace => "refit in place",
            Self::Partial => "partial refit",
        })
    }
}

/// parry has a crate for each dimension, with the same calls but no shared trait.
macro_rules! entrants {
    ($module:ident, $parry:ident, $n:literal) => {
        pub mod $module {
            use super::{REBUILD_EVERY, Refit};
            use crate::broadphase::ledger::{Ledger, pair};
            use crate::broadphase::questions::Questions;
            use crate::common::scenes::boxes::Boxes;
            use crate::race::{Answer, Entrant, Timed, entrant, tuned};
            use $parry::bounding_volume::Aabb;
            use $parry::math::Vector;
            use $parry::partitioning::{Bvh, BvhBuildStrategy, BvhNode, BvhWorkspace};
            use $parry::query::{Ray, RayCast};

            #[inline(always)]
            fn convert(aabb: &sectorgrid::Aabb<$n>) -> Aabb {
                Aabb::new(Vector::from_array(aabb.min()), Vector::from_array(aabb.max()))
            }

            fn build(boxes: &[sectorgrid::Aabb<$n>]) -> Bvh {
                Bvh::from_iter(BvhBuildStrategy::Binned, boxes.iter().map(convert).enumerate())
            }

            struct Tree {
                bvh: Bvh,
                workspace: BvhWorkspace,
                refit: Refit,
                movers: Vec<u32>,
                frames: u32,
            }

            impl Tree {
                fn new(boxes: &[sectorgrid::Aabb<$n>], moving: usize, refit: Refit) -> Self {
                    let (mut bvh, mut workspace) = (build(boxes), BvhWorkspace::default());
                    // This also lays the nodes out for traversal.
                    bvh.refit(&mut workspace);
                    let listed = if matches!(refit, Refit::Partial) { moving as u32 } else { 0 };
                    Self { bvh, workspace, refit, movers: (0..listed).collect(), frames: 0 }
                }

                fn update(&mut self, scene: &Boxes<$n>) {
                    for (aabb, id) in scene.boxes[..scene.moving].iter().zip(0..) {
                        self.bvh.insert_or_update_partially(convert(aabb), id, 0.0);
                    }
                    self.frames += 1;
                    if self.frames.is_multiple_of(REBUILD_EVERY) {
                        self.bvh.rebuild(&mut self.workspace, BvhBuildStrategy::Binned);
                        return self.bvh.refit(&mut self.workspace);
                    }
                    match self.refit {
                        Refit::Full => self.bvh.refit(&mut self.workspace),
                        Refit::InPlace => self.bvh.refit_without_opt(),
                        Refit::Partial => self.bvh.refit_partial(&[], &self.movers),
                    }
                }
            }

            /// The fixed boxes have a tree of their own, so they are never tested together.
            pub fn pairs() -> Entrant<Boxes<$n>> {
                let make = |scene: &Boxes<$n>| {
                    let (movers, fixed) = scene.boxes.split_at(scene.moving);
                    let moving = Tree::new(movers, movers.len(), Refit::Full);
                    let fixed = Tree::new(fixed, 0, Refit::Full).bvh;
                    (moving, fixed, Ledger::new(scene.boxes.len()))
                };
                let update = |state: &mut (Tree, Bvh, Ledger), scene: &Boxes<$n>| {
                    let (moving, fixed, ledger) = state;
                    moving.update(scene);
                    let (Tree { bvh, workspace, .. }, pairs) = (moving, ledger.open());
                    let mut report = |a, b| pairs.push(pair(a, b));
                    bvh.traverse_bvtt_single_tree::<false>(workspace, &mut report);
                    for (a, b) in bvh.leaf_pairs(fixed, BvhNode::intersects) {
                        report(a, b + scene.moving as u32);
                    }
                    ledger.close();
                };
                entrant("parry", make, update, |(.., ledger), _| ledger.answer())
            }

            /// One tree for all, so that a query descends once.
            pub fn queries() -> Entrant<Questions<$n>> {
                let make = |Questions { scene, .. }: &Questions<$n>, refit| {
                    Tree::new(&scene.boxes, scene.moving, refit)
                };
                let refits = &[Refit::Full, Refit::InPlace, Refit::Partial];
                let update = |tree: &mut Tree, frame: &Questions<$n>| tree.update(&frame.scene);
                tuned("parry", Timed::Both, refits, make, update, ask)
            }

            fn ask(Tree { bvh, .. }: &mut Tree, frame: &Questions<$n>) -> Answer {
                let mut answer = Answer::default();
                for area in &frame.areas {
                    bvh.intersect_aabb(&convert(area)).for_each(|id| answer.add_id(id as usize));
                }
                for shot in &frame.shots {
                    let [origin, direction] = [shot.origin, shot.direction].map(Vector::from_array);
                    let ray = Ray::new(origin, direction);
                    let cast = |id: u32, limit| {
                        convert(&frame.scene.boxes[id as usize]).cast_local_ray(&ray, limit, true)
                    };
                    if let Some((_, distance)) = bvh.cast_ray(&ray, shot.length, cast) {
                        answer.add_distance(distance);
                    }
                }
                answer
            }
        }
    };
}

entrants!(flat, parry2d, 2);
entrants!(solid, parry3d, 3);
