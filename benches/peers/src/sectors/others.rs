//! Other crates, each in its fastest ordinary use.

use super::hand_written::{Shot, distance_squared, weigh};
use super::{Frame, K, RANGE};
use crate::race::{Answer, Entrant, entrant};
use glam::Vec3A;
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use parry2d::bounding_volume::Aabb;
use parry2d::math::Vector;
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use sectorgrid::Body;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::time::Duration;

/// Adds up what `each` finds for every asker.
#[inline(always)]
fn ask_all(frame: &Frame, mut each: impl FnMut([f32; 2], &mut Answer)) -> Answer {
    let mut answer = Answer::default();
    frame.askers().iter().for_each(|&asker| each(asker, &mut answer));
    answer
}

#[inline(always)]
fn shoot_all(frame: &Frame, mut each: impl FnMut(Shot) -> Option<f32>) -> Answer {
    let mut answer = Answer::default();
    frame
        .rays
        .iter()
        .filter_map(|ray| each(Shot::new(ray)))
        .for_each(|distance| answer.add_distance(distance));
    answer
}

#[inline(always)]
fn is_near(body: &Body, asker: [f32; 2]) -> bool {
    distance_squared(body.position(), asker) <= (RANGE + body.radius()) * (RANGE + body.radius())
}

/// A structure that is built afresh each frame.
fn rebuilt<T: 'static>(
    name: &'static str,
    build: fn(&Frame) -> T,
    ask: impl Fn(&T, &Frame) -> Answer + 'static,
) -> Entrant<Frame> {
    entrant(
        name,
        build,
        move |state, frame| *state = build(frame),
        move |state, frame| ask(state, frame),
    )
}

/// A point that carries its id, so that a query need not look up its handle.
#[derive(Clone, Copy)]
struct Tagged([f32; 2], u32);

impl From<[f32; 2]> for Tagged {
    fn from(point: [f32; 2]) -> Self {
        Self(point, 0)
    }
}

impl flat_spatial::Vec2 for Tagged {
    fn x(&self) -> f32 {
        self.0[0]
    }

    fn y(&self) -> f32 {
        self.0[1]
    }
}

fn flat<P: flat_spatial::Vec2 + 'static>(
    point: impl Fn([f32; 2], u32) -> P + Copy + 'static,
    ask: impl Fn(&flat_spatial::Grid<(), P>, &Frame) -> Answer + 'static,
) -> Entrant<Frame> {
    entrant(
        "flat_spatial",
        move |frame: &Frame| {
            let mut grid = flat_spatial::Grid::new(3 * RANGE as i32);
            let handles: Vec<_> = frame
                .points()
                .iter()
                .zip(0..)
                .map(|(&at, id)| grid.insert(point(at, id), ()))
                .collect();
            (grid, handles)
        },
        move |(grid, handles), frame| {
            for ((&handle, &at), id) in handles.iter().zip(frame.points()).zip(0..) {
                grid.set_position(handle, point(at, id));
            }
            grid.maintain();
        },
        move |(grid, _), frame| ask(grid, frame),
    )
}

#[inline(always)]
fn flat_around<P: flat_spatial::Vec2>(
    grid: &flat_spatial::Grid<(), P>,
    asker: [f32; 2],
    mut visit: impl FnMut(P),
) {
    grid.query_visitor(
        asker.map(|x| x - RANGE).into(),
        asker.map(|x| x + RANGE).into(),
        |(_, point)| {
            if distance_squared([point.x(), point.y()], asker) <= RANGE * RANGE {
                visit(point);
            }
        },
    );
}

pub fn flat_moves() -> Entrant<Frame> {
    flat(
        |at, _| at,
        |grid, frame| {
            let mut answer = Answer::default();
            frame
                .askers()
                .iter()
                .take(100)
                .for_each(|&asker| flat_around(grid, asker, |_| answer.count += 1));
            answer
        },
    )
}

pub fn flat_neighbours() -> Entrant<Frame> {
    flat(Tagged, |grid, frame| {
        ask_all(frame, |asker, answer| {
            flat_around(grid, asker, |point| answer.add_id(point.1 as usize))
        })
    })
}

/// It only counts, and without a branch.
pub fn flat_total() -> Entrant<Frame> {
    flat(
        |at, _| at,
        |grid, frame| {
            ask_all(frame, |asker, answer| {
                let [low, high] = [-RANGE, RANGE].map(|reach| asker.map(|x| x + reach));
                grid.query_visitor(low, high, |(_, point)| {
                    answer.count += u64::from(distance_squared(point, asker) <= RANGE * RANGE);
                });
            })
        },
    )
}

