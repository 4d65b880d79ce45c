//! The tile layers of a Tiled map, in one pass over its XML. Every other element is skipped unread.

use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};

use super::super::failure::{Failure, quote};
use super::super::text::Text;
use super::{Budget, Layer, Level, tile_data};

/// The four high bits of a global tile id say how the tile is flipped and turned.
const FLAGS: u32 = 0b1111 << 28;
const SIZE: [&str; 2] = ["width", "height"];
const CUT: &str = "the file is cut: it ends before </map>";

struct Parser<'a> {
    xml: quick_xml::Reader<&'a [u8]>,
    /// The text since it was last cleared, still escaped.
    text: String,
    budget: Budget,
}

/// A finite map's layer is one chunk.
struct Chunk {
    corner: [i32; 2],
    size: [u32; 2],
    ids: Vec<u32>,
}

pub fn read(text: &Text) -> Result<Level, Failure> {
    let mut xml = quick_xml::Reader::from_str(text.content());
    xml.expand_empty_elements(true);
    let mut parser = Parser { xml, text: String::new(), budget: Budget::default() };
    let layers = parser.read_map().map_err(|cause| {
        let before = text.content().bytes().take(parser.xml.buffer_position());
        text.failure_at(1 + before.filter(|&byte| byte == b'\n').count(), cause)
    })?;
    Ok(Level { name: "map".into(), layers })
}

impl<'a> Parser<'a> {
    fn read_map(&mut self) -> Result<Vec<Layer>, String> {
        let map = self.next_child(&[])?.ok_or(CUT)?;
        match &*String::from_utf8_lossy(map.name().as_ref()) {
            "map" => {}
            "tileset" => return Err("it is a tileset: give a map that uses it".into()),
            name => {
                let name = quote(name);
                return Err(format!("it is not a Tiled map: it starts with {name}, and not <map>"));
            }
        }
        let orientation = attribute(&map, "orientation")?;
        if orientation != "orthogonal" {
            let rule = "sectors are rectangles, so only an orthogonal map can be loaded";
            return Err(format!("the map's orientation is {}: {rule}", quote(&orientation)));
        }
        let cell_size = size(&map, ["tilewidth", "tileheight"])?.map(|side| side as f32);
        let is_infinite = attribute(&map, "infinite")? == "1";

        // An offset for the map, and one for each group that is open.
        let (mut offsets, mut first_ids, mut layers) = (vec![[0.0; 2]], Vec::new(), Vec::new());
        while let Some(&outer) = offsets.last() {
            match self.next_child(&[b"group", b"tileset", b"layer"])? {
                None => drop(offsets.pop()),
                Some(group) if group.name().0 == b"group" => offsets.push(offset(&group, outer)?),
                Some(tileset) if tileset.name().0 == b"tileset" => {
                    first_ids.push(number::<u32>(&tileset, "firstgid", None)?);
                    self.skip(&tileset)?;
                }
                Some(layer) => {
                    let (name, offset) = (attribute(&layer, "name")?, offset(&layer, outer)?);
                    layers.push((name, offset, self.read_chunks(&layer, is_infinite)?));
                }
            }
        }
        first_ids.sort_unstable();

        // The layers of an infinite map share the box around all their tiles, so that they line up.
        let shared = is_infinite.then(|| {
            let own = size(&map, SIZE).unwrap_or([1; 2]).map(u64::from);
            bounds(layers.iter().flat_map(|(_, _, chunks)| chunks)).unwrap_or(([0; 2], own))
        });
        let mut budget = Budget::default();
        let layer = |(name, offset, chunks): (String, [f32; 2], Vec<Chunk>)| {
            let (low, size) = shared.unwrap_or_else(|| ([0; 2], chunks[0].size.map(u64::from)));
            budget.spend(size[0], size[1])?;
            let mut cells = vec![0; (size[0] * size[1]) as usize];
            for ([x, y], id) in chunks.iter().flat_map(Chunk::tiles) {
                let first = first_ids[..first_ids.partition_point(|&n| n <= id)].last();
                let first = first.ok_or_else(|| {
                    format!("layer {}: tile {id} is in none of the map's tilesets", quote(&name))
                })?;
                cells[((y - low[1]) * size[0] as i64 + x - low[0]) as usize] = id - first + 1;
            }
            let top_left = [0, 1].map(|axis| low[axis] as f32 * cell_size[axis] + offset[axis]);
            Ok(Layer { name, size: size.map(|side| side as u32), cell_size, top_left, cells })
        };
        layers.into_iter().map(layer).collect()
    }

