//! Every instruction set gives the bits of scalar code, order included, and each kernel means what
//! its scalar twin does. These tests are in the crate because choosing the set is private.

use crate::prelude::*;

use crate::geometry::{BodyLanes, RoundedBox, Shape, rounding_margin};
use crate::grid::HexLayout;
use crate::support::simd::{MAX_LANES, same_on_every_instruction_set, with_simd};
use fearless_simd::prelude::*;

/// Scattered over and around a square of 100, on a lattice so that there are ties, with some giants
/// and a rare group.
fn bodies(count: u32) -> Vec<Body> {
    let body = |i: u32| {
        let hash = i.wrapping_mul(0x9e37_79b9) ^ i.wrapping_mul(i).wrapping_mul(0x85eb_ca6b) >> 9;
        let step = if i.is_multiple_of(2) { 0.5 } else { 0.47 };
        let position = [hash >> 24, hash >> 12 & 255].map(|steps| steps as f32 * step - 9.0);
        let radius = if i.is_multiple_of(53) { 17.0 } else { (i % 5) as f32 * 0.25 };
        Body::new(position, radius).in_groups(Groups::bit(if i.is_multiple_of(70) {
            7
        } else {
            i % 2
        }))
    };
    (0..count).map(body).collect()
}

fn layout() -> Layout {
    Layout::new([0.3, 0.0], [3.3, 4.0], [30, 25]).unwrap()
}

/// Every answer of a layer of bodies, in the order given.
macro_rules! transcript {
    ($layer:expr, $queries:expr) => {{
        let (layer, points) = (&$layer, $queries.iter().map(Body::position));
        let mut text = String::new();
        for groups in [Groups::ALL, Groups::bit(1), Groups::bit(7)] {
            let mut pairs = Vec::new();
            layer.for_each_pair(groups, groups, |a, b| pairs.push((a, b)));
            layer.for_each_pair(groups, Groups::bit(0), |a, b| pairs.push((a, b)));
            let discs =
                $queries.iter().map(|query| Disc::new(query.position(), query.radius() * 5.0));
            let touching: Vec<_> = discs.flat_map(|disc| layer.touching(disc, groups)).collect();
            let mut all = (Batch::new(), Batch::new(), Batch::new(), Batch::new());
            layer.count_neighbours(Groups::ALL, groups, 3.0, &mut all.0);
            layer.nearest_batch(points.clone(), f32::INFINITY, groups, &mut all.1);
            layer.k_nearest_batch(points.clone(), 6, 30.0, groups, &mut all.2);
            let rays = points.clone().map(|[x, y]| Ray2::new([x - 40.0, y], [x, y - 50.0]));
            layer.first_hit_batch(rays, groups, &mut all.3);
            text += &format!("{pairs:?} {touching:?} {all:?}");
        }
        text
    }};
}

#[test]
fn the_packed_layer_is_the_same_on_every_instruction_set() {
    let bodies = bodies(4300);
    let text = same_on_every_instruction_set(|| {
        let mut layer = PackedGrid::new(layout());
        layer.rebuild(bodies[..4001].iter().copied()).unwrap();
        transcript!(layer, bodies[4001..])
    });
    assert!(text.contains("Hit"));
}

#[test]
fn so_it_is_when_a_stray_has_stretched_its_cells() {
    let mut bodies = bodies(2100);
    bodies[1] = Body::new([1e7, 1e7], 0.25);
    let text = same_on_every_instruction_set(|| {
        let mut layer = PackedGrid::new(layout());
        layer.rebuild(bodies[..2000].iter().copied()).unwrap();
        transcript!(layer, bodies[2000..])
    });
    assert!(text.contains("Hit"));
}

#[test]
fn the_precise_layer_is_the_same_on_every_instruction_set() {
    let (bodies, mut layer) = (bodies(1800), PreciseGrid::new(layout()));
    for &body in &bodies[..1500] {
        layer.insert(body, ()).unwrap();
    }
    assert!(same_on_every_instruction_set(|| transcript!(layer, bodies[1500..])).contains("Hit"));
}

#[test]
fn the_open_layer_is_the_same_on_every_instruction_set() {
    let (bodies, mut layer) = (bodies(900), OpenGrid::with_sector_size([0.4, 0.7]).unwrap());
    for &body in &bodies[..800] {
        layer.insert(body, ()).unwrap();
    }
    assert!(same_on_every_instruction_set(|| transcript!(layer, bodies[800..])).contains("Hit"));
}

#[test]
fn the_index_kernel_means_index_of() {
    let mut positions: Vec<_> = bodies(1024).iter().map(Body::position).collect();
    positions[..4].copy_from_slice(&[
        [f32::NAN, 1.0],
        [1.0, 1e30],
        [99.299995, 100.0],
        [0.3, -0.0],
    ]);
    let indices = same_on_every_instruction_set(|| {
        let mut indices = vec![0; positions.len()];
        layout().index_each(&positions, &mut indices);
        indices
    });
    let index_of = |&position| layout().index_of(position).map_or(750, |index| index.0);
    assert_eq!(indices, positions.iter().map(index_of).collect::<Vec<_>>());
}