pub fn flat_counts() -> Entrant<Frame> {
    flat(
        |at, _| at,
        |grid, frame| {
            weigh(frame.askers().iter().map(|&asker| {
                let mut count = 0;
                flat_around(grid, asker, |_| count += 1);
                count - 1
            }))
        },
    )
}

type Metric = SquaredEuclidean<f32>;

fn kiddo(frame: &Frame) -> ImmutableKdTree<f32, 2> {
    ImmutableKdTree::new_from_slice(frame.points()).unwrap()
}

pub fn kiddo_neighbours() -> Entrant<Frame> {
    rebuilt("kiddo", kiddo, |tree, frame| {
        ask_all(frame, |asker, answer| {
            tree.query(&asker)
                .within::<Metric>(RANGE * RANGE)
                .unsorted()
                .visit(|found| answer.add_id(found.item as usize));
        })
    })
}

pub fn kiddo_nearest() -> Entrant<Frame> {
    rebuilt("kiddo", kiddo, |tree, frame| {
        ask_all(frame, |asker, answer| {
            answer
                .add_distance(tree.query(&asker).nearest_one::<Metric>().execute().distance.sqrt())
        })
    })
}

pub fn kiddo_nearest_batch() -> Entrant<Frame> {
    rebuilt("kiddo batch", kiddo, |tree, frame| {
        let query =
            tree.query_batch(frame.askers()).with_executor(&kiddo::batch::Executor::serial());
        let mut answer = Answer::default();
        query
            .nearest_one::<Metric>()
            .execute()
            .iter()
            .for_each(|found| answer.add_distance(found.distance.sqrt()));
        answer
    })
}

pub fn kiddo_k_nearest() -> Entrant<Frame> {
    rebuilt("kiddo batch", kiddo, |tree, frame| {
        let query =
            tree.query_batch(frame.askers()).with_executor(&kiddo::batch::Executor::serial());
        let mut answer = Answer::default();
        let lists = query.nearest_n::<Metric>(NonZero::new(K).unwrap()).execute();
        lists.iter().flatten().for_each(|found| answer.add_distance(found.distance.sqrt()));
        answer
    })
}

fn rstar(frame: &Frame) -> RTree<GeomWithData<[f32; 2], u32>> {
    RTree::bulk_load(
        frame.points().iter().zip(0..).map(|(&at, id)| GeomWithData::new(at, id)).collect(),
    )
}

fn envelope(centre: [f32; 2], radius: f32) -> AABB<[f32; 2]> {
    AABB::from_corners(centre.map(|x| x - radius), centre.map(|x| x + radius))
}

pub fn rstar_neighbours() -> Entrant<Frame> {
    rebuilt("rstar", rstar, |tree, frame| {
        ask_all(frame, |asker, answer| {
            let _ = tree.locate_in_envelope_int(envelope(asker, RANGE), |found| {
                if distance_squared(*found.geom(), asker) <= RANGE * RANGE {
                    answer.add_id(found.data as usize);
                }
                ControlFlow::<()>::Continue(())
            });
        })
    })
}

pub fn rstar_disc_neighbours() -> Entrant<Frame> {
    let build = |frame: &Frame| {
        let boxed = |(body, id): (&Body, u32)| {
            GeomWithData::new(
                Rectangle::from_aabb(envelope(body.position(), body.radius())),
                (*body, id),
            )
        };
        RTree::bulk_load(frame.bodies().iter().zip(0..).map(boxed).collect())
    };
    rebuilt("rstar", build, |tree, frame| {
        ask_all(frame, |asker, answer| {
            let _ = tree.locate_in_envelope_intersecting_int(envelope(asker, RANGE), |found| {
                if is_near(&found.data.0, asker) {
                    answer.add_id(found.data.1 as usize);
                }
                ControlFlow::<()>::Continue(())
            });
        })
    })
}

pub fn rstar_nearest() -> Entrant<Frame> {
    rebuilt("rstar", rstar, |tree, frame| {
        ask_all(frame, |asker, answer| {
            answer.add_distance(tree.nearest_neighbor_with_distance_2(asker).unwrap().1.sqrt())
        })
    })
}

pub fn rstar_k_nearest() -> Entrant<Frame> {
    rebuilt("rstar", rstar, |tree, frame| {
        ask_all(frame, |asker, answer| {
            tree.nearest_neighbor_iter_with_distance_2(asker)
                .take(K)
                .for_each(|found| answer.add_distance(found.1.sqrt()));
        })
    })
}

fn parry_box(centre: [f32; 2], radius: f32) -> Aabb {
    Aabb::from_half_extents(Vector::from_array(centre), Vector::splat(radius))
}

