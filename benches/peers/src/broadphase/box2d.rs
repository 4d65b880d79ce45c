//! Box2D's dynamic tree, used as its own broad phase uses it: fattened boxes that are enlarged in
//! place, a partial rebuild, and pairs that are kept until one of the two leaves its fat box.

use super::hand_written::touch;
use super::ledger::{Ledger, Pair, ids, pair};
use crate::common::random::Random;
use crate::common::scenes::boxes::Boxes;
use crate::race::{Entrant, Timed, tuned};
use boxdd_sys::ffi;
use sectorgrid::Aabb2;
use std::ffi::{c_int, c_void};
use std::fmt;

#[derive(Clone, Copy)]
struct Margin(f32);

impl fmt::Display for Margin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "margin {}", self.0)
    }
}

const MARGINS: &[Margin] = &[Margin(2.0), Margin(4.0), Margin(8.0), Margin(16.0), Margin(32.0)];

fn fatten(aabb: &Aabb2, margin: f32) -> Aabb2 {
    Aabb2::new(aabb.min().map(|low| low - margin), aabb.max().map(|high| high + margin))
}

fn to_c(aabb: &Aabb2) -> ffi::b2AABB {
    let [low, high] = [aabb.min(), aabb.max()].map(|[x, y]| ffi::b2Vec2 { x, y });
    ffi::b2AABB { lowerBound: low, upperBound: high }
}

struct Tree {
    tree: ffi::b2DynamicTree,
    proxies: Vec<c_int>,
}

impl Tree {
    fn new(boxes: &[Aabb2], first_id: u64) -> Self {
        // SAFETY: the tree is fresh from Box2D, and the scenes' boxes are finite.
        unsafe {
            let mut tree = ffi::b2DynamicTree_Create(boxes.len() as c_int);
            let create = |(aabb, id)| ffi::b2DynamicTree_CreateProxy(&mut tree, to_c(aabb), 1, id);
            let proxies = boxes.iter().zip(first_id..).map(create).collect();
            ffi::b2DynamicTree_Rebuild(&mut tree, true);
            Self { tree, proxies }
        }
    }

    fn enlarge(&mut self, index: usize, fat: &Aabb2) {
        // SAFETY: the proxy is this tree's, and none is ever destroyed.
        unsafe { ffi::b2DynamicTree_EnlargeProxy(&mut self.tree, self.proxies[index], to_c(fat)) }
    }

    fn rebuild_enlarged(&mut self) {
        // SAFETY: the tree is live until it is dropped.
        unsafe { ffi::b2DynamicTree_Rebuild(&mut self.tree, false) };
    }

    fn query<F: FnMut(u32)>(&self, aabb: &Aabb2, mut visit: F) {
        unsafe extern "C" fn relay<F: FnMut(u32)>(_: c_int, id: u64, visit: *mut c_void) -> bool {
            // SAFETY: this is the closure below, which nothing else uses during the query.
            unsafe { (*visit.cast::<F>())(id as u32) };
            true
        }
        let context = (&raw mut visit).cast();
        // SAFETY: the tree is live, and Box2D does not keep the context.
        unsafe { ffi::b2DynamicTree_QueryAll(&self.tree, to_c(aabb), Some(relay::<F>), context) };
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        // SAFETY: it is not used again.
        unsafe { ffi::b2DynamicTree_Destroy(&mut self.tree) }
    }
}

struct World {
    margin: f32,
    moving: Tree,
    fixed: Tree,
    fat: Vec<Aabb2>,
    /// Those with a new fat box, as a list and as a flag for each box.
    moved: Vec<u32>,
    has_moved: Vec<bool>,
    /// The pairs whose fat boxes touch, kept sorted so that only the fresh ones need sorting.
    near: Vec<Pair>,
    fresh: Vec<Pair>,
    merged: Vec<Pair>,
    ledger: Ledger,
}

impl World {
    fn new(scene: &Boxes<2>, Margin(margin): Margin) -> Self {
        let (movers, fixed) = scene.boxes.split_at(scene.moving);
        // As in mid-game, each has used up a part of its margin. Otherwise the first frames, and
        // so the trial, would have no work to do.
        let mut random = Random::new(0);
        let fat: Vec<_> =
            movers.iter().map(|aabb| fatten(aabb, margin * random.fraction())).collect();
        Self {
            margin,
            moving: Tree::new(&fat, 0),
            fixed: Tree::new(fixed, movers.len() as u64),
            fat,
            moved: (0..movers.len() as u32).collect(),
            has_moved: (0..scene.boxes.len()).map(|id| id < movers.len()).collect(),
            near: Vec::new(),
            fresh: Vec::new(),
            merged: Vec::new(),
            ledger: Ledger::new(scene.boxes.len()),
        }
    }

    fn update(&mut self, scene: &Boxes<2>) {
        for (id, (fat, aabb)) in self.fat.iter_mut().zip(&scene.boxes).enumerate() {
            let holds = |i: usize| fat.min()[i] <= aabb.min()[i] && aabb.max()[i] <= fat.max()[i];
            if !(holds(0) && holds(1)) {
                *fat = fatten(aabb, self.margin);
                self.moving.enlarge(id, fat);
                if !std::mem::replace(&mut self.has_moved[id], true) {
                    self.moved.push(id as u32);
                }
            }
        }
        self.moving.rebuild_enlarged();
        self.find_fresh();
        self.merge_fresh();
        let (pairs, mut count) = (self.ledger.open(), 0);
        pairs.resize(self.near.len(), 0);
        for &near in &self.near {
            let [a, b] = ids(near);
            pairs[count] = near;
            count += usize::from(touch(&scene.boxes[a], &scene.boxes[b]));
        }
        pairs.truncate(count);
        self.ledger.close_sorted();
    }

    fn find_fresh(&mut self) {
        self.fresh.clear();
        for &id in &self.moved {
            let fat = &self.fat[id as usize];
            self.moving.query(fat, |other| {
                // If both moved, the lower id reports the pair.
                if other > id || !self.has_moved[other as usize] {
                    self.fresh.push(pair(id, other));
                }
            });
            if !self.fixed.proxies.is_empty() {
                self.fixed.query(fat, |other| self.fresh.push(pair(id, other)));
            }
        }
        self.ledger.sorter.sort(&mut self.fresh);
    }

    /// The fresh pairs replace all those of the boxes that moved.
    fn merge_fresh(&mut self) {
        self.merged.clear();
        let mut fresh = &self.fresh[..];
        for &kept in &self.near {
            let [a, b] = ids(kept);
            if !(self.has_moved[a] | self.has_moved[b]) {
                while let [first, later @ ..] = fresh
                    && *first < kept
                {
                    self.merged.push(*first);
                    fresh = later;
                }
                self.merged.push(kept);
            }
        }
        self.merged.extend(fresh);
        std::mem::swap(&mut self.near, &mut self.merged);
        self.moved.drain(..).for_each(|id| self.has_moved[id as usize] = false);
    }
}

pub fn pairs() -> Entrant<Boxes<2>> {
    tuned("Box2D", Timed::Upkeep, MARGINS, World::new, World::update, |world, _| {
        world.ledger.answer()
    })
}
