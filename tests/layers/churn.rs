//! The precise layers while thousands gather, scatter, come and go, and groups turn rare and
//! common.

use crate::common::random::Random;
use sectorgrid::prelude::*;

const RARE: [Groups; 2] = [Groups::bit(5), Groups::bit(6)];

fn churn<const OPEN: bool>(
    mut layer: PreciseGrid<(), OPEN>,
    members_of_sectors: impl Fn(&PreciseGrid<(), OPEN>) -> usize,
) {
    let (mut random, mut model) = (Random::new(7), Vec::<(BodyId, Body)>::new());
    let mut snapshot = layer.clone();
    // The population, how widely it is spread, and the share of it that is in each rare group.
    let phases = [
        (9000, 400.0, 0.008),
        (9000, 3.0, 0.008),
        (9000, 520.0, 0.1),
        (300, 400.0, 0.008),
        (12_000, 60.0, 0.006),
    ];
    for (round, (population, spread, share)) in
        phases.into_iter().flat_map(|phase| [phase; 3]).enumerate()
    {
        let point =
            |random: &mut Random| [(); 2].map(|()| 250.0 + random.between(-0.5, 0.5) * spread);
        let body = |random: &mut Random| {
            let groups = RARE
                .into_iter()
                .filter(|_| random.chance(share))
                .fold(Groups::bit(0), Groups::union);
            Body::new(point(random), if random.chance(0.002) { 30.0 } else { 1.0 })
                .in_groups(groups)
        };
        while model.len() > population {
            layer.remove(model.swap_remove(random.below(model.len())).0).unwrap();
        }
        for (id, own) in &mut model {
            if random.chance(0.6) {
                *own = body(&mut random);
                layer.set_body(*id, *own).unwrap();
            }
            for _ in 0..if own.groups().intersects(RARE[0]) { 20 } else { 1 } {
                let position = own.position().map(|x| x + random.between(-2.0, 2.0));
                *own = Body::new(position, own.radius()).in_groups(own.groups());
                layer.move_to(*id, position).unwrap();
            }
        }
        while model.len() < population {
            let own = body(&mut random);
            model.push((layer.insert(own, ()).unwrap(), own));
        }
        if round % 2 == 0 {
            snapshot.clone_from(&layer);
            std::mem::swap(&mut snapshot, &mut layer);
        }

        model.sort_by_key(|&(id, _)| id);
        assert!(layer.iter().map(|(id, body, _)| (id, body)).eq(model.iter().copied()));
        assert_eq!(members_of_sectors(&layer), population - layer.stats().outside);
        for groups in [RARE[0], RARE[1], Groups::ALL].repeat(12) {
            let (at, ray) = (point(&mut random), Ray2::new(point(&mut random), random.direction()));
            let members = || model.iter().filter(|(_, body)| body.groups().intersects(groups));
            let first = |distance: &dyn Fn(Body) -> Option<f32>| {
                members()
                    .filter_map(|&(id, body)| Some((id, distance(body)?)))
                    .min_by(|a, b| a.1.total_cmp(&b.1))
            };
            let found = [layer.nearest(at, f32::INFINITY, groups), layer.first_hit(ray, groups)];
            let expected =
                [first(&|body| Some(body.disc().distance_to(at))), first(&|body| ray.cast(body))];
            assert_eq!(
                found.map(|hit| hit.map(|hit| (hit.id, hit.distance))),
                expected,
                "round {round}"
            );

            let mut found: Vec<_> = layer.touching(Disc::new(at, 9.0), groups).collect();
            found.sort();
            assert!(
                members()
                    .filter(|(_, body)| Disc::new(at, 9.0).touches(*body))
                    .map(|&(id, _)| id)
                    .eq(found)
            );
        }
    }
}

#[test]
fn a_bounded_layer_answers_as_a_loop_does() {
    let layer = PreciseGrid::new(Layout::new([0.0; 2], [7.0; 2], [70, 70]).unwrap());
    churn(layer, |layer| {
        let listed =
            layer.grid().iter().flat_map(|(at, sector)| sector.ids().map(move |id| (at, id)));
        listed.filter(|&(at, id)| layer.sector_of(id) == layer.layout().index(at)).count()
    });
}

#[test]
fn an_open_layer_answers_as_a_loop_does() {
    churn(OpenGrid::with_sector_size([7.0; 2]).unwrap(), |layer| {
        let listed =
            layer.grid().iter().flat_map(|(at, sector)| sector.ids().map(move |id| (at, id)));
        listed.filter(|&(at, id)| layer.sector_of(id) == Some(at)).count()
    });
}