    fn read_chunks(&mut self, layer: &BytesStart, is_infinite: bool) -> Result<Vec<Chunk>, String> {
        let mut chunks = Vec::new();
        while let Some(data) = self.next_child(&[b"data"])? {
            let format = [attribute(&data, "encoding")?, attribute(&data, "compression")?];
            if is_infinite {
                while let Some(chunk) = self.next_child(&[b"chunk"])? {
                    let corner = [number(&chunk, "x", None)?, number(&chunk, "y", None)?];
                    chunks.push(self.read_chunk(corner, size(&chunk, SIZE)?, &format)?);
                }
            } else {
                chunks = vec![self.read_chunk([0; 2], size(layer, SIZE)?, &format)?];
            }
        }
        if chunks.is_empty() && !is_infinite {
            return Err("the layer has no <data>".into());
        }
        Ok(chunks)
    }

    /// The tiles in the open element.
    fn read_chunk(
        &mut self,
        corner: [i32; 2],
        size @ [columns, rows]: [u32; 2],
        format: &[String; 2],
    ) -> Result<Chunk, String> {
        self.budget.spend(columns.into(), rows.into())?;
        let (wanted, mut ids) = (columns as usize * rows as usize, Vec::new());
        self.text.clear();
        while let Some(tile) = self.next_child(&[b"tile"])? {
            ids.push(number(&tile, "gid", Some(0))?);
            self.skip(&tile)?;
        }
        let text = quick_xml::escape::unescape(&self.text).map_err(damaged)?;
        ids.extend(tile_data::decode(&text, format, wanted + 1)?);
        let found = match ids.len() {
            found if found == wanted => return Ok(Chunk { corner, size, ids }),
            found if found < wanted => found.to_string(),
            _ => "more".into(),
        };
        Err(format!("{columns} × {rows} cells need {wanted} tiles, and there are {found}"))
    }

    /// Opens the open element's next child, or else closes it. If there are `names`, it skips the
    /// children that have another.
    fn next_child(&mut self, names: &[&[u8]]) -> Result<Option<BytesStart<'a>>, String> {
        loop {
            match self.xml.read_event().map_err(damaged)? {
                Event::Start(child) if names.is_empty() || names.contains(&child.name().0) => {
                    return Ok(Some(child));
                }
                Event::Start(other) => self.skip(&other)?,
                Event::End(_) => return Ok(None),
                Event::Text(part) => self.text += &String::from_utf8_lossy(&part),
                Event::CData(part) => self.text += &String::from_utf8_lossy(&part),
                Event::Eof => return Err(CUT.into()),
                _ => {}
            }
        }
    }

    fn skip(&mut self, element: &BytesStart) -> Result<(), String> {
        match self.xml.read_to_end(element.name()) {
            Err(quick_xml::Error::UnexpectedEof(_)) => Err(CUT.into()),
            other => other.map(drop).map_err(damaged),
        }
    }
}

impl Chunk {
    /// The column, row and global id of each cell that is set.
    fn tiles(&self) -> impl Iterator<Item = ([i64; 2], u32)> {
        let ([left, top], columns) = (self.corner.map(i64::from), i64::from(self.size[0]));
        let set = (0..).zip(self.ids.iter().map(|id| id & !FLAGS)).filter(|&(_, id)| id != 0);
        set.map(move |(n, id)| ([left + n % columns, top + n / columns], id))
    }
}

/// The lowest column and row with a tile, and the size of the box from there around them all.
fn bounds<'a>(chunks: impl Iterator<Item = &'a Chunk> + Clone) -> Option<([i64; 2], [u64; 2])> {
    let along = |axis: usize| chunks.clone().flat_map(Chunk::tiles).map(move |(at, _)| at[axis]);
    let (low, high) = ([along(0).min()?, along(1).min()?], [along(0).max()?, along(1).max()?]);
    Some((low, [0, 1].map(|axis| low[axis].abs_diff(high[axis]) + 1)))
}

fn damaged(error: impl std::error::Error) -> String {
    format!("the XML is damaged: {:.100}", error.to_string())
}

/// Empty if it is missing.
fn attribute(element: &BytesStart, name: &str) -> Result<String, String> {
    let Some(found) = element.try_get_attribute(name).map_err(damaged)? else {
        return Ok(String::new());
    };
    Ok(found.unescape_value().map_err(damaged)?.into_owned())
}

fn number<T: FromStr>(element: &BytesStart, name: &str, default: Option<T>) -> Result<T, String> {
    match attribute(element, name)?.trim() {
        "" => default.ok_or_else(|| format!("the {name} is missing")),
        text => {
            text.parse().map_err(|_| format!("the {name} {} is not a valid number", quote(text)))
        }
    }
}

fn size(element: &BytesStart, names: [&str; 2]) -> Result<[u32; 2], String> {
    let [width, height] = names.map(|name| match number(element, name, None) {
        Ok(0) => Err(format!("the {name} is 0: it must be at least 1")),
        other => other,
    });
    Ok([width?, height?])
}

fn offset(element: &BytesStart, [x, y]: [f32; 2]) -> Result<[f32; 2], String> {
    Ok([x + number(element, "offsetx", Some(0.0))?, y + number(element, "offsety", Some(0.0))?])
}
