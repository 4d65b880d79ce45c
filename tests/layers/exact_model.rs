//! The exact layers against plain loops.

use crate::common::scenes::{Scene, Spread};
use crate::exact::{Exact, Plain, every_layer, sorted};
use crate::strategies::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use sectorgrid::{Cone, Ring, Shape, prelude::*};

#[derive(Clone, Debug)]
pub struct Question {
    shape: Shape,
    point: [f32; 2],
    range: f32,
    ray: Ray2,
    groups: Groups,
}

pub fn question() -> impl Strategy<Value = Question> {
    (query_shape(), point(), range(), ray(), wanted_groups()).prop_map(
        |(shape, point, range, ray, groups)| Question { shape, point, range, ray, groups },
    )
}

pub fn agree(layer: &dyn Exact, bodies: &[Body], questions: &[Question]) {
    let plain = Plain(bodies);
    for question @ &Question { shape, point, range, ray, groups } in questions {
        assert_eq!(layer.touching(shape, groups), plain.touching(shape, groups), "{question:?}");
        let answers = |layer: &dyn Exact| {
            [
                layer.nearest(point, range, groups),
                layer.nearest_odd(point, range, groups),
                layer.first_hit(ray, groups),
                layer.first_odd_hit(ray, groups),
            ]
        };
        assert_eq!(answers(layer), answers(&plain), "{question:?}");
    }
    let cosines = [0.9, 0.0, -0.6, 1.0, -1.0, 0.5].into_iter().cycle();
    for (question @ &Question { point, range, ray, groups, .. }, cosine) in
        questions.iter().zip(cosines)
    {
        let ring = Ring::new(point, 20.0 * cosine * cosine, range);
        let cone = Cone::new(point, ray.direction(), cosine, range);
        let answers = |layer: &dyn Exact| {
            (
                layer.hits(ray, groups),
                layer.in_ring(point, ring, groups),
                layer.in_cone(point, cone, groups),
            )
        };
        assert_eq!(answers(layer), answers(&plain), "{cosine} {question:?}");
    }
    let counts = [1, 8, 0, 3, 32, 33, usize::MAX].into_iter().cycle();
    for (question @ &Question { point, range, groups, .. }, k) in
        questions.iter().zip(counts.clone())
    {
        let answers = |layer: &dyn Exact| {
            [layer.k_nearest(point, k, range, groups), layer.k_nearest_odd(point, k, range, groups)]
        };
        assert_eq!(answers(layer), answers(&plain), "{k} {question:?}");
    }
    // Askers beside the bodies stand close enough together to share their work.
    let beside = bodies.iter().take(120).map(|body| body.position().map(|value| value + 1.25));
    let points: Vec<_> = questions.iter().map(|question| question.point).chain(beside).collect();
    let rays: Vec<_> = questions.iter().map(|question| question.ray).collect();
    for (sides, k) in questions.chunks_exact(2).take(2).zip(counts.skip(bodies.len() % 7)) {
        let (first, second, range) = (sides[0].groups, sides[1].groups, sides[0].range);
        let answers = |layer: &dyn Exact| {
            (
                layer.pairs(first, second),
                (layer.counts(first, second, range), layer.neighbours(first, second, range)),
                (
                    layer.nearest_batch(&points, range, first),
                    layer.k_nearest_batch(&points, k, range, first),
                ),
                layer.first_hit_batch(&rays, first),
            )
        };
        assert_eq!(answers(layer), answers(&plain), "{first:?} {second:?} {range} {k}");
    }
}

/// Giants touch every query, and would hide what the search does for small bodies.
fn bodies() -> impl Strategy<Value = Vec<Body>> {
    let largest = prop::sample::select(vec![0.0, 0.3, 5.0, 60.0, 1e18]);
    (prop_oneof![vec(body(), 0..40), vec(body(), 100..400)], largest).prop_map(
        |(bodies, largest)| {
            let capped = |body: Body| {
                Body::new(body.position(), body.radius().min(largest)).in_groups(body.groups())
            };
            bodies.into_iter().map(capped).collect()
        },
    )
}

