//! Crowds among far strays, inside the layout and outside it, against plain loops.

use crate::exact::every_layer;
use crate::exact_model::{agree, question};
use crate::strategies::*;
use proptest::collection::vec;
use proptest::prelude::*;
use sectorgrid::prelude::*;

/// One has the crowd inside it, and the other has it outside.
fn layouts() -> impl Strategy<Value = Layout> {
    prop::sample::select(vec![-50.0, 400.0])
        .prop_map(|origin| Layout::new([origin; 2], [4.0; 2], [700, 700]).unwrap())
}

fn crowd_among_strays() -> impl Strategy<Value = Vec<Body>> {
    let member = ([0.0f32..40.0, 0.0f32..40.0], 0.0f32..2.0, groups())
        .prop_map(|(at, radius, groups)| Body::new(at, radius).in_groups(groups));
    (vec(member, 700), vec(body(), 30)).prop_map(|(crowd, others)| {
        let strays = [[2700.0, 2700.0], [-9e5, 3e5]].map(|at| Body::new(at, 1.0));
        [&crowd[..], &others, &strays].concat()
    })
}

proptest! {
    #![proptest_config(config(6))]

    #[test]
    fn a_crowd_among_strays_answers_as_a_loop_does(
        layout in layouts(),
        bodies in crowd_among_strays(),
        questions in vec(question(), 12),
    ) {
        for layer in every_layer(layout, &bodies) {
            agree(&*layer, &bodies, &questions);
        }
        // The strays come and go, and each state is rolled over a copy of the last.
        let (mut layer, mut copy) = (PackedGrid::new(layout), PackedGrid::new(layout));
        for bodies in [&bodies[..], &bodies[..700], &bodies[100..], &bodies[1..], &[]] {
            layer.rebuild(bodies.iter().copied()).unwrap();
            std::mem::swap(&mut layer, &mut copy);
            layer.clone_from(&copy);
            agree(&layer, bodies, &questions[..3]);
            agree(&copy, bodies, &questions[3..6]);
        }
    }
}
