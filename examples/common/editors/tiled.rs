//! A Tiled map as both of its forms hold it, and how it is laid out in cells.

use serde::Deserialize;

use super::super::failure::quote;
use super::layer::{Budget, Kind, Layer};
use super::objects::Object;
use super::outline::{self, Outline};
use super::{json, tile_data};

/// The four high bits of a global tile id say how the tile is flipped and turned.
const FLAGS: u32 = 0b1111 << 28;

/// A map, a group, a layer or a chunk of a layer, with the names of the JSON form.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub r#type: String,
    pub name: String,
    pub orientation: String,
    pub infinite: bool,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub offsetx: f32,
    pub offsety: f32,
    /// A chunk's first column and row.
    pub x: f64,
    pub y: f64,
    pub width: u32,
    pub height: u32,
    pub encoding: String,
    pub compression: String,
    /// The tiles, left as text until their number is known to be within the limit.
    #[serde(deserialize_with = "json::string_or_list")]
    pub data: String,
    pub chunks: Vec<Node>,
    pub layers: Vec<Node>,
    pub objects: Vec<Object>,
    /// Why an object is missing.
    #[serde(skip)]
    pub omission: Option<String>,
}

/// A layer whose cells are not yet laid out.
struct Decoded {
    node: Node,
    /// The global ids in each of the node's chunks.
    ids: Vec<Vec<u32>>,
    outlines: Vec<Outline>,
}

pub fn layers_of(mut map: Node) -> Result<Vec<Layer>, String> {
    if map.r#type == "tileset" {
        return Err("it is a tileset: give a map that uses it".into());
    }
    if map.orientation != "orthogonal" {
        let rule = "sectors are rectangles, so only an orthogonal map can be loaded";
        return Err(format!("the map's orientation is {}: {rule}", quote(&map.orientation)));
    }
    let cell_size = [map.tilewidth, map.tileheight].map(|side| side as f32);
    if cell_size.contains(&0.0) {
        return Err("the tilewidth and the tileheight must be at least 1".into());
    }
    let mut budget = Budget::default();
    let nodes = ungrouped(std::mem::take(&mut map.layers), [0.0; 2]);
    let decode = |node| Decoded::new(node, &map, &mut budget);
    let layers: Vec<_> = nodes.into_iter().map(decode).collect::<Result<_, _>>()?;

    // The layers of an infinite map share the box around all they hold, so that they line up.
    let outlines = layers.iter().flat_map(|layer| &layer.outlines);
    let tiles = layers.iter().flat_map(Decoded::tiles).map(|(cell, _)| cell);
    let held = tiles.chain(outlines.clone().flat_map(Outline::corner_cells));
    let own = ([0; 2], [map.width, map.height].map(|side| side.max(1).into()));
    let whole = map.infinite.then(|| bounds(held)).flatten().unwrap_or(own);
    outline::check_work(outlines, whole)?;

    let mut budget = Budget::default();
    let lay_out = |layer: Decoded| {
        let Node { offsetx, offsety, .. } = layer.node;
        let (kind, (low, size), offset) = match &layer.node.chunks[..] {
            _ if layer.node.r#type == "objectgroup" => (Kind::Objects, whole, [0.0; 2]),
            [one] if !map.infinite => {
                (Kind::Tiles, ([0; 2], [one.width, one.height].map(u64::from)), [offsetx, offsety])
            }
            _ => (Kind::Tiles, whole, [offsetx, offsety]),
        };
        budget.spend(size[0], size[1])?;
        let mut cells = vec![0; (size[0] * size[1]) as usize];
        let mut set = |[x, y]: [i64; 2], value| {
            cells[((y - low[1]) * size[0] as i64 + x - low[0]) as usize] = value;
        };
        layer.tiles().for_each(|(cell, id)| set(cell, id));
        layer.outlines.iter().for_each(|outline| outline.fill((low, size), |cell| set(cell, 1)));
        let top_left = [0, 1].map(|axis| low[axis] as f32 * cell_size[axis] + offset[axis]);
        let (Node { name, omission, .. }, size) = (layer.node, size.map(|side| side as u32));
        Ok(Layer { name, kind, size, cell_size, top_left, cells, omission })
    };
    layers.into_iter().map(lay_out).collect()
}

/// The layers of tiles and of objects, each with the offset of its groups added to its own.
fn ungrouped(nodes: Vec<Node>, [x, y]: [f32; 2]) -> Vec<Node> {
    let leaves = |mut node: Node| {
        (node.offsetx, node.offsety) = (x + node.offsetx, y + node.offsety);
        match &*node.r#type {
            "tilelayer" | "objectgroup" => vec![node],
            _ => ungrouped(node.layers, [node.offsetx, node.offsety]),
        }
    };
    nodes.into_iter().flat_map(leaves).collect()
}

impl Decoded {
    fn new(mut node: Node, map: &Node, budget: &mut Budget) -> Result<Self, String> {
        if !map.infinite || node.r#type != "tilelayer" {
            let (width, height, data) = (node.width, node.height, std::mem::take(&mut node.data));
            let only = Node { width, height, data, ..Node::default() };
            node.chunks = Vec::from_iter((node.r#type == "tilelayer").then_some(only));
        }
        let ids = node.chunks.iter().map(|chunk| {
            budget.spend(chunk.width.into(), chunk.height.into())?;
            let format = [&*node.encoding, &*node.compression];
            tile_data::decode(&chunk.data, format, [chunk.width, chunk.height])
        });
        let ids = ids.collect::<Result<_, _>>();
        let ids = ids.map_err(|cause| format!("layer {}: {cause}", quote(&node.name)))?;
        let mut outlines = Vec::new();
        for object in node.objects.drain(..) {
            match object.outline([node.offsetx, node.offsety], [map.tilewidth, map.tileheight]) {
                Ok(outline) => outlines.extend(outline),
                Err(cause) => node.omission = Some(cause),
            }
        }
        Ok(Self { node, ids, outlines })
    }

    /// The column, row and global id of each tile.
    fn tiles(&self) -> impl Iterator<Item = ([i64; 2], u32)> {
        self.node.chunks.iter().zip(&self.ids).flat_map(|(chunk, ids)| {
            let [left, top] = [chunk.x, chunk.y].map(|first| i64::from(first as i32));
            let columns = i64::from(chunk.width);
            let set = (0..).zip(ids.iter().map(|id| id & !FLAGS)).filter(|&(_, id)| id != 0);
            set.map(move |(n, id)| ([left + n % columns, top + n / columns], id))
        })
    }
}

/// The lowest column and row, and the size of the box from there around all the cells.
fn bounds(cells: impl Iterator<Item = [i64; 2]>) -> Option<([i64; 2], [u64; 2])> {
    let (low, high) = cells.map(|cell| (cell, cell)).reduce(|(low, high), ([x, y], _)| {
        ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)])
    })?;
    Some((low, [0, 1].map(|axis| low[axis].abs_diff(high[axis]) + 1)))
}
