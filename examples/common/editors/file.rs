//! Which editor a file is from. Its contents decide, and not its name.

use std::path::Path;

use super::super::failure::Failure;
use super::super::text::Text;
use super::layer::Level;
use super::{json, ldtk, tiled, tmx};

/// Tiled's maps and tilesets have this, and LDtk's projects do not.
#[derive(serde::Deserialize)]
struct Sign {
    tilewidth: Option<serde::de::IgnoredAny>,
}

pub fn is_from_an_editor(text: &Text) -> bool {
    text.content().trim_start().starts_with(['<', '{'])
}

/// At least one level. An LDtk project's separate level files are looked for in `folder`.
pub fn read(text: &Text, folder: &Path) -> Result<Vec<Level>, Failure> {
    let map = match text.content().trim_start().chars().next() {
        Some('<') => tmx::read(text)?,
        Some('{') => match json::parse::<Sign>(text, "whole, valid JSON")?.tilewidth {
            Some(_) => json::parse(text, "a valid Tiled map")?,
            None => return ldtk::read(text, folder),
        },
        _ => return Err(text.failure("it is neither a Tiled map nor an LDtk project")),
    };
    let layers = tiled::layers_of(map).map_err(|cause| text.failure(cause))?;
    Ok(vec![Level { name: "map".into(), layers }])
}
