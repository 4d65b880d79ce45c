//! What the entrants get each frame.

use crate::common::scenes::Scene;
use crate::race::Frames;
use sectorgrid::prelude::*;
use std::ops::Range;

#[derive(Clone)]
pub struct Frame {
    scene: Scene,
    stored: Range<usize>,
    asking: Range<usize>,
    pub groups: Groups,
    /// The positions of the bodies in `groups`, unless that is everyone.
    wanted: Vec<[f32; 2]>,
    pub rays: Vec<Ray2>,
}

impl Frame {
    /// Everyone is stored, and everyone asks.
    pub fn new(scene: Scene) -> Self {
        let everyone = 0..scene.bodies.len();
        Self {
            scene,
            stored: everyone.clone(),
            asking: everyone,
            groups: Groups::ALL,
            wanted: Vec::new(),
            rays: Vec::new(),
        }
    }

    pub fn in_halves(self) -> Self {
        let half = self.population() / 2;
        self.with_targets(half)
    }

    /// The first bodies are stored, and the others ask.
    pub fn with_targets(self, count: usize) -> Self {
        Self { stored: 0..count, asking: count..self.population(), ..self }
    }

    pub fn with_askers(self, most: usize) -> Self {
        Self { asking: self.asking.start..self.asking.end.min(self.asking.start + most), ..self }
    }

    pub fn with_rays(mut self, count: usize) -> Self {
        self.rays = self.scene.rays(count);
        self
    }

    pub fn looking_for(mut self, groups: Groups) -> Self {
        self.groups = groups;
        self.step();
        self
    }

    pub fn layout(&self) -> Layout {
        self.scene.layout
    }

    pub fn bodies(&self) -> &[Body] {
        &self.scene.bodies[self.stored.clone()]
    }

    /// The positions of the bodies that queries may find.
    pub fn points(&self) -> &[[f32; 2]] {
        if self.groups == Groups::ALL {
            &self.scene.positions[self.stored.clone()]
        } else {
            &self.wanted
        }
    }

    pub fn askers(&self) -> &[[f32; 2]] {
        &self.scene.positions[self.asking.clone()]
    }
}

impl Frames for Frame {
    fn step(&mut self) {
        self.scene.step();
        self.rays = self.scene.rays(self.rays.len());
        if self.groups != Groups::ALL {
            let wanted = self.bodies().iter().filter(|body| body.groups().intersects(self.groups));
            self.wanted = wanted.map(Body::position).collect();
        }
    }

    fn population(&self) -> usize {
        self.scene.bodies.len()
    }
}
