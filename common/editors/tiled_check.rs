//! Looks a map over before the `tiled` crate gets it. That crate trusts its input: it panics on a
//! short layer, unpacks without a limit, and takes a tile from no tileset for an empty cell.

use std::borrow::Cow;
use std::io::{self, Read};
use std::str::FromStr;

use base64::prelude::{BASE64_STANDARD, Engine};
use quick_xml::events::{BytesStart, Event};

use super::super::failure::{Failure, quote};
use super::super::text::Text;
use super::Budget;

/// The crate reads groups by recursion.
const DEEPEST: usize = 64;
/// A chunk's place and size are within this, so that their sum fits an `i32`.
const FURTHEST: i32 = 1 << 29;
/// The high bits of a tile say how it is flipped.
const FLIPS: u32 = 0b111 << 29;

#[derive(Default)]
struct Survey {
    budget: Budget,
    depth: usize,
    is_infinite: bool,
    /// The number of the first tile of any tileset.
    first_tile: Option<u32>,
    /// Of the layer or the chunk that is open.
    size: [u32; 2],
    encoding: Option<String>,
    compression: Option<String>,
    /// What the open element has held so far, if it is one that holds tiles.
    tiles: Option<String>,
    has_data: bool,
}

pub fn check(text: &Text) -> Result<(), Failure> {
    let (mut reader, mut survey) = (quick_xml::Reader::from_str(text.content()), Survey::default());
    reader.expand_empty_elements(true);
    let mut has_map = false;
    loop {
        let outcome = match reader.read_event() {
            Ok(Event::Start(element)) => survey.open(&element).map(|()| has_map = true),
            Ok(Event::End(element)) => survey.close(element.name().as_ref()),
            Ok(Event::Text(part)) => survey.hold(&part),
            Ok(Event::CData(part)) => survey.hold(&part),
            Ok(Event::Eof) if has_map && survey.depth == 0 => return Ok(()),
            Ok(Event::Eof) => Err("the file is cut: it ends before </map>".into()),
            Ok(_) => Ok(()),
            Err(error) => Err(format!("the XML is damaged: {error}")),
        };
        outcome.map_err(|cause| {
            let before = text.content().bytes().take(reader.buffer_position());
            text.failure_at(1 + before.filter(|&byte| byte == b'\n').count(), cause)
        })?;
    }
}

