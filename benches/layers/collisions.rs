//! The broad phase, contacts and `Physics`.

use std::hint::black_box;

use criterion::Criterion;
use sectorgrid::prelude::*;

use crate::common::scenes::boxes::{Boxes, Kind};
use crate::common::scenes::crush::{Crush, TICK};
use crate::timing::{ASKERS, BODIES, Group, frames_of, group, query, sum};

pub fn all(criterion: &mut Criterion) {
    let kinds = [
        ("uniform", Kind::Uniform),
        ("clustered", Kind::Clustered),
        ("mostly_fixed", Kind::MostlyFixed),
    ];
    for (name, kind) in kinds {
        broad_phase(
            &mut group(criterion, &format!("broadphase/{name}")),
            &Boxes::new(kind, BODIES),
        );
    }
    contacts(&mut group(criterion, "contacts"));
}

fn broad_phase(group: &mut Group, scene: &Boxes<2>) {
    let filled = || {
        let mut broad = BroadPhase2::default();
        let insert = |(number, &aabb)| {
            let proxy =
                if number < scene.moving { Proxy::moving(aabb) } else { Proxy::fixed(aabb) };
            broad.insert(proxy, ()).unwrap()
        };
        let ids: Vec<ProxyId> = scene.boxes.iter().enumerate().map(insert).collect();
        broad.update_pairs();
        (broad, ids, scene.clone())
    };
    group.bench_function("move_and_update_pairs", |bencher| {
        frames_of(
            bencher,
            filled,
            |(.., now)| now.step(),
            |(broad, ids, now)| {
                for (&id, &aabb) in ids.iter().zip(&now.boxes).take(now.moving) {
                    broad.set_aabb(id, aabb).unwrap();
                }
                broad.update_pairs();
            },
        );
    });
    let (broad, ..) = filled();
    query(group, "touching", || {
        sum(&scene.boxes[..ASKERS], |&aabb| broad.touching(aabb, Groups::ALL).count())
    });
}

fn contacts(group: &mut Group) {
    let pile = Crush::pile(2_000);
    query(group, "between", || {
        sum(&pile.discs, |&disc| {
            let beside = Aabb2::around(disc.centre().map(|value| value + 1.0), [0.5; 2]);
            black_box(Contact2::between(disc, beside)).iter().len()
        })
    });
    let mut settled = None;
    group.bench_function("step_of_a_pile", |bencher| {
        let settled = settled.get_or_insert_with(|| {
            let (mut world, _) = pile.world(Algorithm::Auto);
            (0..300).for_each(|_| world.step(TICK).unwrap());
            world
        });
        frames_of(bencher, || settled.clone(), |_| {}, |world| world.step(TICK).unwrap());
    });
}
