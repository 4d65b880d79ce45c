//! What every layer with ids offers under the same names.

use crate::strategies::tens;
use sectorgrid::{ErrorKind, prelude::*};

#[test]
fn payloads_are_read_written_and_dropped_alike_in_every_layer() {
    macro_rules! check {
        ($layer:expr, $insert:ident($($item:expr),*)) => {{
            let mut layer = $layer;
            assert!(layer.is_empty());
            let [a, b, c] = [1, 2, 3].map(|payload| layer.$insert($($item,)* payload).unwrap());
            layer[a] += 10;
            *layer.get_mut(b).unwrap() += 20;
            layer.iter_mut().for_each(|(_, _, payload)| *payload += 100);
            layer.retain(|id, _| id != b);
            assert!(layer.iter().map(|(id, _, &payload)| (id, payload)).eq([(a, 111), (c, 103)]));
            assert_eq!([a, b].map(|id| layer.contains(id)), [true, false]);
            assert_eq!((layer.get(b), layer[c], layer.len()), (None, 103, 2));
            assert!(!layer.is_empty() && format!("{layer:?}").contains("111"));
            layer.clear();
            assert!(layer.is_empty() && layer.get_mut(a).is_none());
        }};
    }
    let disc = Disc::new([5.0, 5.0], 1.0);
    check!(RayGrid::new(tens(), 1.0).unwrap(), put(Ray2::new([5.0, 5.0], [1.0, 0.0])));
    check!(HazardGrid::new(tens(), 1.0).unwrap(), add(Hazard::bomb(disc, 3)));
    check!(ZoneGrid::<u32>::new(tens(), 1.0).unwrap(), insert(Zone::new(disc)));
    check!(PreciseGrid::new(tens()), insert(Body::new([5.0, 5.0], 1.0)));
    check!(OpenGrid::with_sector_size([9.0; 2]).unwrap(), insert(Body::new([5.0, 5.0], 1.0)));
    check!(BroadPhase2::default(), insert(Proxy::moving(disc.aabb())));
    check!(Physics::default(), insert(disc, Mover::new([0.0; 2], 1.0)));
}

#[test]
fn a_viewer_that_is_not_retained_takes_its_sight_with_it() {
    let mut fog = Fog::new(tens(), 2).unwrap();
    let ids = [0, 1].map(|team| fog.insert(Viewer::new([5.0, 5.0], team, 9.0)).unwrap());
    fog.retain(|_, viewer| viewer.team() == 1);
    assert_eq!(ids.map(|id| fog.contains(id)), [false, true]);
    assert_eq!(
        [0, 1].map(|team| fog.sight_at([5.0, 5.0], team)),
        [Sight::Explored, Sight::Visible]
    );
}

#[test]
fn a_body_is_replaced_whole_or_not_at_all() {
    let mut layer = PreciseGrid::new(tens());
    let id = layer.insert(Body::new([5.0, 5.0], 1.0), ()).unwrap();
    let (moved, giant) = (Body::new([55.0, 5.0], 1.0), Body::new([-5.0, 85.0], 30.0));
    for body in [moved, moved.in_groups(Groups::bit(3)), giant] {
        layer.set_body(id, body).unwrap();
        let error = layer.set_body(id, Body::new([9.0, 9.0], -1.0)).unwrap_err();
        assert_eq!((error.kind(), layer.body(id)), (ErrorKind::Extent, Some(body)));
        assert!(layer.touching(Disc::new(body.position(), 0.0), body.groups()).eq([id]));
    }
    layer.remove(id);
    assert_eq!(layer.set_body(id, moved).unwrap_err().kind(), ErrorKind::StaleId);
}

#[test]
fn what_was_put_in_is_what_is_read_back() {
    let (ray, disc) = (Ray2::between([5.0, 5.0], [6.0, 5.0]), Disc::new([5.0, 5.0], 1.0));
    let (mut shots, mut hazards) =
        (RayGrid::new(tens(), 0.5).unwrap(), HazardGrid::new(tens(), 0.25).unwrap());
    let (mut zones, mut fog) =
        (ZoneGrid::<()>::new(tens(), 2.0).unwrap(), Fog::new(tens(), 1).unwrap());
    let (mut horde, viewer) = (PackedGrid::new(tens()), Viewer::new([5.0, 5.0], 0, 9.0));
    assert!(fog.is_empty() && horde.is_empty());
    let ids = [(); 2].map(|()| {
        let slime = hazards.add(Hazard::slime(disc, 7), ()).unwrap();
        let zone = zones.insert(Zone::new(disc), ()).unwrap();
        (shots.put(ray, ()).unwrap(), slime, zone, fog.insert(viewer).unwrap())
    });
    horde.rebuild([Body::new([5.0, 5.0], 1.25)]).unwrap();

    assert_eq!((shots.ray(ids[1].0), fog.viewer(ids[1].3)), (Some(ray), Some(viewer)));
    assert_eq!(hazards.hazard(ids[1].1).unwrap().active_ticks(), 7);
    assert_eq!([shots.reach(), hazards.reach(), zones.reach()], [0.5, 0.25, 2.0]);
    assert!(zones.grid()[[0, 0]].ids().eq(ids.map(|ids| ids.2)));
    assert_eq!((hazards.grid()[[0, 0]].len(), fog.len()), (2, 2));
    assert_eq!([0, 1].map(|x| shots.grid()[[x, 0]].is_empty()), [false, true]);
    assert!(!fog.is_empty() && !horde.is_empty());
    let text = format!("{horde:?} {fog:?} {:?}", FlowField::new(tens()));
    assert!(["1.25", "range: 9.0", "reached: 0"].iter().all(|part| text.contains(part)), "{text}");
}