impl Survey {
    fn open(&mut self, element: &BytesStart) -> Result<(), String> {
        self.depth += 1;
        match element.name().as_ref() {
            _ if self.depth > DEEPEST => return Err(format!("it nests over {DEEPEST} deep")),
            b"map" if self.depth == 1 => {
                let orientation = attribute(element, "orientation").unwrap_or_default();
                if orientation != "orthogonal" {
                    let rule = "sectors are rectangles, so only an orthogonal map can be loaded";
                    return Err(format!(
                        "the map's orientation is {}: {rule}",
                        quote(&orientation)
                    ));
                }
                size(element, ["tilewidth", "tileheight"])?;
                self.is_infinite = attribute(element, "infinite").is_some_and(|flag| flag == "1");
            }
            b"tileset" if self.depth == 1 => {
                return Err("it is a tileset: give a map that uses it".into());
            }
            name if self.depth == 1 => {
                let name = quote(&String::from_utf8_lossy(name));
                return Err(format!("it is not a Tiled map: it starts with {name}, and not <map>"));
            }
            _ if self.tiles.is_some() => return Err(self.unknown_format()),
            b"tileset" => {
                let first = number(element, "firstgid")?;
                self.first_tile = Some(self.first_tile.unwrap_or(first).min(first));
            }
            b"layer" if !self.is_infinite => {
                (self.size, self.has_data) = (size(element, ["width", "height"])?, false);
                self.budget.spend(self.size[0].into(), self.size[1].into())?;
            }
            b"data" if self.size != [0; 2] || self.is_infinite => {
                self.encoding = attribute(element, "encoding");
                self.compression = attribute(element, "compression");
                (self.tiles, self.has_data) = ((!self.is_infinite).then(String::new), true);
            }
            b"chunk" => {
                for axis in ["x", "y"] {
                    if !(-FURTHEST..=FURTHEST).contains(&number(element, axis)?) {
                        return Err(format!("the chunk's {axis} is beyond the limit of ±2^29"));
                    }
                }
                (self.size, self.tiles) =
                    (size(element, ["width", "height"])?, Some(String::new()));
                // The crate keeps whole blocks of 16 × 16.
                let [columns, rows] = self.size.map(|side| u64::from(side).next_multiple_of(16));
                self.budget.spend(columns, rows)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn hold(&mut self, part: &[u8]) -> Result<(), String> {
        self.tiles.iter_mut().for_each(|tiles| tiles.push_str(&String::from_utf8_lossy(part)));
        Ok(())
    }

    fn close(&mut self, name: &[u8]) -> Result<(), String> {
        self.depth = self.depth.saturating_sub(1);
        if name == b"layer" && std::mem::take(&mut self.size) != [0; 2] && !self.has_data {
            return Err("the layer has no <data>".into());
        }
        let Some(tiles) = self.tiles.take() else { return Ok(()) };
        let ([columns, rows], first) = (self.size, self.first_tile.unwrap_or(u32::MAX));
        let wanted = columns as usize * rows as usize;
        let tiles = self.decode(tiles.trim(), wanted + 1)?;
        if tiles.len() != wanted {
            let found = if tiles.len() > wanted { "more".into() } else { tiles.len().to_string() };
            return Err(format!(
                "{columns} × {rows} cells need {wanted} tiles, and there are {found}"
            ));
        }
        match tiles.iter().map(|tile| tile & !FLIPS).find(|tile| (1..first).contains(tile)) {
            Some(tile) => Err(format!("tile {tile} is in none of the map's tilesets")),
            None => Ok(()),
        }
    }

    /// Up to `most` tiles.
    fn decode(&self, tiles: &str, most: usize) -> Result<Vec<u32>, String> {
        let packed = match self.encoding.as_deref() {
            Some("base64") => BASE64_STANDARD.decode(tiles).map_err(|error| damaged(&error))?,
            Some("csv") => {
                let bad =
                    |tile: &str| format!("a tile is {}: it must be a whole number", quote(tile));
                let tiles = tiles.split(',').map(str::trim).take(most);
                return tiles.map(|tile| tile.parse().map_err(|_| bad(tile))).collect();
            }
            _ => return Err(self.unknown_format()),
        };
        let unpack = |reader: &mut dyn Read| -> io::Result<Vec<u8>> {
            let mut bytes = Vec::new();
            reader.take(4 * most as u64).read_to_end(&mut bytes).map(|_| bytes)
        };
        let bytes = match self.compression.as_deref() {
            None => unpack(&mut &packed[..]),
            Some("zlib") => unpack(&mut flate2::bufread::ZlibDecoder::new(&packed[..])),
            Some("gzip") => unpack(&mut flate2::bufread::GzDecoder::new(&packed[..])),
            Some("zstd") => zstd::Decoder::new(&packed[..]).and_then(|mut zstd| unpack(&mut zstd)),
            Some(_) => return Err(self.unknown_format()),
        };
        let bytes = bytes.map_err(|error| damaged(&error))?;
        Ok(bytes.as_chunks().0.iter().map(|&tile| u32::from_le_bytes(tile)).collect())
    }

    fn unknown_format(&self) -> String {
        let format = self.compression.as_deref().or(self.encoding.as_deref()).unwrap_or("XML");
        format!("the tiles are in the format {}: save the map with CSV or Base64", quote(format))
    }
}

fn damaged(cause: &dyn std::error::Error) -> String {
    format!("the tiles are damaged: {cause}")
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    element.try_get_attribute(name).ok()??.unescape_value().ok().map(Cow::into_owned)
}

fn number<T: FromStr>(element: &BytesStart, name: &str) -> Result<T, String> {
    let text = attribute(element, name).ok_or_else(|| format!("the {name} is missing"))?;
    text.parse().map_err(|_| format!("the {name} is {}: it must be a whole number", quote(&text)))
}

fn size(element: &BytesStart, names: [&str; 2]) -> Result<[u32; 2], String> {
    let [width, height] = names.map(|name| match number(element, name) {
        Ok(0) => Err(format!("the {name} is 0: it must be at least 1")),
        other => other,
    });
    Ok([width?, height?])
}
