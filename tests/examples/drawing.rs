//! The examples' pictures and random numbers.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::common::animation::Animation;
use crate::common::canvas::{Canvas, Colour};
use crate::common::random::Random;

const GROUND: Colour = Colour::hex(0x102030);
const RED: Colour = Colour::hex(0xff0000);

fn canvas() -> Canvas {
    Canvas::new([0.0, 0.0], [10.0, 10.0], 100, GROUND)
}

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// Each frame as a viewer shows it.
fn play(path: &Path) -> Vec<Vec<[u8; 4]>> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut screen = vec![[0; 4]; 100 * 100];
    let frames = options.read_info(File::open(path).unwrap()).unwrap();
    let show = |frame: Result<gif::Frame, _>| {
        for (old, &new) in screen.iter_mut().zip(frame.unwrap().buffer.as_chunks().0) {
            if new[3] > 0 {
                *old = new;
            }
        }
        screen.clone()
    };
    frames.into_iter().map(show).collect()
}

#[test]
fn y_runs_up() {
    let mut canvas = canvas();
    canvas.dot([0.05, 9.95], 1, RED);
    canvas.rectangle([9.9, 0.1], [10.0, 0.0], RED);
    let red = (0..100 * 100).filter(|&pixel| canvas.pixels()[pixel] == [255, 0, 0, 255]);
    assert_eq!(red.collect::<Vec<_>>(), [0, 9999]);
}

#[test]
fn shapes_that_are_nowhere_draw_nothing() {
    let mut drawn = canvas();
    for far in [f32::NAN, f32::INFINITY, -1e18, 1e18, 50.0] {
        drawn.dot([far, far], 3, RED);
        drawn.disc([far, 5.0], 1.0, RED);
        drawn.ring([far, 5.0], 1.0, 2.0, RED);
        drawn.line([far, 0.0], [far, 9.0], 1.0, RED);
        drawn.rectangle([far, 0.0], [far * 2.0, 9.0], RED);
        drawn.outline([far, 0.0], [far * 2.0, 9.0], 2.0, RED);
    }
    assert!(drawn.pixels() == canvas().pixels());
}

#[test]
fn a_gif_plays_back_what_was_drawn() {
    let mut frames = [canvas(), canvas(), canvas(), canvas()];
    frames[0].disc([3.0, 3.0], 2.0, RED);
    frames[1].disc([4.0, 3.0], 2.0, RED.with_opacity(0.5));
    let path = scratch("played.gif");
    let mut animation = Animation::create(&path, &frames[0], 25.0).unwrap();
    for frame in &frames {
        animation.add(frame).unwrap();
    }
    animation.finish().unwrap();
    assert!(play(&path) == frames.map(|frame| frame.pixels().to_vec()));
}

#[test]
fn a_rare_colour_survives_among_too_many_others() {
    let mut canvas = canvas();
    for n in 0..2500 {
        let centre = [(n % 50) as f32 * 0.2 + 0.1, (n / 50) as f32 * 0.2 + 0.1];
        canvas.dot(centre, 2, Colour::hex(((n % 50) << 8) + n / 50));
    }
    canvas.dot([9.95, 0.05], 1, RED);
    let path = scratch("colourful.gif");
    let mut animation = Animation::create(&path, &canvas, 25.0).unwrap();
    animation.add(&canvas).unwrap();
    animation.finish().unwrap();
    let shown = &play(&path)[0];
    assert_eq!(shown[9999], [255, 0, 0, 255]);
    let mut channels = shown.as_flattened().iter().zip(canvas.pixels().as_flattened());
    assert!(channels.all(|(shown, &drawn)| shown.abs_diff(drawn) <= 4));
}

#[test]
fn a_bad_gif_path_fails_before_any_frame_and_harms_nothing() {
    assert!(Animation::create(&scratch("no/folder.gif"), &canvas(), 25.0).is_err());
    let input = scratch("input.txt");
    fs::write(&input, "1 7 0 0").unwrap();
    assert!(Animation::create(&input, &canvas(), 25.0).is_err());
    assert_eq!(fs::read_to_string(input).unwrap(), "1 7 0 0");
}

#[test]
fn random_numbers_are_those_of_splitmix64() {
    let mut random = Random::new(0);
    assert_eq!([random.bits(), random.bits()], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
}

#[test]
fn random_numbers_stay_in_range() {
    let mut random = Random::new(1);
    for _ in 0..10_000 {
        assert!(random.below(3) < 3);
        assert!((0.0..1.0).contains(&random.fraction()));
        let [x, y] = random.direction();
        assert!((x * x + y * y - 1.0).abs() < 1e-5);
    }
}
