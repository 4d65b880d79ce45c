//! The IntGrid and tile layers of an LDtk project. An auto-layer only decorates an IntGrid.

use std::path::{Component, Path};

use serde::Deserialize;

use super::super::failure::{Failure, quote};
use super::super::text::Text;
use super::json;
use super::layer::{Budget, Kind, Layer, Level};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Project {
    world_layout: Option<String>,
    #[serde(default)]
    levels: Vec<SavedLevel>,
    /// A project of several worlds keeps its levels in them.
    #[serde(default)]
    worlds: Vec<Project>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SavedLevel {
    identifier: String,
    world_x: f32,
    world_y: f32,
    px_wid: Option<f32>,
    px_hei: Option<f32>,
    layer_instances: Option<Vec<SavedLayer>>,
    external_rel_path: Option<String>,
}

/// A layer that is skipped needs none of its fields.
#[derive(Default, Deserialize)]
#[serde(default)]
struct SavedLayer {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__cWid")]
    columns: u32,
    #[serde(rename = "__cHei")]
    rows: u32,
    #[serde(rename = "__gridSize")]
    cell_size: u32,
    #[serde(rename = "__pxTotalOffsetX")]
    offset_x: f32,
    #[serde(rename = "__pxTotalOffsetY")]
    offset_y: f32,
    #[serde(rename = "intGridCsv")]
    cells: Vec<u32>,
    /// Where tiles are stacked, the top one comes last.
    #[serde(rename = "gridTiles")]
    tiles: Vec<Tile>,
}

#[derive(Deserialize)]
struct Tile {
    /// From the layer's top left.
    px: [i64; 2],
    #[serde(rename = "t")]
    id: u32,
}

pub fn read(text: &Text, folder: &Path) -> Result<Vec<Level>, Failure> {
    let mut project: Project = json::parse(text, "a valid LDtk project")?;
    let (worlds, mut placed) = (std::mem::take(&mut project.worlds), Vec::new());
    for mut world in std::iter::once(project).chain(worlds) {
        world.line_up().map_err(|cause| text.failure(cause))?;
        placed.append(&mut world.levels);
    }
    let (mut levels, mut budget) = (Vec::new(), Budget::default());
    for level in placed {
        let fail =
            |cause: String| text.failure(format!("level {}: {cause}", quote(&level.identifier)));
        let saved = match (level.layer_instances, &level.external_rel_path) {
            (Some(layers), _) => layers,
            (None, Some(path)) if is_below(path.as_ref()) => {
                let own: SavedLevel =
                    json::parse(&Text::read(&folder.join(path))?, "a valid LDtk level")?;
                own.layer_instances.unwrap_or_default()
            }
            (None, Some(path)) => {
                let path = quote(path);
                return Err(fail(format!("its file {path} is outside the project's folder")));
            }
            (None, None) => return Err(fail("it has neither layers nor a file of its own".into())),
        };
        let place = [level.world_x, level.world_y];
        let read = saved.into_iter().filter(|layer| ["IntGrid", "Tiles"].contains(&&*layer.kind));
        let layers = read.map(|layer| layer.placed(place, &mut budget).map_err(fail));
        levels.push(Level { layers: layers.collect::<Result<_, _>>()?, name: level.identifier });
    }
    if levels.is_empty() {
        return Err(text.failure("it has no levels: give the project's .ldtk file"));
    }
    Ok(levels)
}

impl Project {
    /// A linear world saves no places for its levels: each begins where the one before it ends.
    fn line_up(&mut self) -> Result<(), String> {
        let (axis, field) = match self.world_layout.as_deref() {
            Some("LinearHorizontal") => (0, "pxWid"),
            Some("LinearVertical") => (1, "pxHei"),
            _ => return Ok(()),
        };
        let mut place = [0.0; 2];
        for level in &mut self.levels {
            [level.world_x, level.world_y] = place;
            let name = quote(&level.identifier);
            let missing = format!("level {name} has no {field}, which a linear world needs");
            place[axis] += [level.px_wid, level.px_hei][axis].ok_or(missing)?;
        }
        Ok(())
    }
}

impl SavedLayer {
    fn placed(self, [x, y]: [f32; 2], budget: &mut Budget) -> Result<Layer, String> {
        let Self { name, columns, rows, cell_size, mut cells, .. } = self;
        budget.spend(columns.into(), rows.into())?;
        let kind = if self.kind == "Tiles" { Kind::Tiles } else { Kind::IntGrid };
        if kind == Kind::Tiles && cell_size > 0 {
            cells = vec![0; columns as usize * rows as usize];
            for Tile { px, id } in self.tiles {
                let [x, y] = px.map(|pixels| pixels.div_euclid(cell_size.into()));
                if (0..columns.into()).contains(&x) && (0..rows.into()).contains(&y) {
                    cells[(y * i64::from(columns) + x) as usize] = id.saturating_add(1);
                }
            }
        }
        let found = cells.len();
        if found == 0 || found != columns as usize * rows as usize || cell_size == 0 {
            let claim = format!("{columns} × {rows} cells of size {cell_size}");
            return Err(format!("layer {} has {found} values for {claim}", quote(&name)));
        }
        let top_left = [x + self.offset_x, y + self.offset_y];
        let (size, cell_size) = ([columns, rows], [cell_size as f32; 2]);
        Ok(Layer { name, kind, size, cell_size, top_left, cells, omission: None })
    }
}

fn is_below(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}
