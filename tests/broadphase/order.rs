//! Queries answer in the order of ids, however many they find.

use crate::common::random::Random;
use crate::*;

/// Of these populations, the largest have more slots than a query has bits to mark them with.
#[test]
fn any_number_of_answers_comes_in_the_order_of_ids() {
    for count in [1500, 40_001, 70_003, 270_005] {
        let (mut random, mut broad, mut ids) =
            (Random::new(count), BroadPhase2::default(), Vec::new());
        let side = (count as f32).sqrt();
        let square = |random: &mut Random| {
            Aabb2::around([(); 2].map(|()| random.between(-side, side)), [0.7; 2])
        };
        let proxy = |number: u64| {
            let kind = if number.is_multiple_of(5) { Proxy::fixed } else { Proxy::moving };
            (kind(square(&mut random)).in_groups(Groups::bit(number as u32 % 3)), ())
        };
        broad.insert_each((0..count).map(proxy), &mut ids).unwrap();
        for pair in ids.chunks_exact(97) {
            broad.remove(pair[0]).unwrap();
            broad.set_aabb(pair[1], square(&mut random)).unwrap();
        }
        for (nth, reach) in [1.0, 4.0, 9.0, 20.0, 31.0, 36.0, 90.0, 1e9].into_iter().enumerate() {
            let groups = [Groups::ALL, Groups::bit(0) | Groups::bit(2)][nth % 2];
            let proxies = broad.iter().filter(|(_, proxy, _)| proxy.groups().intersects(groups));
            let boxes = proxies.map(|(id, proxy, _)| (id, proxy.aabb()));
            for shape in
                [Aabb2::around([0.0; 2], [reach; 2]).into(), Disc::new([0.0; 2], reach).into()]
            {
                let shape: sectorgrid::Shape = shape;
                let expected = boxes.clone().filter(|&(_, aabb)| shape.touches(aabb));
                assert!(broad.touching(shape, groups).eq(expected.map(|(id, _)| id)), "{shape:?}");
            }
            let ray = Ray2::new([0.0; 2], [3.0, 1.0]).up_to(9.0).with_radius(reach);
            let expected = boxes.filter_map(|(id, aabb)| Some((id, ray.cast(aabb)?)));
            assert!(broad.hits(ray, groups).map(|hit| (hit.id, hit.distance)).eq(expected));
        }
    }
}

#[test]
fn a_query_that_is_partly_read_goes_on_where_it_was() {
    let mut broad = BroadPhase2::default();
    for count in [3, 100, 2000] {
        broad.clear();
        let spot = Proxy::moving(aabb(0.0, 0.0, 1.0, 1.0));
        let mut ids: Vec<_> = (0..count).map(|_| broad.insert(spot, ()).unwrap()).collect();
        ids.sort();
        let mut query = broad.containing([0.5, 0.5], Groups::ALL);
        let mut found = Vec::from_iter(query.next());
        query.for_each(|id| found.push(id));
        assert_eq!(found, ids);
    }
}
