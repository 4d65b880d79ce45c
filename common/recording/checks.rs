//! Finds recordings whose rows are each valid, but which cannot mean what they seem to.

use super::super::failure::Failure;
use super::super::text::Text;
use super::Sighting;

/// The most frames from first to last: 46 hours at 25 a second.
pub const MAX_FRAMES: i64 = 1 << 22;

/// `sightings` are sorted by frame, then id, then line.
pub fn nobody_is_in_two_places(text: &Text, sightings: &[Sighting]) -> Result<(), Failure> {
    let twice = sightings
        .array_windows()
        .filter(|[a, b]| (a.frame, a.id) == (b.frame, b.id))
        .min_by_key(|[_, again]| again.line);
    let Some([first, again]) = twice else {
        return Ok(());
    };
    let cause = format!(
        "person {} is in frame {} twice, here and on line {}: \
         remove one, or give the right order with --columns",
        again.id, again.frame, first.line
    );
    Err(text.failure_at(again.line, cause))
}

/// `sightings` are sorted by frame. One mistyped frame would print rows for days.
pub fn span_is_sane(text: &Text, sightings: &[Sighting]) -> Result<(), Failure> {
    let [first, .., last] = sightings else {
        return Ok(());
    };
    if last.frame - first.frame < MAX_FRAMES {
        return Ok(());
    }
    let middle = sightings[sightings.len() / 2].frame;
    let (stray, other) = if middle - first.frame > last.frame - middle && sightings.len() > 2 {
        (first, last)
    } else {
        (last, first)
    };
    let cause = format!(
        "frame {} is too far from frame {} on line {}: a recording spans at most {MAX_FRAMES} frames",
        stray.frame, other.frame, other.line
    );
    Err(text.failure_at(stray.line, cause))
}

/// Swapping ids and frames makes no duplicates, since the pairs stay distinct. But people take
/// small steps, and read the wrong way round they leap from one person's place to the next.
pub fn ids_are_not_frames(text: &Text, line: usize, sightings: &[Sighting]) -> Result<(), Failure> {
    let as_read = usual_step(sightings, |sighting| (sighting.id, sighting.frame));
    let swapped = usual_step(sightings, |sighting| (sighting.frame, sighting.id));
    match (as_read, swapped) {
        (Some(as_read), Some(swapped)) if as_read > 2.0 * swapped => {
            let cause = format!(
                "id and frame look swapped, as people leap {as_read:.2} m between sightings \
                 and not {swapped:.2} m: give the true order, --columns frame,id,x,y or id,frame,x,y"
            );
            Err(text.failure_at(line, cause))
        }
        _ => Ok(()),
    }
}

/// The median distance between a person's sightings, if there are enough to tell.
fn usual_step(sightings: &[Sighting], person_and_time: fn(&Sighting) -> (i64, i64)) -> Option<f32> {
    let mut tracks: Vec<_> =
        sightings.iter().map(|sighting| (person_and_time(sighting), sighting.position)).collect();
    tracks.sort_unstable_by_key(|&(key, _)| key);
    let mut steps: Vec<f32> = tracks
        .array_windows()
        .filter(|[((a, _), _), ((b, _), _)]| a == b)
        .map(|[(_, a), (_, b)]| ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt())
        .collect();
    let middle = steps.len() / 2;
    (steps.len() >= 3).then(|| *steps.select_nth_unstable_by(middle, f32::total_cmp).1)
}

/// Watches the last field of each row. A file that is cut inside its last number still parses, and
/// only a habit of the rows before can give it away: a fixed number of decimals, or a person's
/// height repeated in every frame.
#[derive(Debug, Default)]
pub struct LastField<'a> {
    previous: Option<(i64, &'a str)>,
    rows: usize,
    decimals_vary: bool,
    /// How many rows in succession have repeated the person and the field.
    repeats: usize,
    looks_cut: bool,
}

impl<'a> LastField<'a> {
    pub fn see(&mut self, id: i64, field: &'a str) {
        let decimals = |field: &str| field.split_once(['.', ',']).map_or(0, |(_, rest)| rest.len());
        self.looks_cut = field.ends_with(['.', ',']);
        if let Some((previous_id, previous)) = self.previous.replace((id, field)) {
            let is_fixed = !self.decimals_vary && self.rows >= 8;
            let is_repeated = self.repeats >= 3 && id == previous_id;
            self.looks_cut |= is_fixed && decimals(field) < decimals(previous);
            self.looks_cut |= is_repeated && field != previous && previous.starts_with(field);
            self.decimals_vary |= decimals(field) != decimals(previous);
            self.repeats =
                if (id, field) == (previous_id, previous) { self.repeats + 1 } else { 0 };
        }
        self.rows += 1;
    }

    pub fn looks_cut(&self) -> bool {
        self.looks_cut
    }
}
