//! Finds recordings whose rows are each valid, but which cannot mean what they seem to.

use super::super::failure::Failure;
use super::super::text::Text;
use super::sighting::Sighting;
use super::units::{Unit, Units};

/// The most frames from first to last: 46 hours at 25 a second.
pub const MAX_FRAMES: i64 = 1 << 22;
/// In metres a second: a sprint.
const TOP_SPEED: f32 = 10.0;
/// In metres, where the frame rate is unknown: a brisk walk, seen once a second.
const LONGEST_STEP: f32 = 1.8;
/// In metres a frame. Even someone who stands sways by more.
const SHORTEST_STEP: f32 = 0.001;
/// In metres. No two heads are closer.
const LEAST_GAP: f32 = 0.1;
/// In metres. Any recording reaches farther from its origin.
const LEAST_REACH: f32 = 0.3;

/// `sightings` are sorted by frame, then id, then line.
pub fn nobody_is_in_two_places(text: &Text, sightings: &[Sighting]) -> Result<(), Failure> {
    let twice = sightings.array_windows().filter(|[a, b]| (a.frame, a.id) == (b.frame, b.id));
    let Some([first, again]) = twice.min_by_key(|[_, again]| again.line) else { return Ok(()) };
    let cause = format!(
        "person {} is in frame {} twice, here and on line {}: \
         remove one, or give the right order with --columns",
        again.id, again.frame, first.line
    );
    Err(text.failure_at(again.line, cause))
}

/// `sightings` are sorted by frame. One mistyped frame would print rows for days.
pub fn span_is_sane(text: &Text, sightings: &[Sighting]) -> Result<(), Failure> {
    let [first, .., last] = sightings else { return Ok(()) };
    if last.frame - first.frame < MAX_FRAMES {
        return Ok(());
    }
    let middle = sightings[sightings.len() / 2].frame;
    let is_first = middle - first.frame > last.frame - middle && sightings.len() > 2;
    let (stray, other) = if is_first { (first, last) } else { (last, first) };
    let cause = format!(
        "frame {} is too far from frame {} on line {}: a recording spans at most {MAX_FRAMES} frames",
        stray.frame, other.frame, other.line
    );
    Err(text.failure_at(stray.line, cause))
}

/// Swapping ids and frames makes no duplicates, since the pairs stay distinct. But people take
/// small steps, and read the wrong way round they leap from one person's place to the next.
pub fn ids_are_not_frames(text: &Text, line: usize, sightings: &[Sighting]) -> Result<(), Failure> {
    let as_read = usual_step(sightings, |sighting| (sighting.id, sighting.frame), |step, _| step);
    let swapped = usual_step(sightings, |sighting| (sighting.frame, sighting.id), |step, _| step);
    match (as_read, swapped) {
        (Some((as_read, 3..)), Some((swapped, 3..))) if as_read > 2.0 * swapped => {
            let cause = format!(
                "id and frame look swapped, as people leap {as_read:.2} m between sightings \
                 and not {swapped:.2} m: give the true order, --columns frame,id,x,y or id,frame,x,y"
            );
            Err(text.failure_at(line, cause))
        }
        _ => Ok(()),
    }
}

/// Why the positions may be in another unit than they were read in, which is metres if none is
/// `stated`. `sightings` are sorted by frame.
pub fn doubt_about_unit(
    sightings: &[Sighting],
    stated: Option<Units>,
    frames_a_second: Option<f32>,
) -> Option<String> {
    let step = usual_step(sightings, |s| (s.id, s.frame), |step, frames| step / frames);
    let (step, gap) = (step.map(|(step, _)| step), usual_gap(sightings));
    let reach = sightings.iter().map(|s| distance(s.position, [0.0; 2])).fold(0.0, f32::max);
    let is_too_small = |scale: f32| {
        let is_still = step.is_some_and(|step| step > 0.0 && step * scale < SHORTEST_STEP);
        reach * scale < LEAST_REACH || gap.map_or(is_still, |gap| gap * scale < LEAST_GAP)
    };
    let longest = frames_a_second.map_or(LONGEST_STEP, |rate| TOP_SPEED / rate);
    if let Some(step) = step.filter(|&step| step > longest) {
        let unit = if stated.is_some() { "in its unit" } else { "it states no unit, and" };
        return Some(format!("{unit} people move {step:.2} m a frame"));
    }
    match stated {
        None => (!is_too_small(0.01)).then(|| "it states no unit, and could be in cm".into()),
        Some([Unit::M, Unit::M]) => None,
        _ => is_too_small(1.0).then(|| "in its unit people are too close or too slow".into()),
    }
}

/// The median of `measure(distance, time)` from each sighting of a person to the next, and how
/// many such steps there are.
fn usual_step(
    sightings: &[Sighting],
    person_and_time: fn(&Sighting) -> (i64, i64),
    measure: fn(f32, f32) -> f32,
) -> Option<(f32, usize)> {
    let mut tracks: Vec<_> = sightings.iter().map(|s| (person_and_time(s), s.position)).collect();
    tracks.sort_unstable_by_key(|&(key, _)| key);
    let step = |&[((who, before), a), ((next, after), b)]: &[((i64, i64), _); 2]| {
        (who == next).then(|| measure(distance(a, b), (after - before) as f32))
    };
    let steps: Vec<f32> = tracks.array_windows().filter_map(step).collect();
    let count = steps.len();
    Some((median(steps)?, count))
}

/// The median distance to the nearest other in the fullest frame. A thousand are enough to tell.
fn usual_gap(sightings: &[Sighting]) -> Option<f32> {
    let fullest = sightings.chunk_by(|a, b| a.frame == b.frame).max_by_key(|frame| frame.len())?;
    let crowd = &fullest[..fullest.len().min(1000)];
    let nearest = |a: &Sighting| {
        let others = crowd.iter().filter(|b| b.id != a.id);
        others.map(|b| distance(a.position, b.position)).reduce(f32::min)
    };
    median(crowd.iter().filter_map(nearest).collect())
}

fn median(mut values: Vec<f32>) -> Option<f32> {
    let middle = values.len() / 2;
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(middle, f32::total_cmp).1)
}

fn distance(a: [f32; 2], b: [f32; 2]) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// A file that is cut inside its last number still parses, and only a habit of the rows before can
/// give it away: a fixed number of decimals, or a person's height repeated in every frame. `ends`
/// has each row's last field.
pub fn last_number_is_whole(text: &Text, ends: &[(Sighting, String)]) -> Result<(), Failure> {
    let [before @ .., (row, last)] = ends else { return Ok(()) };
    let decimals = |field: &str| field.split_once(['.', ',']).map_or(0, |(_, rest)| rest.len());
    let usual = before.last().map_or("", |(_, field)| field);
    let is_fixed = before.len() >= 8 && before.iter().all(|(_, f)| decimals(f) == decimals(usual));
    let repeats = before.iter().rev().take_while(|(other, f)| other.id == row.id && f == usual);
    let looks_cut = last.ends_with(['.', ','])
        || is_fixed && decimals(last) < decimals(usual)
        || repeats.count() >= 4 && last != usual && usual.starts_with(last);
    if looks_cut && text.lines().all(|line| line.number <= row.line) {
        let cause = "the last number looks cut: if it is whole, end the line with a line break";
        return Err(text.failure_at(row.line, cause));
    }
    Ok(())
}