/// No margin; a refit each frame, and a binned rebuild every 32.
fn parry(ask: impl Fn(&Bvh, &mut BvhWorkspace, &Frame) -> Answer + 'static) -> Entrant<Frame> {
    entrant(
        "parry",
        |frame: &Frame| {
            let boxes = frame.bodies().iter().map(|body| parry_box(body.position(), body.radius()));
            (
                Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate()),
                BvhWorkspace::default(),
                0,
            )
        },
        |(tree, workspace, frames), frame| {
            for (body, id) in frame.bodies().iter().zip(0..) {
                tree.insert_or_update_partially(parry_box(body.position(), body.radius()), id, 0.0);
            }
            *frames += 1;
            if *frames % 32 == 0 {
                tree.rebuild(workspace, BvhBuildStrategy::Binned);
            }
            tree.refit(workspace);
        },
        move |(tree, workspace, _), frame| ask(tree, workspace, frame),
    )
}

pub fn parry_neighbours() -> Entrant<Frame> {
    parry(|tree, _, frame| {
        let bodies = frame.bodies();
        ask_all(frame, |asker, answer| {
            let around = parry_box(asker, RANGE);
            let ids = tree.intersect_aabb(&around).map(|id| id as usize);
            ids.filter(|&id| is_near(&bodies[id], asker)).for_each(|id| answer.add_id(id));
        })
    })
}

pub fn parry_nearest() -> Entrant<Frame> {
    parry(|tree, _, frame| {
        let bodies = frame.bodies();
        ask_all(frame, |asker, answer| {
            let point = Vector::from_array(asker);
            let to_node = |aabb: Aabb| (point - point.clamp(aabb.mins, aabb.maxs)).length();
            let to_body = |body: &Body| {
                (distance_squared(body.position(), asker).sqrt() - body.radius()).max(0.0)
            };
            let best = tree.find_best(
                f32::MAX,
                |node, _| to_node(node.aabb()),
                |id, _| Some(to_body(&bodies[id as usize])),
            );
            answer.add_distance(best.unwrap().1);
        })
    })
}

pub fn parry_pairs() -> Entrant<Frame> {
    parry(|tree, workspace, frame| {
        let (bodies, mut answer) = (frame.bodies(), Answer::default());
        tree.traverse_bvtt_single_tree::<false>(workspace, &mut |a, b| {
            let (first, second) = (bodies[a as usize], bodies[b as usize]);
            let reach = first.radius() + second.radius();
            if distance_squared(first.position(), second.position()) <= reach * reach {
                answer.add_id((a ^ b) as usize);
            }
        });
        answer
    })
}

pub fn parry_rays() -> Entrant<Frame> {
    parry(|tree, _, frame| {
        let bodies = frame.bodies();
        shoot_all(frame, |shot| {
            let ray = parry2d::query::Ray::new(
                Vector::from_array(shot.origin),
                Vector::from_array(shot.direction),
            );
            tree.cast_ray(&ray, shot.length + 0.01, |id, _| shot.cast(&bodies[id as usize]))
                .map(|hit| hit.1)
        })
    })
}

fn obvhs_boxes(frame: &Frame) -> Vec<obvhs::aabb::Aabb> {
    let boxed = |body: &Body| {
        let centre = Vec3A::new(body.position()[0], body.position()[1], 0.0);
        obvhs::aabb::Aabb::new(centre - body.radius(), centre + body.radius())
    };
    frame.bodies().iter().map(boxed).collect()
}

/// obvhs has two kinds of tree, with the same calls but no shared trait.
macro_rules! obvhs_rays {
    ($name:literal, $build:path) => {{
        let build = |frame: &Frame| {
            let tree = $build(
                &obvhs_boxes(frame),
                obvhs::BvhBuildParams::medium_build(),
                &mut Duration::default(),
            );
            let bodies: Vec<_> =
                tree.primitive_indices.iter().map(|&id| frame.bodies()[id as usize]).collect();
            (tree, bodies)
        };
        rebuilt($name, build, |(tree, bodies), frame| {
            shoot_all(frame, |shot| {
                let [origin, direction] =
                    [shot.origin, shot.direction].map(|[x, y]| Vec3A::new(x, y, 0.0));
                let ray = obvhs::ray::Ray::new(origin, direction, 0.0, shot.length + 0.01);
                let mut hit = obvhs::ray::RayHit::none();
                let cast = |_: &_, place: usize| shot.cast(&bodies[place]).unwrap_or(f32::INFINITY);
                tree.ray_traverse(ray, &mut hit, cast).then_some(hit.t)
            })
        })
    }};
}

pub fn obvhs_rays() -> Entrant<Frame> {
    obvhs_rays!("obvhs", obvhs::bvh2::builder::build_bvh2)
}

pub fn obvhs_wide_rays() -> Entrant<Frame> {
    obvhs_rays!("obvhs wide", obvhs::cwbvh::builder::build_cwbvh)
}