#[derive(Clone, Debug)]
enum Edit {
    Insert(Body),
    Jump(Index, [f32; 2]),
    Drift([f32; 2]),
    Resize(Index, f32),
    Regroup(Index, Groups),
    Remove(Index),
    KeepEvery(usize),
}

fn edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        20 => body().prop_map(Edit::Insert),
        30 => (any::<Index>(), point()).prop_map(|(who, to)| Edit::Jump(who, to)),
        3 => [-3.0f32..3.0, -3.0f32..3.0].prop_map(Edit::Drift),
        5 => (any::<Index>(), radius()).prop_map(|(who, radius)| Edit::Resize(who, radius)),
        10 => (any::<Index>(), groups()).prop_map(|(who, groups)| Edit::Regroup(who, groups)),
        20 => any::<Index>().prop_map(Edit::Remove),
        1 => (2usize..12).prop_map(Edit::KeepEvery),
    ]
}

fn apply<const OPEN: bool>(
    layer: &mut PreciseGrid<usize, OPEN>,
    model: &mut Vec<(BodyId, Body)>,
    edit: &Edit,
) {
    let remade =
        |body: Body, position, radius| Body::new(position, radius).in_groups(body.groups());
    match *edit {
        Edit::Insert(body) => model.push((layer.insert(body, 0).unwrap(), body)),
        _ if model.is_empty() => {}
        Edit::Jump(who, to) => {
            let (id, body) = who.get_mut(model);
            *body = remade(*body, to, body.radius());
            layer.move_to(*id, to).unwrap();
        }
        Edit::Drift([dx, dy]) => {
            for (id, body) in model {
                *body = remade(
                    *body,
                    [body.position()[0] + dx, body.position()[1] + dy],
                    body.radius(),
                );
                layer.move_to(*id, body.position()).unwrap();
            }
        }
        Edit::Resize(who, radius) => {
            let (id, body) = who.get_mut(model);
            *body = remade(*body, body.position(), radius);
            layer.set_radius(*id, radius).unwrap();
        }
        Edit::Regroup(who, groups) => {
            let (id, body) = who.get_mut(model);
            *body = body.in_groups(groups);
            layer.set_groups(*id, groups).unwrap();
        }
        Edit::Remove(who) => {
            assert!(layer.remove(model.remove(who.index(model.len())).0).is_some())
        }
        Edit::KeepEvery(nth) => {
            *model = model.iter().copied().step_by(nth).collect();
            layer.retain(|id, _| model.iter().any(|&(kept, _)| kept == id));
        }
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn all_layers_answer_as_a_loop_does(layout in layout(), bodies in bodies(), questions in vec(question(), 30)) {
        for layer in every_layer(layout, &bodies) {
            agree(&*layer, &bodies, &questions);
        }
    }

    #[test]
    fn a_rebuild_leaves_nothing_of_the_last(layout in layout(), frames in vec(bodies(), 3), questions in vec(question(), 6)) {
        let mut layer = PackedGrid::new(layout);
        for bodies in frames {
            layer.rebuild(bodies.iter().copied()).unwrap();
            assert!(layer.iter().eq(bodies.iter().copied().enumerate()));
            assert_eq!(layer.len(), bodies.len());
            agree(&layer, &bodies, &questions);
        }
        layer.clear();
        assert!(layer.is_empty() && layer.body(0).is_none());
        agree(&layer, &[], &questions);
    }

    #[test]
    fn precise_sectors_follow_random_edits(
        layout in layout(),
        start in bodies(),
        rounds in vec((vec(edit(), 0..60), vec(question(), 6)), 4),
    ) {
        let mut layer = PreciseGrid::new(layout);
        let mut model: Vec<_> = start.iter().map(|&body| (layer.insert(body, 0).unwrap(), body)).collect();
        for (edits, questions) in rounds {
            edits.iter().for_each(|edit| apply(&mut layer, &mut model, edit));
            model.sort_by_key(|&(id, _)| id);
            assert!(layer.iter().map(|(id, body, _)| (id, body)).eq(model.iter().copied()));
            layer.iter_mut().enumerate().for_each(|(place, (_, _, payload))| *payload = place);

            let owners = model.iter().map(|&(id, body)| (layout.index_of(body.position()), id));
            assert!(owners.clone().all(|(owner, id)| layer.sector_of(id) == owner));
            let listed = layer.grid().iter().flat_map(|(at, sector)| sector.ids().map(move |id| (layout.index(at), id)));
            assert_eq!(sorted(listed.collect()), sorted(owners.filter(|(owner, _)| owner.is_some()).collect()));

            let bodies: Vec<_> = model.iter().map(|&(_, body)| body).collect();
            agree(&layer, &bodies, &questions);
        }
    }

    #[test]
    fn open_sectors_follow_random_edits(
        layout in layout(),
        start in bodies(),
        rounds in vec((vec(edit(), 0..60), vec(question(), 6)), 4),
    ) {
        let mut layer = OpenGrid::with_sector_size(layout.sector_size()).unwrap();
        let mut model: Vec<_> = start.iter().map(|&body| (layer.insert(body, 0).unwrap(), body)).collect();
        for (edits, questions) in rounds {
            edits.iter().for_each(|edit| apply(&mut layer, &mut model, edit));
            model.sort_by_key(|&(id, _)| id);
            layer.iter_mut().enumerate().for_each(|(place, (_, _, payload))| *payload = place);

            let owner = |body: Body| layer.grid().coord_of(body.position()).filter(|at| at.x.unsigned_abs().max(at.y.unsigned_abs()) < 1 << 26);
            assert!(model.iter().all(|&(id, body)| layer.sector_of(id) == owner(body)));
            assert!(layer.grid().iter().all(|(_, sector)| !sector.is_empty()));
            let listed = layer.grid().iter().flat_map(|(at, sector)| sector.ids().map(move |id| (at, id)));
            assert_eq!(sorted(listed.collect()), sorted(model.iter().filter_map(|&(id, body)| Some((owner(body)?, id))).collect()));

            agree(&layer, &model.iter().map(|&(_, body)| body).collect::<Vec<_>>(), &questions);
        }
    }

    /// Rounding is coarse here: positions are whole multiples of 8.
    #[test]
    fn a_world_far_from_the_origin_is_exact_too(bodies in bodies(), questions in vec(question(), 20)) {
        let shift = |[x, y]: [f32; 2]| [x * 4.0 + 1e8, y * 4.0 - 1e8].map(|value| value.clamp(-1e18, 1e18));
        let layout = Layout::new(shift([0.0, 0.0]), [12.0, 20.0], [33, 20]).unwrap();
        let moved = |body: &Body| Body::new(shift(body.position()), body.radius()).in_groups(body.groups());
        let bodies: Vec<_> = bodies.iter().map(moved).collect();
        let moved = |old: &Question| Question {
            shape: Disc::new(shift(old.point), old.range).into(),
            point: shift(old.point),
            ray: Ray2::between(shift(old.ray.origin()), shift(old.point)).with_radius(old.ray.radius()),
            ..*old
        };
        for layer in every_layer(layout, &bodies) {
            agree(&*layer, &bodies, &questions.iter().map(moved).collect::<Vec<_>>());
        }
    }
}

#[test]
fn queries_of_extreme_numbers_answer_as_a_loop_does() {
    let bodies: Vec<_> =
        (0..200).map(|i| Body::new([(i * 37 % 120) as f32, (i * 11 % 100) as f32], 1.0)).collect();
    let numbers = [
        f32::NEG_INFINITY,
        f32::MIN,
        -1e25,
        -5.0,
        -0.0,
        50.0,
        1e19,
        f32::MAX,
        f32::INFINITY,
        f32::NAN,
    ];
    let mut questions = Vec::new();
    for (x, y, range) in numbers
        .iter()
        .flat_map(|&x| numbers.iter().flat_map(move |&y| numbers.map(|range| (x, y, range))))
    {
        let (point, groups) = ([x, y], Groups::ALL);
        let shapes: [Shape; 2] =
            [Disc::new(point, range).into(), Aabb2::new(point, [range, 20.0]).into()];
        let rays =
            [Ray2::new(point, [-x, range]), Ray2::between(point, [50.0, 50.0]).with_radius(range)];
        questions.extend([0, 1].map(|i| Question {
            shape: shapes[i],
            point,
            range,
            ray: rays[i],
            groups,
        }));
    }
    for layer in every_layer(tens(), &bodies) {
        agree(&*layer, &bodies, &questions);
    }
}

#[test]
fn rare_groups_in_a_horde_answer_as_a_loop_does() {
    let (kings, healers) = (Groups::bit(4), Groups::bit(5));
    let scene = Scene::new(Spread::Clustered, 6000, 1.5).with_giants(40.0).with_outsiders();
    let scene = scene.with_every(75, |body, _| body.in_groups(healers));
    let mut scene = scene.with_every(1501, |body, _| body.in_groups(kings | healers));
    let (rays, bodies) = (scene.rays(300), &scene.bodies);
    let points: Vec<_> = rays.iter().map(Ray2::origin).collect();
    for groups in [kings, healers, kings | healers, healers | Groups::bit(9), Groups::ALL] {
        let answers = |layer: &dyn Exact| {
            let nearest =
                [90.0, f32::INFINITY].map(|range| layer.nearest_batch(&points, range, groups));
            (
                nearest,
                layer.k_nearest_batch(&points, 5, 200.0, groups),
                layer.first_hit_batch(&rays, groups),
            )
        };
        let expected = answers(&Plain(bodies));
        every_layer(scene.layout, bodies)
            .iter()
            .for_each(|layer| assert_eq!(answers(&**layer), expected));
    }
}

#[test]
fn a_group_that_swells_to_hundreds_and_dwindles_again_is_found_throughout() {
    let (swarm, scene) = (Groups::bit(3), Scene::new(Spread::Uniform, 400, 1.0));
    let (mut layer, mut members) = (PreciseGrid::new(scene.layout), Vec::new());
    let check = |layer: &PreciseGrid<()>, members: &[BodyId]| {
        let mut hits = Vec::new();
        layer.k_nearest([0.0; 2], 999, f32::INFINITY, swarm, &mut hits);
        assert_eq!(sorted(hits.iter().map(|hit| hit.id).collect()), sorted(members.to_vec()));
        assert_eq!(layer.nearest([0.0; 2], f32::INFINITY, swarm), hits.first().copied());
    };
    for _ in 0..2 {
        for body in &scene.bodies {
            members.push(layer.insert(body.in_groups(swarm), ()).unwrap());
            check(&layer, &members);
        }
        assert_eq!(layer.grid().iter().map(|(_, sector)| sector.len()).sum::<usize>(), 400);
        while !members.is_empty() {
            layer.remove(members.swap_remove(members.len() / 3));
            check(&layer, &members);
        }
    }
}

#[test]
fn a_group_that_was_rare_is_forgotten_by_the_next_rebuild() {
    let (healers, plain) = (Groups::bit(5), Scene::new(Spread::Uniform, 6000, 1.5));
    let scene = plain.clone().with_every(75, |body, _| body.in_groups(healers));
    let mut horde = PackedGrid::new(scene.layout);
    for (bodies, has_healers) in [(&scene.bodies, true), (&plain.bodies, false)] {
        horde.rebuild(bodies.iter().copied()).unwrap();
        assert_eq!(horde.nearest([0.0; 2], f32::INFINITY, healers).is_some(), has_healers);
    }
    horde.rebuild(scene.bodies).unwrap();
    horde.clear();
    assert_eq!(horde.nearest([0.0; 2], f32::INFINITY, healers), None);
}

#[test]
fn a_batch_over_a_horde_answers_as_single_queries_do() {
    for spread in [Spread::Uniform, Spread::Clustered] {
        let scene = Scene::new(spread, 8000, 0.0);
        let scene = scene
            .with_every(3, |body, random| Body::new(body.position(), random.between(0.0, 3.0)));
        let (bodies, points) = (&scene.bodies[..4000], &scene.positions[3900..]);
        for (layer, range) in
            every_layer(scene.layout, bodies).iter().flat_map(|layer| [(layer, 4.0), (layer, 99.0)])
        {
            let singles = points.iter().map(|&point| layer.nearest(point, range, Groups::ALL));
            assert!(singles.eq(layer.nearest_batch(points, range, Groups::ALL)));
            let singles = points.iter().map(|&point| layer.k_nearest(point, 8, range, Groups::ALL));
            assert!(singles.eq(layer.k_nearest_batch(points, 8, range, Groups::ALL)));
        }
    }
}

#[cfg(feature = "rayon")]
#[test]
fn threads_give_the_same_bits_as_one() {
    let mut scene = Scene::new(Spread::Clustered, 5000, 1.0).with_giants(30.0).with_outsiders();
    let rays = scene.rays(3001);
    let mut horde = PackedGrid::new(scene.layout);
    horde.rebuild(scene.bodies.iter().copied()).unwrap();
    let mut open = OpenGrid::with_sector_size([3.0; 2]).unwrap();
    scene.bodies.iter().for_each(|&body| _ = open.insert(body, ()).unwrap());
    fn batch<R>(is_parallel: bool) -> Batch<R> {
        if is_parallel { Batch::parallel() } else { Batch::new() }
    }
    let answers = |is_parallel: bool| {
        let mut all = (
            batch(is_parallel),
            batch(is_parallel),
            batch(is_parallel),
            batch(is_parallel),
            batch(is_parallel),
        );
        let (points, groups) = (rays.iter().map(Ray2::origin), Groups::ALL);
        horde.count_neighbours(groups, groups, 9.0, &mut all.0);
        horde.map_neighbours(groups, groups, 9.0, &mut all.1, |_, ids| ids.to_vec());
        horde.nearest_batch(points.clone(), 50.0, groups, &mut all.2);
        horde.k_nearest_batch(points, 5, 50.0, groups, &mut all.3);
        horde.first_hit_batch(rays.iter().copied(), groups, &mut all.4);
        let mut in_open = (batch(is_parallel), batch(is_parallel));
        open.count_neighbours(groups, groups, 9.0, &mut in_open.0);
        open.nearest_batch(rays.iter().map(Ray2::origin), 50.0, groups, &mut in_open.1);
        format!("{all:?} {in_open:?}")
    };
    for threads in [2, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert!(pool.install(|| answers(true)) == answers(false));
    }
}

#[test]
fn a_leaver_gives_its_place_to_the_last_member() {
    let mut layer = PreciseGrid::new(tens());
    let ids: Vec<_> =
        (0..4).map(|_| layer.insert(Body::new([5.0, 5.0], 0.5), ()).unwrap()).collect();
    layer.move_to(ids[0], [9.0, 1.0]).unwrap();
    assert!(layer.grid()[[0, 0]].ids().eq(ids.iter().copied()));
    layer.move_to(ids[1], [15.0, 5.0]).unwrap();
    assert!(layer.grid()[[0, 0]].ids().eq([ids[0], ids[3], ids[2]]));
    layer.remove(ids[3]);
    assert!(layer.grid()[[0, 0]].ids().eq([ids[0], ids[2]]));
}

#[test]
fn a_filter_is_asked_at_most_once_about_a_body() {
    let bodies = (0..400).map(|i| Body::new([(i % 20 * 5) as f32, (i / 20 * 5) as f32], 3.0));
    let mut layer = PackedGrid::new(Layout::new([0.0, 0.0], [6.0, 6.0], [16, 16]).unwrap());
    layer.rebuild(bodies).unwrap();
    let mut asked = Vec::new();
    let refuse = |id| {
        asked.push(id);
        false
    };
    assert_eq!(layer.nearest_where([31.0, 47.0], f32::INFINITY, Groups::ALL, refuse), None);
    assert_eq!(sorted(asked), (0..400).collect::<Vec<_>>());
}

#[test]
fn layers_can_be_shared_between_threads() {
    fn shareable<T: Send + Sync + Clone + std::fmt::Debug>() {}
    shareable::<(PackedGrid, PreciseGrid<u8>, RayGrid<u8>, RayGrid3<u8>, HazardGrid<u8>)>();
    shareable::<(OpenGrid<u8>, ZoneGrid<u8>, Fog, FlowField, BroadPhase3<u8>)>();
    shareable::<(Grid<CrowdSector>, SparseGrid<ArmySector<3>>, sectorgrid::Error)>();
    let mut layer = PackedGrid::new(tens());
    layer.rebuild([Body::new([1.0, 1.0], 1.0)]).unwrap();
    let found = layer.touching(Disc::new([0.0, 0.0], 5.0), Groups::ALL);
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| found.count()).join().unwrap()), 1);
}
