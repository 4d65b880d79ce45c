//! The save format. The files in `fixtures/` are what releases wrote, and are never changed. A
//! release that changes or adds a save adds a folder.

use crate::answers::Answers;
use crate::common::plays::{Dice, Play, each_play};
use crate::formats::Format;
use sectorgrid::movement::*;
use sectorgrid::prelude::*;
use sectorgrid::{Collider, Cone, Margin, Polygon, Regions, Ring, TreeLimits};
use serde::{Serialize, de::DeserializeOwned};
use std::path::Path;

/// A body outside the layout has a sort key among those in its cell, and which bodies share a cell
/// there is not part of the format.
fn without_keys_outside(json: &[u8]) -> serde_json::Value {
    let mut save: serde_json::Value = serde_json::from_slice(json).unwrap();
    let layout: Layout = serde_json::from_value(save["sectors"].clone()).unwrap();
    for entry in save["bodies"]["live"].as_array_mut().unwrap() {
        let body: Body = serde_json::from_value(entry[1][0].clone()).unwrap();
        if layout.coord_of(body.position()).is_none() {
            entry[1][1][2].take();
        }
    }
    save
}

/// The format numbers in a JSON save: its own, and then those of the layers in it.
fn formats(json: &[u8]) -> Vec<u32> {
    let after_keys = str::from_utf8(json).unwrap().split(r#""version":"#).skip(1);
    // An id has a version too, as its last field.
    after_keys.filter_map(|rest| rest.split(',').next()?.parse().ok()).collect()
}

/// Loads both forms, and requires that they are written again as they were, unless the format has
/// changed since. `WRITE_FIXTURES=1` adds those that are missing.
pub fn opens_whole<T: Serialize + DeserializeOwned>(
    release: u32,
    name: &str,
    make: impl Fn() -> T,
) -> [T; 2] {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join(format!("tests/saves/fixtures/{release}/{name}"));
    let [binary, text] = ["postcard", "json"].map(|extension| path.with_extension(extension));
    if std::env::var_os("WRITE_FIXTURES").is_some() && !binary.exists() {
        std::fs::write(&binary, postcard::to_stdvec(&make()).unwrap()).unwrap();
        std::fs::write(&text, serde_json::to_vec(&make()).unwrap()).unwrap();
    }
    let [binary, text] = [binary, text].map(|path| std::fs::read(path).unwrap());
    let loaded: [T; 2] =
        [postcard::from_bytes(&binary).unwrap(), serde_json::from_slice(&text).unwrap()];
    let [saves, twins] = loaded
        .each_ref()
        .map(|state| [postcard::to_stdvec(state).unwrap(), serde_json::to_vec(state).unwrap()]);
    assert!(saves == twins, "{name}");
    if name == "precise" {
        assert_eq!(without_keys_outside(&saves[1]), without_keys_outside(&text));
        assert_eq!(saves[0].len(), binary.len());
    } else if formats(&saves[1]) == formats(&text) {
        assert!(saves[0] == binary && saves[1] == text, "{name}");
    }
    loaded
}

#[test]
fn the_saves_of_every_release_open_whole_give_their_answers_and_play_on() {
    fn check<P: Play + Answers>(release: u32) {
        let open = || opens_whole(release, P::NAME, || P::played(12, &mut Dice::new(7, 8)));
        open().into_iter().for_each(P::check_answers);
        for mut state in open() {
            state.turn(&mut Dice::new(8, 8));
        }
    }
    each_play!(release 1: check(1));
    each_play!(release 2: check(2));
    each_play!(release 3: check(3));
}

#[test]
fn the_crowd_of_format_2_opens_whole_and_carries_out_its_orders() {
    let make = || {
        let layout = Layout::new([0.0; 2], [1.0; 2], [40, 20]).unwrap();
        let map = NavGrid::from_fn(layout, 0.5, |at| u8::from(at.x != 20 || at.y == 9)).unwrap();
        let mut crowd = Crowd::new(map);
        for nth in 0..14u8 {
            let at = [if nth < 10 { 16.5 } else { 24.5 }, 4.5 + f32::from(nth % 10)];
            let id = crowd.insert(Agent::new(at, 0.4, 4.0), nth).unwrap();
            if nth == 13 { crowd.hold(id) } else { crowd.send([id], goal_of(nth)) }.unwrap();
        }
        (0..60).for_each(|_| crowd.step(0.05).unwrap());
        crowd
    };
    fn goal_of(nth: u8) -> [f32; 2] {
        [if nth < 10 { 30.0 } else { 5.0 }, 10.0]
    }
    for mut crowd in opens_whole(3, "crowd-at-a-door", make) {
        (0..600).for_each(|_| crowd.step(0.05).unwrap());
        assert!(crowd.iter().map(|(_, _, &nth)| nth).eq(0..14));
        for (id, agent, &nth) in crowd.iter() {
            let (status, place, most) = if nth == 13 {
                (Status::Holding, [24.5, 7.5], 0.0)
            } else {
                (Status::Arrived, goal_of(nth), 3.0)
            };
            assert!(
                crowd.status(id) == Some(status)
                    && Disc::new(place, most).contains(agent.position()),
                "{nth}"
            );
        }
    }
}

#[test]
fn a_crowd_with_classes_and_plans_opens_whole_and_carries_out_its_orders() {
    const WATER: u8 = 9;
    let make = || {
        let layout = Layout::new([0.0; 2], [1.0; 2], [40, 20]).unwrap();
        let mut map =
            NavGrid::from_fn(layout, 0.5, |at| if at.x == 20 && at.y > 5 { WATER } else { 1 })
                .unwrap();
        let walking = MoveClass::new(|terrain| u8::from(terrain == 1)).with_speeds(|_| 0.8);
        let (class, mut crowd) = (map.add_class(walking).unwrap(), Crowd::new(map));
        let ids = [0, 1, 2, 3, 4, 5].map(|nth: u8| {
            let agent = Agent::new([4.0, 4.0 + 2.0 * f32::from(nth)], 0.4, 4.0).in_class(class);
            crowd.insert(agent.with_turn_rate(4.0).blocking(Groups::bit(1)), nth).unwrap()
        });
        let march = Order::to([34.0, 15.0]).via([[30.0, 3.0]]).in_formation(Formation::rows(2));
        crowd.order(ids[..4].iter().copied(), march.facing([0.0, 1.0])).unwrap();
        crowd.order([ids[4]], Order::chase(ids[0], 3.0)).and(crowd.pause(ids[5])).unwrap();
        (0..60).for_each(|_| crowd.step(0.05).unwrap());
        crowd
    };
    for mut crowd in opens_whole(3, "crowd-on-the-march", make) {
        (0..600).for_each(|_| crowd.step(0.05).unwrap());
        let agents: Vec<_> = crowd.iter().map(|(id, agent, _)| (id, agent)).collect();
        let is_in_ranks = |agent: &Agent| {
            Disc::new([34.0, 15.0], 0.9).contains(agent.position()) && agent.facing()[1] > 0.999
        };
        assert!(agents[..4].iter().all(|(_, agent)| is_in_ranks(agent)));
        assert!(
            agents[0].1.body().disc().distance_to(agents[4].1.position()) <= 3.4
                && crowd.is_paused(agents[5].0)
        );
        assert_eq!(crowd.map().for_class(agents[0].1.class()).cost([20, 9]), 0);
    }
}

#[test]
fn a_save_of_format_1_is_written_again_with_all_that_it_held() {
    fn check<T: Serialize + DeserializeOwned>(old: &str) {
        let new = serde_json::to_string(&serde_json::from_str::<T>(old).unwrap()).unwrap();
        let [old, new]: [serde_json::Value; 2] =
            [old, &new].map(|text| serde_json::from_str(text).unwrap());
        for (key, value) in old.as_object().unwrap() {
            assert!(key == "version" || new[key] == *value, "{key}");
        }
    }
    check::<FlowField>(include_str!("fixtures/1/flow.json"));
    check::<Fog>(include_str!("fixtures/1/fog.json"));
    check::<HazardGrid<u8>>(include_str!("fixtures/1/hazards.json"));
}

#[test]
fn plain_values_come_back_bit_for_bit() {
    let (point, awkward) = ([0.1, -0.0], 7.038_531e-26);
    let (disc, polygon) =
        (Disc::new(point, awkward), Polygon::new([point, [3.0, 0.0], [0.0, 3.0]]).unwrap());
    let (layout, limits) =
        (Layout::new(point, [0.3, 7.0], [3, 2]).unwrap(), TreeLimits::new(3, 9).unwrap());
    let settings = [
        Algorithm::DynamicTree(Margin::new(0.1).unwrap()),
        Algorithm::MultiBox(Regions::new(5).unwrap()),
        Algorithm::Bvh(limits),
    ];
    let values = (
        (
            disc,
            Ray2::new(point, [1.0, 0.0]),
            Ray3::between([1.0; 3], [2.0; 3]).up_to(f32::NAN),
            Ring::new(point, 1.0, f32::INFINITY),
        ),
        (
            Cone::new(point, [1.0, 3.0], 0.3, 9.0),
            Collider::from(polygon).moved_by([1e3, 0.1]),
            Aabb2::new(point, [f32::NEG_INFINITY; 2]),
        ),
        (
            layout.index_of(point),
            layout.trace(Ray2::new(point, [1.0, 1.0])).last(),
            Impact2::between(disc, point, polygon, point),
        ),
        (
            Algorithm::all().collect::<Vec<_>>(),
            settings,
            Proxy::moving(disc.aabb()).swept(point),
            Tether::rod(1u8, 2, 3.0),
        ),
        (
            Soldier::new(point, 1, 2),
            Source::new(point, -3, 4.0).with_falloff(Falloff::Quadratic),
            Mover::immovable(point),
        ),
    );
    let [binary, text] = opens_whole(1, "values", || values.clone());
    for copy in Format::ALL.map(|format| format.reload(&values)).into_iter().chain([binary, text]) {
        assert_eq!(format!("{copy:?}"), format!("{values:?}"));
    }
}

#[test]
fn a_path_and_a_wall_hit_come_back_bit_for_bit() {
    let layout = Layout::new([0.0, 0.0], [0.3, 0.3], [9, 9]).unwrap();
    let map = NavGrid::from_fn(layout, 0.1, |at| u8::from(at.x != 4 || at.y == 7)).unwrap();
    let (from, to) = ([0.2, 0.2], [2.5, 0.4]);
    let path = PathFinder::new().find(&map, from, to, 0.1).unwrap().clone();
    let values = (path, map.first_wall(Ray2::between(from, to)).unwrap());
    assert!(Format::ALL.iter().all(|format| format.reload(&values) == values));
    assert_eq!(opens_whole(2, "values", || values.clone()), [values.clone(), values]);
}

#[test]
fn a_newer_format_is_refused_with_a_message_that_says_so() {
    fn check<P: Play>() {
        let (known, next) = (P::FORMAT, P::FORMAT + 1);
        let save = serde_json::to_string(&P::start()).unwrap();
        assert_eq!(formats(save.as_bytes())[0], known, "{} writes an old format", P::NAME);
        let newer = save.replacen(
            &format!(r#""version":{}"#, formats(save.as_bytes())[0]),
            &format!(r#""version":{next},"novelty":0"#),
            1,
        );
        let message = serde_json::from_str::<P>(&newer).err().unwrap().to_string();
        let expected =
            format!("the save has format {next}, which is newer than this sectorgrid's {known}");
        assert!(message.starts_with(&expected), "{message}");
        let mut newer = postcard::to_stdvec(&P::start()).unwrap();
        newer[0] = next as u8;
        assert!(postcard::from_bytes::<P>(&newer).is_err());
    }
    each_play!(check());
}

#[test]
fn a_save_whose_parts_do_not_fit_is_refused() {
    fn complaint<T: Serialize + DeserializeOwned>(layer: &T, from: &str, to: &str) -> String {
        let text = serde_json::to_string(layer).unwrap();
        assert!(text.contains(from), "{text}");
        serde_json::from_str::<T>(&text.replacen(from, to, 1)).err().unwrap().to_string()
    }
    let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [4, 4]).unwrap();
    let fog = Fog::new(layout, 1).unwrap();
    for (from, to) in [(r#""walls":[0,0]"#, r#""walls":[0]"#), ("[[0,0]]", "[[0,0,0]]")] {
        assert!(complaint(&fog, from, to).contains("the fog's maps do not fit its layout"));
    }
    let mut field = FlowField::new(layout);
    assert!(
        complaint(&field, r#","max_distance":null"#, "").contains("missing field `max_distance`")
    );
    field.rebuild_within([[5.0, 5.0]], 9.0, |_| 1).unwrap();
    assert!(
        complaint(&field, r#""version":3"#, r#""version":1"#)
            .contains("unknown field `max_distance`")
    );
    let mut vips = PreciseGrid::new(layout);
    vips.insert(Body::new([5.0, 5.0], 2.0), ()).unwrap();
    for reach in ["1.0", "500.0", "1e30"] {
        let message = complaint(&vips, r#""reaches":[2.0"#, &format!(r#""reaches":[{reach}"#));
        assert!(message.contains("reach does not fit its bodies"), "{message}");
    }
}
