//! Walls that are drawn as objects in Tiled.

use serde_json::{Value, json};

use super::editors::{map, read};
use super::{assert_fails, input};
use crate::common::editors::{Choice, Layer};

/// The rows of cells, with a space between them.
fn picture(layer: &Layer) -> String {
    let row = |row| Iterator::map(row, |cell: u32| ['.', '#'][cell as usize]).collect::<String>();
    layer.rows().map(row).collect::<Vec<_>>().join(" ")
}

fn in_xml(objects: &str) -> String {
    map(&format!("<objectgroup name=\"Walls\">{objects}</objectgroup>"))
}

fn in_json(object: &Value) -> String {
    json!({"orientation": "orthogonal", "width": 4, "height": 3, "tilewidth": 16, "tileheight": 16,
        "layers": [{"type": "objectgroup", "name": "Walls", "objects": [object]}]})
    .to_string()
}

fn first(file: &str) -> Layer {
    read(file).unwrap().remove(0).layers.remove(0)
}

#[test]
fn a_rectangle_in_collision_is_the_wall_and_the_flowers_are_not() {
    let levels = read(input("object-collision.tmx")).unwrap();
    let (_, walls) = Choice::default().choose(&levels).unwrap();
    assert_eq!((&*walls.name, &*picture(walls)), ("Collision", "..#. ..#."));
}

#[test]
fn each_shape_sets_the_cells_that_it_covers_in_both_forms() {
    for ([x, y, width, height, rotation], shape, expected) in [
        ([16.0, 0.0, 32.0, 32.0, 0.0], "", ".##. .##. ...."),
        // Drawn by hand, a little too large.
        ([14.5, -1.0, 35.2, 34.9, 0.0], "", ".##. .##. ...."),
        // Too thin, and then too small, to cover a centre.
        ([17.0, 0.0, 2.0, 48.0, 0.0], "", ".#.. .#.. .#.."),
        ([17.0, 17.0, 2.0, 2.0, 0.0], "", ".... .#.. ...."),
        ([-99.0, -99.0, 115.0, 999.0, 0.0], "", "#... #... #..."),
        ([200.0, 0.0, 2.0, 2.0, 0.0], "", ".... .... ...."),
        ([32.0, 0.0, 48.0, 16.0, 90.0], "", ".#.. .#.. .#.."),
        ([0.0, 0.0, 64.0, 48.0, 0.0], "ellipse", ".##. #### .##."),
        ([0.0, 16.0, 64.0, 16.0, 0.0], "capsule", ".... #### ...."),
        ([16.0, 32.0, 32.0, 16.0, 0.0], "gid", ".... .##. ...."),
        ([16.0, 32.0, 0.0, 0.0, 0.0], "gid", ".... .#.. ...."),
        ([8.0, 8.0, 0.0, 0.0, 0.0], "point", ".... .... ...."),
        ([8.0, 8.0, 0.0, 0.0, 0.0], "", ".... .... ...."),
        ([0.0, 0.0, 64.0, 48.0, 0.0], "text", ".... .... ...."),
        ([0.0, 0.0, 0.0, 0.0, 0.0], "polygon", "#### ##.. #..."),
        ([0.0, 0.0, 0.0, 0.0, 0.0], "polyline", "#### .##. #..."),
    ] {
        let (attribute, child, value) = match shape {
            "" => ("", String::new(), Value::Null),
            "gid" => ("gid=\"3\"", String::new(), json!(3)),
            "text" => ("", "<text>Exit</text>".into(), json!({"text": "Exit"})),
            "polygon" | "polyline" => (
                "",
                format!("<{shape} points=\"1,1 63,3 1,47\"/>"),
                json!([{"x": 1, "y": 1}, {"x": 63, "y": 3}, {"x": 1, "y": 47}]),
            ),
            _ => ("", format!("<{shape}/>"), json!(true)),
        };
        let xml = format!(
            "<object x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" \
             rotation=\"{rotation}\" {attribute}><properties/>{child}</object>"
        );
        let json = json!({"x": x, "y": y, "width": width, "height": height, "rotation": rotation,
            shape: value});
        for file in [in_xml(&xml), in_json(&json)] {
            assert_eq!(picture(&first(&file)), expected, "{file}");
        }
    }
}

#[test]
fn objects_move_with_their_layer_and_widen_an_infinite_map() {
    let square = |x| format!("<object x=\"{x}\" y=\"0\" width=\"16\" height=\"16\"/>");
    let moved =
        first(&in_xml(&square(0)).replace("name=\"Walls\"", "offsetx=\"32\" offsety=\"16\""));
    assert_eq!((moved.top_left, &*picture(&moved)), ([0.0, 0.0], ".... ..#. ...."));

    let wide = first(&in_xml(&(square(-32) + &square(48))).replace("infinite=\"0", "infinite=\"1"));
    assert_eq!((wide.top_left, &*picture(&wide)), ([-32.0, 0.0], "#....#"));
}

#[test]
fn a_layer_that_lacks_an_object_is_not_taken_for_the_walls() {
    for (file, cause) in [
        (in_xml("<object template=\"rock.tx\" x=\"0\" y=\"0\"/>"), "detach it"),
        (in_json(&json!({"template": "rock.tj"})), "detach it"),
        (in_xml("<object x=\"left\"/>"), "the x \"left\""),
        (in_xml("<object x=\"NaN\" width=\"1\"/>"), "not within"),
        (in_xml("<object><polygon points=\"0,0 1\"/></object>"), "\"1\" is not a point"),
    ] {
        let message = Choice::default().choose(&read(file).unwrap()).unwrap_err();
        assert!(message.contains("layer \"Walls\"") && message.contains(cause), "{message}");
    }
}

#[test]
fn objects_that_would_take_minutes_to_fill_are_refused() {
    let file = in_xml(&"<object width=\"64000\" height=\"64000\"/>".repeat(999));
    assert_fails(read(file.replace("infinite=\"0", "infinite=\"1")), &["limit of 2^28"]);
}
