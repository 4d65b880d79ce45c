//! The races of the sector layers.

mod frame;
mod hand_written;
mod others;
mod ours;
mod plain_grid;
mod precise;

use crate::common::scenes::{SECTOR, Scene, Spread};
use crate::race::{Entrant, Timed, Track};
use frame::Frame;
use sectorgrid::prelude::*;

/// The range of the neighbour queries.
const RANGE: f32 = 16.0;

/// How many the k-nearest queries ask for.
const K: usize = 8;

const RARE: Groups = Groups::bit(1);

fn neighbours() -> Vec<Entrant<Frame>> {
    let mut entrants = ours::neighbours();
    entrants.extend([
        others::flat_neighbours(),
        hand_written::neighbours(),
        others::kiddo_neighbours(),
    ]);
    entrants.push(others::rstar_neighbours());
    entrants
}

fn nearest() -> Vec<Entrant<Frame>> {
    let mut entrants = ours::nearest();
    entrants.extend([
        others::kiddo_nearest(),
        others::kiddo_nearest_batch(),
        others::rstar_nearest(),
    ]);
    entrants
}

fn rays() -> Vec<Entrant<Frame>> {
    let mut entrants = ours::rays();
    entrants.extend([others::parry_rays(), others::obvhs_rays(), others::obvhs_wide_rays()]);
    entrants
}

fn and(
    mut entrants: Vec<Entrant<Frame>>,
    more: impl IntoIterator<Item = Entrant<Frame>>,
) -> Vec<Entrant<Frame>> {
    entrants.extend(more);
    entrants
}

pub fn race(track: &mut Track, count: usize) {
    for (spread, name) in [(Spread::Uniform, "uniform"), (Spread::Clustered, "clustered")] {
        precise::race(track, (spread, name), count);
        let scene = |radius: f32| Scene::new(spread, count, radius);
        let mut race = |job: &str, timed, frame: &dyn Fn() -> Frame, entrants| {
            track.race(&format!("{name} {job}"), timed, frame, entrants);
        };
        let (points, halves) = (|| Frame::new(scene(0.0)), || Frame::new(scene(0.0)).in_halves());
        let shots = |rays: usize| Frame::new(scene(2.0)).with_rays(rays);
        race("recount", Timed::Upkeep, &points, vec![ours::recount(), hand_written::recount()]);
        race(
            "move",
            Timed::Upkeep,
            &points,
            vec![ours::moves(), others::flat_moves(), hand_written::moves()],
        );
        race("neighbours", Timed::Both, &points, neighbours());
        race(
            "neighbours, only counted",
            Timed::Both,
            &points,
            vec![ours::total(), others::flat_total()],
        );
        let listed = vec![ours::listed_pairs(), hand_written::listed_pairs()];
        race("pairs into a Vec", Timed::Both, &|| Frame::new(scene(8.0)), listed);
        let counts = and(ours::counts(), [others::flat_counts(), hand_written::counts()]);
        race("counts", Timed::Both, &points, counts);
        let pairs = and(ours::pairs(), [hand_written::pairs(), others::parry_pairs()]);
        race("pairs", Timed::Both, &|| Frame::new(scene(8.0)), pairs);
        race("nearest", Timed::Both, &halves, and(nearest(), [hand_written::nearest()]));
        let k_nearest =
            and(ours::k_nearest(), [others::kiddo_k_nearest(), others::rstar_k_nearest()]);
        race("8-nearest", Timed::Both, &halves, k_nearest);
        race(
            "rays (queries only)",
            Timed::Queries,
            &|| shots(10_000.min(count)),
            and(rays(), [hand_written::rays()]),
        );
        race(
            "stamps",
            Timed::Both,
            &|| shots(100),
            vec![ours::stamps(), hand_written::every_ray()],
        );
        if spread == Spread::Uniform && count >= 3000 {
            for (job, entrants) in ours::threads() {
                let frame = || match job {
                    "counts" => points(),
                    "rays" => shots(10_000.min(count)),
                    _ => halves(),
                };
                race(&format!("threads {job} (queries only)"), Timed::Queries, &frame, entrants);
            }
        }
    }
    if (3000..=100_000).contains(&count) {
        race_cliffs(track, count);
    }
}

/// Scenes that are known to make grids slow. Only the queries are timed, and a peer that has no
/// groups holds just the bodies that are looked for.
fn race_cliffs(track: &mut Track, count: usize) {
    let scene = |radius: f32| Scene::new(Spread::Uniform, count, radius);
    let mut race = |job: &str, frame: &dyn Fn() -> Frame, entrants| {
        track.race(
            &format!("cliff: {job}"),
            Timed::Queries,
            || frame().with_askers(10_000),
            entrants,
        );
    };
    let giants = || Frame::new(scene(1.0).with_giants(30.0));
    let by_box = [others::parry_neighbours(), others::rstar_disc_neighbours()];
    race("1% giants, neighbours", &giants, and(ours::neighbours(), by_box));
    race(
        "1% giants, nearest",
        &|| giants().in_halves(),
        and(ours::nearest(), [others::parry_nearest()]),
    );
    race("1% giants, rays", &|| giants().with_rays(10_000), rays());
    let outside = |radius: f32| Frame::new(scene(radius).with_outsiders());
    race("1% outside, neighbours", &|| outside(0.0), neighbours());
    race("1% outside, nearest", &|| outside(0.0).with_targets(count / 2), nearest());
    race("1% outside, rays", &|| outside(2.0).with_rays(10_000), rays());
    for members in [10, 100, 1000] {
        let rare = || {
            let mut scene = scene(0.0)
                .with_every(1, |body, _| Body::new(body.position().map(|x| x * 6.0), 0.0));
            scene.layout =
                Layout::new([0.0; 2], [SECTOR; 2], [scene.layout.columns() * 6; 2]).unwrap();
            Frame::new(scene.with_every(count / members, |body, _| body.in_groups(RARE)))
                .looking_for(RARE)
        };
        race(&format!("{members} of a group in a huge map, nearest"), &rare, nearest());
    }
    let far = |nth: usize, size: f32| {
        let scene = scene(0.0);
        let corner = scene.side() * (1.0 - size) - 1.0;
        let far = |body: Body, _: &mut _| {
            Body::new(body.position().map(|x| corner + x * size), 0.0).in_groups(RARE)
        };
        Frame::new(scene.with_every(nth, far)).looking_for(RARE)
    };
    race("one far target, nearest", &|| far(count, 0.01), nearest());
    race("a far army, nearest", &|| far(20, 0.2), nearest());
}
