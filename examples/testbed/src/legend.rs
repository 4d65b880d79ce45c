//! What each colour of the picture means. The page sets it as text.

use serde_json::{Value, json};

use crate::common::canvas::Colour;

pub struct Key {
    /// The class of its swatch in the page's style sheet.
    shape: &'static str,
    colour: Colour,
    text: &'static str,
}

impl Key {
    pub const fn disc(colour: Colour, text: &'static str) -> Self {
        Self { shape: "disc", colour, text }
    }

    pub const fn ring(colour: Colour, text: &'static str) -> Self {
        Self { shape: "ring", colour, text }
    }

    pub const fn arrow(colour: Colour, text: &'static str) -> Self {
        Self { shape: "arrow", colour, text }
    }

    pub const fn line(colour: Colour, text: &'static str) -> Self {
        Self { shape: "line", colour, text }
    }

    pub const fn frame(colour: Colour, text: &'static str) -> Self {
        Self { shape: "frame", colour, text }
    }

    pub const fn area(colour: Colour, text: &'static str) -> Self {
        Self { shape: "area", colour, text }
    }

    /// An area through which the ground shows.
    pub const fn tint(colour: Colour, text: &'static str) -> Self {
        Self::area(colour.with_opacity(0.5), text)
    }

    pub fn to_json(&self) -> Value {
        json!({ "shape": self.shape, "colour": self.colour.to_css(), "text": self.text })
    }
}
