//! The numbers that a scene takes for a setting.

use std::fmt::{self, Display};

use serde::Serialize;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Range {
    pub least: f32,
    #[serde(skip)]
    pub usual: f32,
    pub most: f32,
    pub is_whole: bool,
}

impl Range {
    pub const fn any(least: f32, usual: f32, most: f32) -> Self {
        Self { least, usual, most, is_whole: false }
    }

    pub const fn whole(least: u32, usual: u32, most: u32) -> Self {
        Self { is_whole: true, ..Self::any(least as f32, usual as f32, most as f32) }
    }

    pub fn nearest(self, value: f32) -> f32 {
        let value = value.clamp(self.least, self.most);
        if self.is_whole { value.round() } else { value }
    }
}

impl Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} to {}", self.least, self.most)
    }
}
