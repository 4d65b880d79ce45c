//! Tiled maps and LDtk projects.

use std::io::Write;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use sectorgrid::prelude::*;
use serde_json::{Value, json};

use super::{assert_fails, input, saved_forms};
use crate::common::editors::{self, Choice, Level, Values};
use crate::common::failure::Failure;
use crate::common::text::Text;

/// 4 × 3, with a wall in column 1 of the top row.
const CELLS: [u32; 12] = [0, 7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
const CSV: &str = "<data encoding=\"csv\">\n0,7,0,0,\n0,0,0,0,\n0,0,0,0\n</data>";

pub fn read(content: impl AsRef<[u8]>) -> Result<Vec<Level>, Failure> {
    editors::read(&Text::decode("level", content.as_ref())?, Path::new(env!("CARGO_TARGET_TMPDIR")))
}

pub fn map(layers: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<map version=\"1.10\" orientation=\"orthogonal\" width=\"4\" \
         height=\"3\" tilewidth=\"16\" tileheight=\"16\" infinite=\"0\">\n\
         <tileset firstgid=\"1\" source=\"missing.tsx\"/>\n{layers}\n</map>\n"
    )
}

fn layer(name: &str, data: &str) -> String {
    format!("<layer id=\"1\" name=\"{name}\" width=\"4\" height=\"3\">\n{data}\n</layer>")
}

fn packed(compression: &str, cells: &[u32]) -> String {
    let bytes: Vec<_> = cells.iter().flat_map(|cell| cell.to_le_bytes()).collect();
    let mut packed = Vec::new();
    match compression {
        "zlib" => ZlibEncoder::new(&mut packed, Compression::fast()).write_all(&bytes).unwrap(),
        "gzip" => GzEncoder::new(&mut packed, Compression::fast()).write_all(&bytes).unwrap(),
        "zstd" => zstd::stream::copy_encode(&bytes[..], &mut packed, 1).unwrap(),
        _ => packed = bytes,
    }
    let data = BASE64_STANDARD.encode(packed);
    format!("<data encoding=\"base64\" compression=\"{compression}\">\n {data}\n</data>")
        .replace(" compression=\"\"", "")
}

fn infinite(chunks: &[[i32; 2]]) -> String {
    let chunk = |[x, y]: &[i32; 2]| {
        format!("<chunk x=\"{x}\" y=\"{y}\" width=\"2\" height=\"2\">0,7,0,0</chunk>")
    };
    let data =
        format!("<data encoding=\"csv\">{}</data>", String::from_iter(chunks.iter().map(chunk)));
    map(&layer("a", &data)).replace("infinite=\"0\"", "infinite=\"1\"")
}

fn json_map(layers: Value) -> String {
    let map = json!({"orientation": "orthogonal", "width": 4, "height": 3, "tilewidth": 16,
        "tileheight": 16, "layers": layers});
    format!("{map:#}\n")
}

fn json_layer(name: &str, data: Value) -> Value {
    json!({"type": "tilelayer", "name": name, "width": 4, "height": 3, "data": data})
}

