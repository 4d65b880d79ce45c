//! Loading under a limit, seen through a counting allocator.

use crate::common::allocator::live_bytes;
use crate::common::plays::{Dice, Play, each_play};
use sectorgrid::movement::{Agent, Crowd, NavGrid};
use sectorgrid::{Components, ErrorKind, load_within, prelude::*};
use serde::{Serialize, de::DeserializeOwned};

fn layout(sectors: [u32; 2]) -> Layout {
    Layout::new([0.0, 0.0], [1.0, 1.0], sectors).unwrap()
}

/// The least power of two that a state loads under, and the bytes that it then takes.
fn least_limit<T: Serialize + DeserializeOwned>(state: &T) -> (usize, usize) {
    let save = postcard::to_stdvec(state).unwrap();
    let load = |limit: usize| {
        let before = live_bytes();
        let loaded = load_within(limit, || postcard::from_bytes::<T>(&save));
        let loaded =
            loaded.inspect_err(|error| assert_eq!(error.kind(), ErrorKind::Capacity)).ok()?;
        assert!(postcard::to_stdvec(&loaded.as_ref().unwrap()).unwrap() == save);
        Some((limit, (live_bytes() - before) as usize))
    };
    (0..31).find_map(|shift| load(1 << shift)).unwrap()
}

/// The limit covers all but the few items, and is not far above what is needed.
#[track_caller]
fn check<T: Serialize + DeserializeOwned>(state: T) {
    let (limit, bytes) = least_limit(&state);
    let name = std::any::type_name::<T>();
    assert!(bytes < limit + (64 << 10) && limit < 32 * bytes, "{name}: {bytes} under {limit}");
}

#[test]
fn the_limit_covers_the_sectors_of_every_layer() {
    for layout in [[256, 256], [1, 40_000], [40_000, 1]].map(layout) {
        let mut bodies = PreciseGrid::new(layout);
        for radius in [0.0, 1.0, 4.0, 16.0, 64.0] {
            bodies.insert(Body::new([0.5, 0.5], radius), ()).unwrap();
        }
        check(bodies);
        check(RayGrid::<()>::new(layout, 1.0).unwrap());
        check(HazardGrid::<()>::new(layout, 1.0).unwrap());
        check(ZoneGrid::<()>::new(layout, 1.0).unwrap());
        check(Fog::new(layout, 9).unwrap());
        let mut hills = Fog::new(layout, 1).unwrap();
        hills.set_heights(|at| if at.x == 0 { 0 } else { 255 });
        hills.insert(Viewer::new([0.5, 0.5], 0, 9.0)).unwrap();
        check(hills);
        let mut field = FlowField::new(layout);
        field.rebuild([[0.5, 0.5]], |_| 1).unwrap();
        check(field);
        let mut field = FlowField::new(layout);
        field.rebuild([[0.5, 0.5]; 2], |_| 1).unwrap();
        check(field);
        check(Components::new(&Grid::<bool>::new(layout), |&wall| !wall));
        check(NavGrid::new(layout, 4.0).unwrap());
        check(NavGrid::from_fn(layout, 0.5, |at| ((at.x + at.y) % 2) as u8).unwrap());
        let mut crowd = Crowd::new(NavGrid::new(layout, 0.4).unwrap());
        let id = crowd.insert(Agent::new([0.5, 0.5], 0.4, 1.0), ()).unwrap();
        crowd.send([id], layout.bounds().centre()).unwrap();
        crowd.step(0.1).unwrap();
        check(crowd);
    }
}

