//! broccoli: a tree built each frame, and one built once for the fixed boxes.

use super::ledger::{Ledger, pair};
use crate::common::scenes::boxes::Boxes;
use crate::race::{Entrant, entrant};
use broccoli::aabb::pin::AabbPin;
use broccoli::axgeom::Rect;
use broccoli::{Tree, TreeData};
use sectorgrid::Aabb2;

type Item = (Rect<f32>, u32);

fn item((aabb, id): (&Aabb2, u32)) -> Item {
    let ([left, bottom], [right, top]) = (aabb.min(), aabb.max());
    (broccoli::rect(left, right, bottom, top), id)
}

struct Trees {
    moving: Vec<Item>,
    fixed: Vec<Item>,
    /// A tree borrows its items, so this is how one is kept between frames.
    fixed_shape: TreeData<f32>,
    ledger: Ledger,
}

impl Trees {
    fn new(scene: &Boxes<2>) -> Self {
        let items = || scene.boxes.iter().zip(0..).map(item);
        let mut fixed: Vec<_> = items().skip(scene.moving).collect();
        let fixed_shape = Tree::new(&mut fixed).get_tree_data();
        let moving = items().take(scene.moving).collect();
        Self { moving, fixed, fixed_shape, ledger: Ledger::new(scene.boxes.len()) }
    }

    fn update(&mut self, scene: &Boxes<2>) {
        // The last frame's order is nearly right, which speeds up the build.
        for old in &mut self.moving {
            *old = item((&scene.boxes[old.1 as usize], old.1));
        }
        let (mut moving, pairs) = (Tree::new(&mut self.moving), self.ledger.open());
        moving.find_colliding_pairs(|a, b| pairs.push(pair(a.1, b.1)));
        if !self.fixed.is_empty() {
            // Not `find_colliding_pairs_with`, which reports only boxes that are wholly inside.
            let mut fixed = Tree::from_tree_data(&mut self.fixed, &self.fixed_shape);
            for &(Rect { x, y }, id) in &self.moving {
                // This query leaves out boxes that only touch, so it asks for the least bit more.
                let mut area = broccoli::rect(
                    x.start.next_down(),
                    x.end.next_up(),
                    y.start.next_down(),
                    y.end.next_up(),
                );
                fixed.find_all_intersect_rect(AabbPin::new(&mut area), |_, other| {
                    pairs.push(pair(id, other.1))
                });
            }
        }
        self.ledger.close();
    }
}

pub fn pairs() -> Entrant<Boxes<2>> {
    entrant("broccoli", Trees::new, Trees::update, |trees, _| trees.ledger.answer())
}
