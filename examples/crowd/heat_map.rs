//! Draws a recording: the people, over the density that a fine grid of counters gives.

use std::collections::VecDeque;
use std::path::Path;

use glam::Vec2;
use sectorgrid::prelude::*;

use crate::common::animation::Animation;
use crate::common::canvas::{Canvas, Colour};
use crate::common::failure::Failure;
use crate::common::recording::{Recording, Sighting};

/// In metres, unless the ground is too large for that.
const SECTOR_SIZE: f32 = 0.5;
/// A sector this small holds one person or none, so its count is averaged over time.
const SECONDS_AVERAGED: f32 = 2.0;
/// A longer recording is played faster.
const MOST_PICTURES: usize = 600;

const BACKGROUND: Colour = Colour::hex(0x101018);
const TRODDEN: Colour = Colour::hex(0x23232f);
const INK: Colour = Colour::hex(0xf0f0f0);
const AREA: Colour = Colour::hex(0x40e0ff);
/// Each colour, with the people per m² from which it is used.
const HEAT: [(f32, Colour); 6] = [
    (0.5, Colour::hex(0x3a2a6e)),
    (1.0, Colour::hex(0x642a86)),
    (2.0, Colour::hex(0x9c2f7f)),
    (3.0, Colour::hex(0xd2455f)),
    (5.0, Colour::hex(0xf27d3a)),
    (7.0, Colour::hex(0xf9c440)),
];

pub struct HeatMap<'a> {
    crowd: Grid<CrowdSector>,
    area: Aabb2,
    /// The latest frames, and how many of them are averaged.
    recent: VecDeque<&'a [Sighting]>,
    frames_averaged: usize,
    frames_seen: usize,
    frames_a_picture: usize,
    ground: Canvas,
    animation: Animation,
}

impl<'a> HeatMap<'a> {
    pub fn create(path: &Path, recording: &Recording, area: Aabb2) -> Result<Self, Failure> {
        let everywhere = || recording.sightings().iter().map(|s| Vec2::from(s.position));
        let low = (everywhere().fold(Vec2::MAX, Vec2::min) - 0.5).floor();
        let high = (everywhere().fold(Vec2::MIN, Vec2::max) + 0.5).ceil();
        let sector_size = SECTOR_SIZE.max((high - low).max_element() / 100.0);
        let layout = Layout::covering(Aabb2::new(low, high), sector_size)?;
        let mut crowd = Grid::<CrowdSector>::new(layout);

        // A recording has no walls, but where anyone ever stood shows the shape of the place.
        let mut ground = Canvas::new(low, high, 720, BACKGROUND).with_captions(3, 36);
        crowd.recount(everywhere())?;
        for (coord, _) in crowd.iter().filter(|(_, sector)| sector.count() > 0) {
            let bounds = layout.sector_bounds(coord);
            ground.rectangle(bounds.min(), bounds.max(), TRODDEN);
        }

        let rate = recording.frames_a_second.unwrap_or(25.0);
        let in_real_time = (rate / 12.5).ceil();
        let frames = recording.frames().count();
        Ok(Self {
            crowd,
            area,
            recent: VecDeque::new(),
            frames_averaged: (rate * SECONDS_AVERAGED).ceil() as usize,
            frames_seen: 0,
            frames_a_picture: frames.div_ceil(MOST_PICTURES).max(in_real_time as usize),
            animation: Animation::create(path, &ground, rate / in_real_time)?,
            ground,
        })
    }

    pub fn add(&mut self, frame: i64, people: &'a [Sighting], density: f64) -> Result<(), Failure> {
        if self.recent.len() == self.frames_averaged {
            self.recent.pop_front();
        }
        self.recent.push_back(people);
        let is_drawn = self.frames_seen.is_multiple_of(self.frames_a_picture);
        self.frames_seen += 1;
        if !is_drawn {
            return Ok(());
        }

        let mut canvas = self.ground.clone();
        self.draw_heat(&mut canvas)?;
        canvas.outline(self.area.min(), self.area.max(), 7.0, BACKGROUND);
        canvas.outline(self.area.min(), self.area.max(), 3.0, AREA);
        let radius = self.crowd.layout().sector_size()[0] / 6.0;
        for person in people {
            canvas.disc(person.position, radius * 1.3, BACKGROUND);
            canvas.disc(person.position, radius, INK);
        }
        draw_captions(&mut canvas, frame, density);
        self.animation.add(&canvas)
    }

    pub fn finish(self) -> Result<(), Failure> {
        self.animation.finish()
    }

    fn draw_heat(&mut self, canvas: &mut Canvas) -> Result<(), Failure> {
        let lately = self.recent.iter().copied().flatten();
        self.crowd.recount(lately.map(|person| person.position))?;
        for (coord, sector) in self.crowd.iter() {
            let bounds = self.crowd.layout().sector_bounds(coord);
            let [width, height] = bounds.size();
            let density = sector.count() as f32 / self.recent.len() as f32 / (width * height);
            if let Some(&(_, colour)) = HEAT.iter().rfind(|&&(from, _)| density >= from) {
                canvas.rectangle(bounds.min(), bounds.max(), colour);
            }
        }
        Ok(())
    }
}

fn draw_captions(canvas: &mut Canvas, frame: i64, density: f64) {
    let (frame, density) = (format!("frame {frame:<6} "), format!("in the box: {density:.2}"));
    canvas.caption(0, &[(&frame, INK), (&density, AREA)]);
    canvas.caption(1, &[(&format!("people per m2, mean of {SECONDS_AVERAGED} s:"), INK)]);
    let labels = HEAT.map(|(from, _)| format!("{from}+ "));
    let swatches = HEAT.iter().zip(&labels);
    let legend: Vec<_> =
        swatches.flat_map(|(&(_, colour), label)| [("■", colour), (label, INK)]).collect();
    canvas.caption(2, &legend);
}