#[test]
fn and_the_sectors_that_each_shape_or_viewer_reaches() {
    let mut hazards = HazardGrid::new(layout([60, 60]), 1.0).unwrap();
    let mut fog = Fog::new(layout([200, 200]), 1).unwrap();
    for _ in 0..130 {
        hazards.add(Hazard::slime(hazards.layout().bounds(), 9), ()).unwrap();
        fog.insert(Viewer::new([9.0, 9.0], 0, 1000.0)).unwrap();
    }
    check(hazards);
    check(fog);

    // These reach nearly as many cells as may list them, in the first level and in the next.
    for side in [6.0, 27.0] {
        let mut zones = ZoneGrid::<()>::new(layout([64, 64]), 0.0).unwrap();
        let mut rays = RayGrid::new(layout([256, 16]), 0.0).unwrap();
        for _ in 0..520 {
            zones.insert(Zone::new(Aabb2::new([0.5; 2], [0.5 + side; 2])), ()).unwrap();
            rays.put(Ray2::new([0.5, 8.5], [1.0, 0.0]).with_radius(side / 20.0), ()).unwrap();
        }
        check(zones);
        check(rays);
    }
}

#[track_caller]
fn check_the_rest<T: Serialize + DeserializeOwned>(state: T) {
    let ((limit, bytes), save) = (least_limit(&state), postcard::to_stdvec(&state).unwrap());
    let name = std::any::type_name::<T>();
    assert!(bytes < limit + 200 * save.len(), "{name}: {bytes} for {}", save.len());
}

#[test]
fn the_rest_is_in_proportion_to_the_length_of_the_save() {
    fn check<P: Play>() {
        check_the_rest(P::played(20, &mut Dice::new(6, 150)));
    }
    each_play!(check());

    let mut packed = PackedGrid::new(layout([8192, 8192]));
    check_the_rest(vec![packed.clone(); 9]);
    let corners = [0.0, 8000.0].map(|at| Body::new([at, at], 0.0));
    let refused = [Body::new([0.0; 2], f32::NAN); 5000];
    assert!(packed.rebuild(corners.into_iter().chain(refused)).is_err());
    check_the_rest(packed);

    let mut open = OpenGrid::with_sector_size([1.0; 2]).unwrap();
    (0..1000).for_each(|nth| _ = open.insert(Body::new([nth as f32 * 6e4, 0.0], 1.0), ()).unwrap());
    check_the_rest(open);

    for algorithm in Algorithm::all() {
        let (mut pile, aabb) = (BroadPhase2::new(algorithm), Aabb2::new([0.0; 2], [9.0; 2]));
        (0..5000).for_each(|_| _ = pile.insert(Proxy::moving(aabb), ()).unwrap());
        check_the_rest(pile);
    }
}

#[test]
fn a_short_save_that_asks_for_gigabytes_is_refused_with_the_reason() {
    let small = serde_json::to_string(&PreciseGrid::<()>::new(layout([1, 1]))).unwrap();
    let vast = small.replace(
        r#""columns":1,"rows":1,"sectors":1"#,
        r#""columns":8192,"rows":8192,"sectors":67108864"#,
    );
    let load = || serde_json::from_str::<PreciseGrid<()>>(&vast);
    assert_eq!(
        load_within(1_000_000, load).unwrap_err().to_string(),
        "the save asks for 10737418240 bytes or more, and the limit is 1000000: \
         raise the limit if you trust the save"
    );
}

#[test]
fn the_layers_of_a_save_share_the_limit_and_it_ends_with_the_call() {
    let layer = PreciseGrid::<()>::new(layout([64, 64]));
    let ((limit, _), save) = (least_limit(&layer), postcard::to_stdvec(&layer).unwrap());
    assert_eq!(least_limit(&vec![layer; 4]).0, 4 * limit);

    let load = || postcard::from_bytes::<PreciseGrid<()>>(&save).is_ok();
    let twice = || [(); 2].map(|()| load_within(usize::MAX, load).is_ok());
    assert_eq!(load_within(2 * limit, twice), Ok([true; 2]));
    assert!(load_within(limit, twice).is_err());
    assert!(std::panic::catch_unwind(|| load_within(0, || panic!("on purpose"))).is_err());
    assert!(load());
}
