//! Tiled maps, through the `tiled` crate.

use std::cell::Cell;
use std::io::{self, Cursor};
use std::path::Path;

use tiled::{ChunkData, LayerTileData, LayerType, Loader, TileLayer};

use super::super::failure::Failure;
use super::super::text::Text;
use super::{Budget, Layer, Level, tiled_check};

/// A tile's number needs neither its tileset nor any template, so the map loads without them.
const NO_TILESET: &str =
    r#"<tileset name="" tilewidth="1" tileheight="1" tilecount="1" columns="1"/>"#;
const NO_TEMPLATE: &str = r#"<template><object id="1"/></template>"#;

/// A layer with its name, and how far it and its groups are offset.
type Placed<'a> = (String, [f32; 2], TileLayer<'a>);

pub fn read(text: &Text) -> Result<Level, Failure> {
    tiled_check::check(text)?;
    let is_first = Cell::new(true);
    let open = |path: &Path| -> io::Result<Cursor<&str>> {
        Ok(Cursor::new(match path.extension().and_then(|end| end.to_str()) {
            _ if is_first.replace(false) => text.content(),
            Some("tx" | "tj") => NO_TEMPLATE,
            _ => NO_TILESET,
        }))
    };
    let map = Loader::with_reader(open).load_tmx_map("/map.tmx");
    let map = map.map_err(|error| text.failure(format!("it is not a sound Tiled map: {error}")))?;
    let mut placed = Vec::new();
    gather(map.layers(), [0.0; 2], &mut placed);

    // The layers of an infinite map share the box around all their tiles, so that they line up.
    let (low, high) = match bounds(&placed) {
        Some(bounds) => bounds,
        None => ([0; 2], [map.width, map.height].map(|side| i64::from(side.max(1)) - 1)),
    };
    let cell_size = [map.tile_width, map.tile_height].map(|side| side as f32);
    let mut budget = Budget::default();
    let layer = |(name, offset, tiles): Placed| {
        let (low, high) = match &tiles {
            TileLayer::Finite(own) => {
                ([0; 2], [own.width(), own.height()].map(|n| i64::from(n) - 1))
            }
            TileLayer::Infinite(_) => (low, high),
        };
        let size = [0, 1].map(|axis| (high[axis] - low[axis] + 1) as u64);
        budget.spend(size[0], size[1]).map_err(|cause| text.failure(cause))?;
        let places = (low[1]..=high[1]).flat_map(|y| (low[0]..=high[0]).map(move |x| (x, y)));
        let number = |(x, y): (i64, i64)| {
            tiles.get_tile(x as i32, y as i32).map_or(0, |tile| LayerTileData::id(&tile) + 1)
        };
        let top_left = [0, 1].map(|axis| low[axis] as f32 * cell_size[axis] + offset[axis]);
        let (size, cells) = (size.map(|side| side as u32), places.map(number).collect());
        Ok(Layer { name, size, cell_size, top_left, cells })
    };
    let layers = placed.into_iter().map(layer).collect::<Result<_, Failure>>()?;
    Ok(Level { name: "map".into(), layers })
}

fn gather<'a>(
    layers: impl Iterator<Item = tiled::Layer<'a>>,
    [x, y]: [f32; 2],
    placed: &mut Vec<Placed<'a>>,
) {
    for layer in layers {
        let offset = [x + layer.offset_x, y + layer.offset_y];
        match layer.layer_type() {
            LayerType::Tiles(tiles) => placed.push((layer.name.clone(), offset, tiles)),
            LayerType::Group(group) => gather(group.layers(), offset, placed),
            LayerType::Objects(_) | LayerType::Image(_) => {}
        }
    }
}

/// The lowest and the highest column and row with a tile, in any infinite layer.
fn bounds(placed: &[Placed]) -> Option<([i64; 2], [i64; 2])> {
    let (side, mut bounds) = (ChunkData::WIDTH as i32, None);
    for (_, _, tiles) in placed {
        let TileLayer::Infinite(tiles) = tiles else { continue };
        for ((left, top), chunk) in tiles.chunks() {
            let places = (0..side).flat_map(|y| (0..side).map(move |x| (x, y)));
            for (x, y) in places.filter(|&(x, y)| chunk.get_tile(x, y).is_some()) {
                let at = [left * side + x, top * side + y].map(i64::from);
                let (low, high) = bounds.unwrap_or((at, at));
                bounds =
                    Some(([0, 1].map(|i| at[i].min(low[i])), [0, 1].map(|i| at[i].max(high[i]))));
            }
        }
    }
    bounds
}