fn ldtk_level(name: &str) -> Value {
    let layer = |name, kind, cells: &[u32]| {
        json!({"__identifier": name, "__type": kind, "__cWid": 4, "__cHei": 3, "__gridSize": 16,
            "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "intGridCsv": cells})
    };
    let layers = [layer("Wall_tops", "AutoLayer", &[]), layer("Café", "IntGrid", &CELLS)];
    json!({"identifier": name, "worldX": 0, "worldY": 0, "layerInstances": layers})
}

fn project(levels: &[Value]) -> String {
    format!("{:#}\n", json!({ "levels": levels }))
}

#[test]
fn a_wall_in_the_top_row_of_the_editor_is_in_the_top_row_of_the_grid() {
    let mut files = vec![map(&layer("Café", CSV)), project(&[ldtk_level("map")])];
    files.extend(["", "zlib", "gzip", "zstd"].map(|how| map(&layer("Café", &packed(how, &CELLS)))));
    files.push(map(&layer("Café", &CSV.replace('7', &(0xa000_0007u32).to_string()))));
    files.push(json_map(json!([{"type": "imagelayer"}, json_layer("Café", json!(CELLS))])));
    for how in ["", "zlib", "gzip", "zstd"] {
        let base64 = packed(how, &CELLS).lines().nth(1).unwrap().trim().to_owned();
        let mut layer = json_layer("Café", base64.into());
        (layer["encoding"], layer["compression"]) = ("base64".into(), how.into());
        files.push(json_map(json!([layer])).replace('/', "\\/"));
    }
    let mut tiles = ldtk_level("map");
    tiles["layerInstances"][1]["__type"] = "Tiles".into();
    tiles["layerInstances"][1]["intGridCsv"] = json!([]);
    tiles["layerInstances"][1]["gridTiles"] =
        json!([{"px": [16, 0], "t": 2}, {"px": [16, 0], "t": 6}, {"px": [64, 0], "t": 1}]);
    files.push(project(&[tiles]));
    let elements = CELLS.map(|id| format!("<tile gid=\"{id}\"/>\n").replace(" gid=\"0\"", ""));
    for data in [
        format!("<data>{}</data>", elements.concat()),
        CSV.replace(",\n", "\n"),
        CSV.replace("0\n<", "0,\n<"),
        CSV.replace('7', &(0x1000_0007u32).to_string()),
        CSV.replace('7', "<!-- a wall --><![CDATA[7]]>"),
        packed("", &CELLS).replace("AAAAAAA", "AAAAAAA\n\t "),
        packed("", &CELLS).replace("AAAAAAA", "AAAAAAA&#13;\n"),
    ] {
        files.push(map(&layer("Café", &data)));
    }
    files.push(json!({"levels": [], "worlds": [{"levels": [ldtk_level("map")]}]}).to_string());
    for form in files.iter().flat_map(|file| saved_forms(file)) {
        // Latin-1 loses the accent, and nothing else.
        let name =
            if form.windows(2).any(|pair| pair == b"f\xe9") { "Caf\u{fffd}" } else { "Café" };
        let levels = read(form).unwrap();
        let [Level { layers, .. }] = &levels[..] else { panic!("{levels:?}") };
        let [layer] = &layers[..] else { panic!("{layers:?}") };
        let layout = Layout::new(layer.origin(), layer.cell_size, layer.size).unwrap();
        let grid = Grid::from_rows(layout, layer.rows()).unwrap();
        assert!(grid.iter().filter(|&(_, &cell)| cell != 0).eq([(Coord::new(1, 2), &7)]));
        // The editor has its centre at (24, 8).
        assert_eq!((layout.sector_centre([1, 2]), &*layer.name), ([24.0, -8.0], name));
    }
}

#[test]
fn parts_that_are_not_used_never_stop_a_map() {
    for name in ["no-tilecount.tmx", "unset-colour.tmx"] {
        assert_eq!(read(input(name)).unwrap()[0].layers[0].cells, [1, 0, 0, 1]);
    }
    let clean = read(map(&layer("a", CSV))).unwrap();
    for part in [
        r#"<properties><property name="n" type="int" value="&nbsp;"/></properties>"#,
        r#"<objectgroup color="red"><object gid="x"><polygon points=""/></object></objectgroup>"#,
        r#"<imagelayer><image format="png"><data encoding="base64">!</data></image></imagelayer>"#,
        r#"<editorsettings><chunksize width="0"/></editorsettings>"#,
        r#"<plugin><layer/><tileset/><chunk/></plugin>"#,
    ] {
        let inner = layer("a", &format!("{part}{CSV}{part}"));
        let file = map(&format!("{part}<group opacity=\"\">{part}{inner}</group>"));
        let file = file.replace(".tsx\"/>", &format!(".tsx\">{part}</tileset>"));
        let file = file.replace("version=\"1.10\"", "backgroundcolor=\"\" renderorder=\"up\"");
        let mut levels = read(file).unwrap();
        levels[0].layers.retain(|layer| layer.omission.is_none());
        assert_eq!(levels, clean, "{part}");
    }
    let mut level = ldtk_level("a");
    level["layerInstances"][0] = json!({"__type": "Entities"});
    assert_eq!(read(project(&[level])).unwrap(), read(project(&[ldtk_level("a")])).unwrap());
}

#[test]
fn a_cell_is_the_tiles_global_id_without_its_flags() {
    assert_eq!(read(input("bit-29.tmx")).unwrap()[0].layers[0].cells, [1, 0, 0, 1]);
    for flags in 0..16 {
        let ids = [0, 1, 4, 5, 6, 0, 0, 0, 0, 0, 0, 0].map(|id| id | flags << 28);
        let file = map(&format!("<tileset firstgid=\"5\"/>{}", layer("a", &packed("zlib", &ids))));
        assert_eq!(read(file).unwrap()[0].layers[0].cells[..6], [0, 1, 4, 5, 6, 0]);
    }
}

#[test]
fn the_tiles_of_two_tilesets_differ_and_either_can_be_the_walls() {
    assert_eq!(read(input("two-tilesets.tmx")).unwrap()[0].layers[0].cells, [1, 65]);
    let walls = |list: &str| {
        let choice = Choice { wall_values: Some(list.parse().unwrap()), ..Choice::default() };
        choice
            .read("tests/inputs/two-tilesets.tmx".as_ref())
            .map(|map| map.rows().flatten().copied().collect::<Vec<_>>())
    };
    assert_eq!(walls("1").unwrap(), [true, false]);
    assert_eq!(walls("7, 60-65").unwrap(), [false, true]);
    assert_fails(walls("2-64"), &["none of --wall-values", "[1,65]"]);
    for bad in ["", "1,", "-1", "9-2", "lava"] {
        assert!(bad.parse::<Values>().unwrap_err().contains("65-80"));
    }
    assert_eq!(Values::of(&[0, 9, 3, 2, 2, 4, u32::MAX]).to_string(), "[2-4,9,4294967295]");
}

#[test]
fn a_map_in_json_and_a_tile_layer_in_ldtk_are_read() {
    for name in ["map.tmj", "tiles-layer.ldtk"] {
        assert_eq!(read(input(name)).unwrap()[0].layers[0].cells, [1, 0]);
    }
}

#[test]
fn the_levels_of_a_linear_world_stand_side_by_side() {
    let levels = [[64, 48], [60, 40], [64, 48]].map(|[width, height]| {
        let mut level = ldtk_level("a");
        (level["worldX"], level["worldY"]) = ((-1).into(), (-1).into());
        (level["pxWid"], level["pxHei"]) = (width.into(), height.into());
        level
    });
    let places = |project: Value| -> Vec<_> {
        read(project.to_string()).unwrap().iter().map(|level| level.layers[0].top_left).collect()
    };
    for (layout, expected) in [
        ("LinearHorizontal", [[0.0, 0.0], [64.0, 0.0], [124.0, 0.0]]),
        ("LinearVertical", [[0.0, 0.0], [0.0, 48.0], [0.0, 88.0]]),
        ("Free", [[-1.0; 2]; 3]),
    ] {
        let world = json!({"worldLayout": layout, "levels": levels});
        assert_eq!(places(world.clone()), expected);
        let worlds = json!({"worldLayout": null, "levels": [], "worlds": [world, world]});
        assert_eq!(places(worlds), expected.repeat(2));
    }
    let sizeless = json!({"worldLayout": "LinearVertical", "levels": [ldtk_level("a")]});
    assert_fails(read(sizeless.to_string()), &["level \"a\" has no pxHei"]);
}

#[test]
fn groups_chunks_and_levels_keep_their_places() {
    let first = |file: &str| read(file).unwrap().remove(0).layers.remove(0);
    let inner = layer("a", CSV).replace("name=", "offsetx=\"1\" name=");
    let group = format!("<group name=\"g\" offsetx=\"10\" offsety=\"-5\">{inner}</group>");
    assert_eq!(first(&map(&group)).top_left, [11.0, -5.0]);

    let wide = first(&infinite(&[[-34, -2], [-32, -1]]));
    assert_eq!((wide.top_left, wide.size), ([-33.0 * 16.0, -32.0], [3, 2]));
    assert_eq!(wide.cells, [7, 0, 0, 0, 0, 7]);

    let chunk = |x, y| json!({"x": x, "y": y, "width": 2, "height": 2, "data": [0, 7, 0, 0]});
    let chunks =
        json!({"type": "tilelayer", "name": "a", "chunks": [chunk(-34, -2), chunk(-32, -1)]});
    assert_eq!(first(&json_map(json!([chunks])).replacen('{', "{\"infinite\": true,", 1)), wide);
    let inner = json_layer("a", json!(CELLS));
    let group = json!({"type": "group", "offsetx": 10, "offsety": -5, "layers": [inner]});
    assert_eq!(first(&json_map(json!([group]))).top_left, [10.0, -5.0]);

    let mut level = ldtk_level("far");
    (level["worldX"], level["worldY"]) = (256.into(), 100.into());
    assert_eq!(first(&project(&[level])).origin(), [256.0, -148.0]);
}

#[test]
fn a_level_may_have_a_file_of_its_own_beside_the_project() {
    let own = Path::new(env!("CARGO_TARGET_TMPDIR")).join("own.ldtkl");
    std::fs::write(own, ldtk_level("map").to_string()).unwrap();
    let pointing_to = |path: &str| {
        let mut level = ldtk_level("map");
        (level["layerInstances"], level["externalRelPath"]) = (Value::Null, path.into());
        read(project(&[level]))
    };
    assert_eq!(pointing_to("own.ldtkl").unwrap(), read(project(&[ldtk_level("map")])).unwrap());
    assert_fails(pointing_to("lost.ldtkl"), &["lost.ldtkl: cannot read it"]);
    assert_fails(pointing_to("../own.ldtkl"), &["outside the project's folder"]);
}

#[test]
fn a_map_that_is_not_of_rectangles_is_refused() {
    for orientation in ["isometric", "hexagonal", "staggered"] {
        let file = map(&layer("a", CSV)).replace("orthogonal", orientation);
        assert_fails(read(file), &[orientation, "only an orthogonal map"]);
        let file = json_map(json!([])).replace("orthogonal", orientation);
        assert_fails(read(file), &[orientation, "only an orthogonal map"]);
    }
}

#[test]
fn a_broken_map_is_refused_with_its_cause() {
    let with = |data: &str| map(&layer("a", data));
    let in_json = |data| json_map(json!([json_layer("a", data)]));
    for (file, cause) in [
        (
            with(&CSV.replace("0,0,0,0,\n", "")),
            "layer \"a\": 4 × 3 cells need 12 tiles, and there are 8",
        ),
        (with(&packed("zlib", &vec![0; 1 << 20])), "need 12 tiles, and there are more"),
        (with(&packed("gzip", &CELLS).replace("gzip", "zlib")), "the tiles are damaged"),
        (with(&packed("lzma", &CELLS)), "the format \"lzma\""),
        (with("<data><tile gid=\"1\"/></data>"), "need 12 tiles, and there are 1"),
        (with(&CSV.replace('7', "x")), "a tile is \"x\""),
        (with(""), "need 12 tiles, and there are 0"),
        (
            with(CSV).replace("tilewidth=\"16\"", "tilewidth=\"0\""),
            "the tileheight must be at least 1",
        ),
        (with(CSV).replace("height=\"3\">", "height=\"4000000000\">"), "limit of 2^24"),
        (infinite(&[[0, 0], [500_000_000, 9]]), "limit of 2^24"),
        (infinite(&[[i32::MAX, i32::MAX], [i32::MIN, i32::MIN]]), "limit of 2^24"),
        (map(&"<group>".repeat(99_999)), "over 100 deep"),
        (map("<group>"), "line 5: the XML is damaged"),
        ("<tileset/>".into(), "it is a tileset"),
        ("<svg/>".into(), "not a Tiled map"),
        (r#"{"type": "tileset", "tilewidth": 16}"#.into(), "it is a tileset"),
        (in_json(json!([7])), "layer \"a\": 4 × 3 cells need 12 tiles, and there are 1"),
        (in_json(json!([-7])), "a tile is \"-7\""),
        (in_json(Value::Null), "a tile is \"null\""),
        (in_json(json!(CELLS)).replace(": 3", ": 4000000000"), "limit of 2^24"),
        (in_json(json!([])).replace(": 3", ": 0"), "the height must be at least 1"),
        (in_json(json!(CELLS)).replace("16", "0"), "the tileheight must be at least 1"),
        ("{}".into(), "it has no levels"),
        (
            project(&[ldtk_level("a")]).replace("\"__cHei\": 3", "\"__cHei\": 4"),
            "12 values for 4 × 4",
        ),
        ("height 1".into(), "neither a Tiled map"),
    ] {
        assert_fails(read(file), &[cause]);
    }
    for file in [with(CSV), in_json(json!(CELLS)), infinite(&[[0, 0]]), project(&[ldtk_level("a")])]
    {
        // Without only its last `>`, a map has lost nothing.
        let whole = file.trim_end().trim_end_matches('>').as_bytes();
        (0..whole.len()).for_each(|len| assert_fails(read(&whole[..len]), &["level: "]));
    }
}

#[test]
fn walls_come_from_the_layer_that_is_named_or_else_from_a_likely_one() {
    let floor = layer("Floor", &CSV.replace('0', "1"));
    let chosen = |layers: &str, walls: Option<&str>| {
        let (levels, walls) = (read(map(layers)).unwrap(), walls.map(String::from));
        Choice { walls, ..Choice::default() }.choose(&levels).map(|(_, layer)| layer.name.clone())
    };
    let two = floor.clone() + &layer("Trees", CSV);
    let three = two.clone() + &layer("Solid Walls", CSV);
    assert_eq!([&floor, &three].map(|all| chosen(all, None).unwrap()), ["Floor", "Solid Walls"]);
    // Trees may be walls, but flowers in their place would not be.
    for unclear in
        [two.clone(), layer("No collision", CSV), layer("Walls 1", CSV) + &layer("Walls 2", CSV)]
    {
        assert!(chosen(&unclear, None).unwrap_err().contains("give --walls"));
    }
    assert_eq!(chosen(&three, Some("Floor")).unwrap(), "Floor");
    assert_eq!(
        chosen(&two, Some("x")).unwrap_err(),
        r#"it has no layer "x": there are ["Floor", "Trees"]"#
    );
    assert!(chosen("", None).unwrap_err().contains("no layer"));

    let levels = read(project(&[ldtk_level("a"), ldtk_level("b")])).unwrap();
    assert_eq!(
        Choice { level: Some("b".into()), ..Choice::default() }.choose(&levels).unwrap().0.name,
        "b"
    );
}

#[test]
fn a_collision_layer_wins_over_walls_and_both_over_decoration() {
    let chosen =
        |file: &[u8]| Choice::default().choose(&read(file).unwrap()).unwrap().1.name.clone();
    assert_eq!(chosen(&input("wall-decor-before-collision.tmx")), "Collision");
    for [worse, better] in [
        ["Walls", "Collision layer"],
        ["Wall tops", "WALLS"],
        ["Solid colour", "Obstacles"],
        ["Wallpaper", "Blocks"],
        ["No_collision", "Inner walls"],
        ["Wall shadows", "Outer wall"],
    ] {
        for [first, second] in [[worse, better], [better, worse]] {
            assert_eq!(chosen(map(&(layer(first, CSV) + &layer(second, CSV))).as_bytes()), better);
        }
    }
    let unused = layer("Collision", &CSV.replace('7', "0"));
    assert_eq!(chosen(map(&(unused + &layer("Walls", CSV))).as_bytes()), "Walls");
}
