//! The IntGrid layers of an LDtk project.

use std::path::{Component, Path};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::super::failure::{Failure, quote};
use super::super::text::Text;
use super::{Budget, Layer, Level};

#[derive(Deserialize)]
struct Project {
    #[serde(default)]
    levels: Vec<SavedLevel>,
    /// A project of several worlds keeps its levels in them.
    #[serde(default)]
    worlds: Vec<Project>,
    /// Only a Tiled map that was exported as JSON has this.
    tiledversion: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SavedLevel {
    identifier: String,
    world_x: f32,
    world_y: f32,
    layer_instances: Option<Vec<SavedLayer>>,
    external_rel_path: Option<String>,
}

#[derive(Deserialize)]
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
}

pub fn read(text: &Text, folder: &Path) -> Result<Vec<Level>, Failure> {
    let project: Project = parse(text)?;
    if project.tiledversion.is_some() {
        return Err(text.failure("it is a Tiled map in JSON: save it as .tmx"));
    }
    let in_worlds = project.worlds.into_iter().flat_map(|world| world.levels);
    let (mut levels, mut budget) = (Vec::new(), Budget::default());
    for level in project.levels.into_iter().chain(in_worlds) {
        let fail =
            |cause: String| text.failure(format!("level {}: {cause}", quote(&level.identifier)));
        let saved = match (level.layer_instances, &level.external_rel_path) {
            (Some(layers), _) => layers,
            (None, Some(path)) if is_below(path.as_ref()) => {
                let own: SavedLevel = parse(&Text::read(&folder.join(path))?)?;
                own.layer_instances.unwrap_or_default()
            }
            (None, Some(path)) => {
                return Err(fail(format!(
                    "its file {} is outside the project's folder",
                    quote(path)
                )));
            }
            (None, None) => return Err(fail("it has neither layers nor a file of its own".into())),
        };
        // A world that is laid out in a line gives every level this place.
        let place = [level.world_x, level.world_y];
        let place = if place == [-1.0; 2] { [0.0; 2] } else { place };
        let int_grids = saved.into_iter().filter(|layer| layer.kind == "IntGrid");
        let layers = int_grids.map(|layer| layer.placed(place, &mut budget).map_err(fail));
        levels.push(Level { layers: layers.collect::<Result<_, _>>()?, name: level.identifier });
    }
    if levels.is_empty() {
        return Err(text.failure("it has no levels: give the project's .ldtk file"));
    }
    Ok(levels)
}

impl SavedLayer {
    fn placed(self, [x, y]: [f32; 2], budget: &mut Budget) -> Result<Layer, String> {
        let Self { name, columns, rows, cell_size, cells, .. } = self;
        budget.spend(columns.into(), rows.into())?;
        let found = cells.len();
        if found == 0 || found != columns as usize * rows as usize || cell_size == 0 {
            let claim = format!("{columns} × {rows} cells of size {cell_size}");
            return Err(format!("layer {} has {found} values for {claim}", quote(&name)));
        }
        let top_left = [x + self.offset_x, y + self.offset_y];
        Ok(Layer { name, size: [columns, rows], cell_size: [cell_size as f32; 2], top_left, cells })
    }
}

fn is_below(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

fn parse<T: DeserializeOwned>(text: &Text) -> Result<T, Failure> {
    serde_json::from_str(text.content()).map_err(|error| {
        let whole = error.to_string();
        let cause = whole.rsplit_once(" at line ").map_or(&*whole, |(cause, _)| cause);
        let cause = match error.is_eof() {
            true => "the file is cut: its JSON does not end".into(),
            false => format!("it is not a sound LDtk project: {cause:.100}"),
        };
        text.failure_at(error.line(), cause)
    })
}
