//! A damaged save gives an error, or something sound.

use crate::common::allocator::live_bytes;
use crate::common::plays::{Dice, Play, each_play, movement::Army};
use sectorgrid::{Collider, Polygon, prelude::*};

/// A turn checks its answers against plain loops.
fn try_out<P: Play>(load: impl Fn() -> Option<P>) -> bool {
    let before = live_bytes();
    let Some(mut state) = load() else { return false };
    assert!(live_bytes() - before < 1 << 20, "{}", P::NAME);
    let mut dice = Dice::new(5, 4);
    (0..2).for_each(|_| state.turn(&mut dice));
    crate::through_postcard(&state);
    true
}

/// All up to `len`. A crowd's save is many times as long as any other, so it gets a few thousand
/// from all over, unless `EVERY_BIT` is set.
fn places<P: Play>(len: usize) -> impl Iterator<Item = usize> + use<P> {
    let is_thinned = P::NAME == "agents" && std::env::var_os("EVERY_BIT").is_none();
    (0..len).step_by(if is_thinned { (len / 4000) | 1 } else { 1 })
}

#[test]
fn every_flipped_bit_and_every_cut_gives_an_error_or_a_sound_structure() {
    fn check<P: Play>() {
        let bytes = postcard::to_stdvec(&P::played(9, &mut Dice::new(4, 5))).unwrap();
        let mut refused = 0;
        for bit in places::<P>(bytes.len() * 8) {
            let mut damaged = bytes.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            refused += usize::from(!try_out(|| postcard::from_bytes::<P>(&damaged).ok()));
        }
        assert!(refused > 0, "{}", P::NAME);
        assert!(
            places::<P>(bytes.len()).all(|len| postcard::from_bytes::<P>(&bytes[..len]).is_err()),
            "{}",
            P::NAME
        );
    }
    each_play!(check());
}

#[test]
fn so_does_every_flipped_bit_and_every_cut_of_json() {
    fn check<P: Play>() {
        let bytes = serde_json::to_vec(&P::played(5, &mut Dice::new(4, 3))).unwrap();
        for bit in places::<P>(bytes.len() * 8) {
            let mut damaged = bytes.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            try_out(|| serde_json::from_slice::<P>(&damaged).ok());
        }
        assert!(
            places::<P>(bytes.len()).all(|len| serde_json::from_slice::<P>(&bytes[..len]).is_err()),
            "{}",
            P::NAME
        );
    }
    each_play!(check());
}

#[test]
fn a_count_that_the_file_does_not_back_takes_no_memory() {
    let vast = Layout::new([0.0, 0.0], [1.0, 1.0], [8192, 8192]).unwrap();
    let claim = postcard::to_stdvec(&(1u32, vast, u64::MAX >> 1, [7u8; 9])).unwrap();
    assert!(postcard::from_bytes::<Grid<u64>>(&claim).is_err());
    assert!(postcard::from_bytes::<PackedGrid>(&claim).is_err());
    assert!(postcard::from_bytes::<FlowField>(&claim).is_err());
    assert!(postcard::from_bytes::<sectorgrid::movement::NavGrid>(&claim).is_err());
}

#[test]
fn a_layer_within_a_crowd_must_have_the_layout_that_its_map_gives() {
    let mut save: serde_json::Value =
        serde_json::from_str(include_str!("fixtures/2/agents.json")).unwrap();
    let layout = &mut save["crowd"]["bodies"]["sectors"];
    (layout["columns"], layout["rows"]) = (8192.into(), 8192.into());
    layout["sectors"] = (8192 * 8192).into();
    // With the limit, the test takes no 4 GiB if the layer is made first.
    let load = || serde_json::from_str::<Army>(&save.to_string()).err().unwrap().to_string();
    let message = sectorgrid::load_within(1 << 20, load).unwrap();
    assert!(message.contains("the layout of its bodies does not agree with its map"), "{message}");
}

#[test]
fn the_error_says_what_is_wrong() {
    let mut layer = PreciseGrid::<u8>::start();
    layer.insert(Body::new([5.0, 5.0], 1.5), 0).unwrap();
    let text = serde_json::to_string(&layer).unwrap();
    let message = |from: &str, to: &str| {
        serde_json::from_str::<PreciseGrid<u8>>(&text.replacen(from, to, 1))
            .unwrap_err()
            .to_string()
    };
    assert!(message("1.5", "-1.5").starts_with("the save is damaged: body has radius -1.5"));
    assert!(
        message(r#""idx":1"#, r#""idx":4000000000"#)
            .starts_with("the save is damaged: its ids do not fill")
    );
    assert!(message(r#""rows":4"#, r#""rows":4000000"#).contains("do not make its sectors"));
}

#[test]
fn a_polygon_must_be_convex_and_fit_its_normals() {
    let load = |corners: &[[f32; 2]], turn: f32| {
        let sides = corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, to)| {
            let [x, y] = [to[0] - from[0], to[1] - from[1]];
            [from, [y, -x].map(|part| turn * part / x.hypot(y))]
        });
        let text = serde_json::to_string(&sides.collect::<Vec<_>>()).unwrap();
        serde_json::from_str::<Polygon>(&text).map_err(|error| error.to_string())
    };
    let square = [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]];
    assert_eq!(load(&square, 1.0).unwrap().corners(), square);
    let [a, b, c, d] = square;
    for (corners, turn) in
        [([a, b, [1.0, 1.0], d], 1.0), ([a, c, b, d], 1.0), (square, -1.0), ([d, c, b, a], -1.0)]
    {
        assert!(load(&corners, turn).unwrap_err().contains("not convex"), "{corners:?}");
    }
}

#[test]
fn a_polygon_that_moves_have_rounded_still_loads() {
    let corners = [[0.0, 0.0], [0.7, 0.1], [1.4, 0.2], [0.3, 1.1]];
    let collider = Collider::from(Polygon::new(corners).unwrap());
    for far in [0.1, 3e4, 1e9, 1e17] {
        let moved = collider.moved_by([far, -far]);
        for collider in [moved, moved.moved_by([-far, far])] {
            assert_eq!(crate::through_postcard(&collider), collider);
        }
    }
}