/// For each body: whether it touches the shape, whether it touches the disc, and its distance.
#[inline(always)]
fn kernels<S: Simd>(simd: S, bodies: &[Body], shape: Shape, disc: Disc) -> Vec<(bool, bool, f32)> {
    let (RoundedBox { core, radius }, mut answers) = (shape.into(), Vec::new());
    let (all, error) = (S::mask32s::splat(simd, true), rounding_margin(600.0));
    let bits: Vec<_> =
        bodies.iter().map(|body| body.to_bits()).chain([[0; 4]; MAX_LANES]).collect();
    for at in (0..bodies.len()).step_by(BodyLanes::<S>::LEN) {
        let lanes = BodyLanes::transposed(simd, &bits[at..], S::u32s::splat(simd, 0));
        let touching = lanes.touching(all, [core.min, core.max], radius, error);
        let touching_disc = lanes.touching_disc(all, disc.centre, disc.radius, error);
        let distances = lanes.distances_to(disc.centre);
        for lane in 0..BodyLanes::<S>::LEN.min(bodies.len() - at) {
            answers.push((
                touching.test(lane),
                touching_disc.test(lane),
                distances.as_slice()[lane],
            ));
        }
    }
    answers
}

#[test]
fn the_shape_kernels_mean_the_public_tests() {
    let bodies = bodies(999);
    for other in &bodies[..40] {
        let disc = Disc::new(other.position(), other.radius() * 20.0);
        let shape = Shape::from(Aabb2::new(other.position(), [50.0, 50.5]));
        let plain = |body: &Body| {
            assert_eq!(body.distance_to(disc.centre), body.disc().distance_to(disc.centre));
            (shape.touches(*body), disc.touches(*body), body.disc().distance_to(disc.centre))
        };
        let answers = same_on_every_instruction_set(|| {
            with_simd!(|simd| kernels(simd, &bodies, shape, disc))
        });
        assert_eq!(answers, bodies.iter().map(plain).collect::<Vec<_>>());
    }
}

#[test]
fn the_broad_phase_is_the_same_on_every_instruction_set() {
    let text = same_on_every_instruction_set(|| {
        let (mut flat, mut solid) = (BroadPhase2::default(), BroadPhase3::default());
        for (body, number) in bodies(3000).into_iter().zip(0..) {
            let ([x, y], radius) = (body.position(), body.radius());
            flat.insert(Proxy::moving(body.disc().aabb()), ()).unwrap();
            solid
                .insert(Proxy::moving(Aabb3::around([x, y, (number % 31) as f32], [radius; 3])), ())
                .unwrap();
        }
        flat.update_pairs();
        solid.update_pairs();
        let in_disc: Vec<_> = flat.touching(Disc::new([50.0, 50.0], 30.0), Groups::ALL).collect();
        let on_ray: Vec<_> = solid
            .hits(Ray3::new([0.0; 3], [3.0, 3.0, 1.0]).with_radius(9.0), Groups::ALL)
            .collect();
        format!("{:?} {:?} {in_disc:?} {on_ray:?}", flat.pairs(), solid.pairs())
    });
    assert!(text.contains("Hit"));
}

#[test]
fn a_crowd_takes_the_same_steps_on_every_instruction_set() {
    use crate::movement::{Agent, Crowd, NavGrid};
    let agents = same_on_every_instruction_set(|| {
        let layout = Layout::new([-0.7, 0.3], [1.3; 2], [40, 30]).unwrap();
        let is_open = |at: Coord| at.x != 20 || at.y % 9 > 5;
        let mut crowd = Crowd::new(NavGrid::from_fn(layout, 2.0, |at| is_open(at).into()).unwrap());
        for number in 0..500 {
            // The first hundred are a heap.
            let place = [number * 37 % 50, number * 11 % 37]
                .map(|at| if number < 100 { 9.0 } else { at as f32 });
            let radius = if number % 61 == 0 { 1.7 } else { 0.3 + (number % 4) as f32 * 0.1 };
            let passed = if number % 9 == 0 { Groups::bit(1) } else { Groups::NONE };
            let agent = Agent::new(place, radius, 5.0).in_groups(Groups::bit(number % 2));
            let id = crowd.insert(agent.passing_through(passed), ()).unwrap();
            match number % 23 {
                0 => crowd.hold(id),
                1 => crowd.steer(id, [2.0, -1.0]),
                2 => crowd.shove(id, [9.0, 1.0], 0.5),
                3..6 => Ok(()),
                _ => crowd.send([id], if place[0] < 25.0 { [45.0, 9.0] } else { [6.0, 30.0] }),
            }
            .unwrap();
        }
        (0..160).for_each(|_| crowd.step(0.05).unwrap());
        format!("{crowd:?}")
    });
    assert!(agents.contains("Arrived") && agents.contains("Moving"));
}

#[test]
fn hexagons_own_the_same_positions_alone_and_in_bulk() {
    let edges =
        (0..4000).map(|n| [(n % 100) as f32 * 0.825 - 4.65, (n / 100) as f32 * 0.952_628 - 3.0]);
    let far = [[3e9, 1.0], [1.0, -3e9], [1e18, -1e18], [f32::NAN, 1.0], [1.0, f32::INFINITY]];
    let points: Vec<_> = edges.chain(bodies(999).iter().map(Body::position)).chain(far).collect();
    for make in [HexLayout::pointy, HexLayout::flat] {
        let hexes: HexLayout = make([0.3, -0.142_116], 3.3, [20, 11]).unwrap();
        let owners = same_on_every_instruction_set(|| {
            let mut lists = Grid::<Vec<usize>, _>::new(hexes);
            assert!(lists.accumulate(points.iter().copied().zip(0..), Vec::push).is_err());
            lists
        });
        let owned =
            |at| (0..points.len()).filter(|&n| hexes.coord_of(points[n]) == Some(at)).collect();
        assert!(owners == Grid::from_fn(hexes, owned));
    }
}
