//! Recordings of real crowds.

use super::{assert_fails, input, saved_forms};
use crate::common::failure::Failure;
use crate::common::recording::{Columns, Recording, Unit};
use crate::common::text::Text;

const WALK: &str = "# Jülich\n1 7 0.5 -2.25 1.8\n1 9 0.75 -2 1.8\n2 7 3 4.5 1.6\n";
const WALK_IN_CM: &str = "1 7 50 -225\n1 9 75 -200\n2 7 300 450\n";

fn read(bytes: impl AsRef<[u8]>, columns: &str) -> Result<Recording, Failure> {
    read_in(None, bytes, columns)
}

fn read_in(
    unit: Option<Unit>,
    bytes: impl AsRef<[u8]>,
    columns: &str,
) -> Result<Recording, Failure> {
    let columns = (!columns.is_empty()).then(|| columns.parse().unwrap());
    Recording::from_text(&Text::decode("walk.txt", bytes.as_ref())?, columns.as_ref(), unit)
}

fn positions(recording: Result<Recording, Failure>) -> Vec<[f32; 2]> {
    recording.unwrap().sightings().iter().map(|sighting| sighting.position).collect()
}

#[track_caller]
fn assert_is_the_walk(bytes: impl AsRef<[u8]>, columns: &str) {
    let recording = read(bytes, columns).unwrap();
    let sightings = recording.sightings().iter();
    let found: Vec<_> = sightings.map(|s| (s.frame, s.id, s.position)).collect();
    assert_eq!(found, [(7, 1, [0.5, -2.25]), (7, 2, [3.0, 4.5]), (9, 1, [0.75, -2.0])]);
}

/// Three people abreast, 2 m apart, who walk 0.1 m a frame.
fn abreast(row: fn(u8, u8, f32, f32) -> String) -> String {
    (0..30).map(|n| row(n % 3, n / 3, f32::from(n % 3) * 2.0, f32::from(n / 3) * 0.1)).collect()
}

#[test]
fn a_recording_reads_the_same_however_it_was_saved() {
    for bytes in saved_forms(WALK) {
        assert_is_the_walk(bytes, "");
    }
}

#[test]
fn every_frame_from_first_to_last_is_given() {
    let recording = read(WALK, "").unwrap();
    let heads: Vec<_> = recording.frames().map(|(frame, people)| (frame, people.len())).collect();
    assert_eq!(heads, [(7, 2), (8, 0), (9, 1)]);
}

#[test]
fn any_usual_separator_is_understood() {
    for separator in ["\t", "   ", " \t", ",", ", ", " , ", ",\t", ";", "; ", "|"] {
        assert_is_the_walk(WALK.replace(' ', separator), "");
    }
}

#[test]
fn decimal_commas_are_understood() {
    for separator in [";", "\t", " "] {
        assert_is_the_walk(WALK.replace('.', ",").replace(' ', separator), "");
    }
    assert_is_the_walk("1,7,\"0,5\",\"-2,25\"\n1,9,\"0,75\",-2\n2,7,3,\"4,5\"", "");
}

#[test]
fn commas_with_two_meanings_are_refused() {
    let both = "1,7,0,5,2,25\n1,9,0,75,2,5\n";
    assert_fails(read(both, ""), &["line 1", "6 fields"]);
    assert_fails(read(both, "id,frame,x,y"), &["line 1", "both fields and decimals"]);
    assert_fails(read("1;999;0,5;1\n1;1.000;0,5;1", ""), &["line 2", "thousands"]);
}

#[test]
fn ids_and_frames_may_be_written_as_floats() {
    assert_is_the_walk("1.0 7.0 .5 -2.25\n1.0e+00 9.0e+00 7.5e-01 -2\n2 007 +3 4.5", "");
}

#[test]
fn a_header_or_a_comment_gives_the_order() {
    let rows = "-2.25,7,1,0.5\n-2,9,1,0.75\n4.5,7,2,3\n";
    for header in [
        "y,frame,id,x",
        "\"Y (m)\",\"Frame #\",\"Person ID\",\"X (m)\"",
        "sep=,\nA walk in the park,,,\n,,,\npos_y,frame_id,ped_id,pos_x",
        "# y/m frame id x/m",
        "# columns: y, frame, id, x",
    ] {
        assert_is_the_walk(format!("{header}\n{rows}"), "");
        assert_is_the_walk(format!("{header}\n{rows}"), "y,frame,id,x");
    }
}

#[test]
fn a_spreadsheets_extras_are_passed_over() {
    let header = ",id,frame,note,x,y,\n";
    let rows = "0,1,7,\"slow, \"\"old\"\"\",0.5,-2.25,\n1,1,9,,0.75,-2,\n,,,,,,\n";
    assert_is_the_walk(format!("{header}{rows}{header}2,2,7,tall,3,4.5,"), "");
}

#[test]
fn a_comment_may_end_a_row() {
    assert_is_the_walk(WALK.replace("1.8\n", "1.8 # tall; slow\n"), "");
}

#[test]
fn quotes_are_understood_with_any_separator() {
    let rows =
        "\"1\"~\"7\"~\"0.5\"~-2.25~\"a, b; \"\"c\"\"\"\n1~9~0.75~-2~5'11\"\n2~7~3~4.5~\"\"\n";
    for separator in [" ", "\t", " \t ", ",", ", ", " ; ", "|"] {
        assert_is_the_walk(rows.replace('~', separator), "");
    }
}

#[test]
fn a_note_may_hold_line_breaks_and_other_separators() {
    for note in ["\"slow,\n\n2 kids\"", "&lt;b&gt;old&lt;/b&gt;", "a|b"] {
        for separator in [",", "\t"] {
            let rows = format!("1~7~0.5~-2.25~{note}\n1~9~0.75~-2~{note}\n2~7~3~4.5~{note}\n");
            assert_is_the_walk(format!("id~frame~x~y~note\n{rows}").replace('~', separator), "");
        }
    }
    assert_is_the_walk(WALK.replace(' ', "\t").replace("1.8", "slow, old"), "");
}

#[test]
fn a_quote_left_open_does_not_swallow_the_rows_after_it() {
    assert_fails(read("1,7,0,0,a\n1,8,0,0,\"b\n1,9,0,0,c\"\n", ""), &["line 2", "not closed"]);
}

#[test]
fn a_stated_unit_is_used_wherever_it_is_stated() {
    for above in [
        "# id frame x/cm y/cm",
        "id frame x_cm y_cm",
        "# id frame x [cm] y [cm]",
        "# id frame x (in cm) y (in cm)",
        "id frame x y (cm)",
        "id\tframe\tX in Centimeters\tY in Centimeters",
        "# id frame x/cm y/cm\nid frame x y",
        "# id frame x/cm y/cm\n# id frame x y",
        "# raw positions in mm\nid frame x/cm y/cm",
        "# Unit: CM",
        "\"# id, frame, x/cm, y/cm\",,,",
    ] {
        assert_is_the_walk(format!("{above}\n{WALK_IN_CM}"), "");
        assert_is_the_walk(format!("{above}\n{WALK_IN_CM}"), "id,frame,x,y");
    }
    assert_is_the_walk(format!("{WALK_IN_CM}# units = cm\n"), "");
    assert_is_the_walk(WALK_IN_CM, "id,frame,x/cm,y/cm");
    assert_is_the_walk(format!("id frame x y\n{WALK_IN_CM}"), "id,frame,x/cm,y/cm");
    assert_is_the_walk("id frame x/mm y/m\n1 7 500 -2.25\n1 9 750 -2\n2 7 3000 4.5\n", "");
    let file = input("cm-comment-then-header.txt");
    assert_eq!(positions(read(file, "")), [[0.5, 0.5], [0.52, 0.51]]);
}

#[test]
fn centimetres_that_only_a_remark_names_need_the_flag() {
    let file = input("unit-in-prose.txt");
    assert_fails(read(&file, ""), &["--unit cm"]);
    assert_eq!(positions(read_in(Some(Unit::Cm), file, "")), [[0.5, 0.5], [0.52, 0.51]]);
    for remark in ["# x/cm y/cm", "# in centimetres", "# in pixels", "Tracks in cm\nid frame x y"] {
        assert_fails(read(format!("{remark}\n{WALK_IN_CM}"), ""), &["--unit"]);
    }
}

#[test]
fn a_remark_about_feet_is_a_doubt_unless_the_unit_is_stated() {
    assert_fails(read(format!("# all in feet\n{WALK}"), ""), &["all in feet", "--unit"]);
    assert_is_the_walk(format!("# measured in feet\n# unit: m\n{WALK}"), "");
}

#[test]
fn a_stated_unit_is_held_to_plausible_steps_too() {
    let slow = "1 0 0.5 0.5\n1 1 0.55 0.5\n";
    let crowd = abreast(|id, frame, x, y| format!("{id} {frame} {} {y}\n", x + 90.0));
    for (unit, name, rows, cause) in [
        (Unit::M, "m", WALK_IN_CM, "17.68 m a frame"),
        (Unit::Cm, "cm", slow, "too close or too slow"),
        (Unit::Cm, "cm", &crowd, "too close or too slow"),
        (Unit::Mm, "mm", &crowd, "too close or too slow"),
    ] {
        for above in [format!("# unit: {name}"), format!("id frame x/{name} y/{name}")] {
            assert_fails(read(format!("{above}\n{rows}"), ""), &[cause, "--unit"]);
        }
        let doubt = read_in(Some(unit), rows, "").unwrap().doubt;
        assert!(doubt.unwrap().to_string().contains(cause));
    }
    assert!(read_in(Some(Unit::Cm), WALK_IN_CM, "").unwrap().doubt.is_none());
}

#[test]
fn a_remark_never_rescales_a_recording() {
    assert_eq!(positions(read(input("prose-unit.txt"), "")), [[0.5, 0.5], [0.55, 0.5]]);
    for comment in [
        "all data in mm before the export",
        "the door is 80 cm wide",
        "corridor length in cm",
        "door position in cm: 120",
        "z: position of the head in cm",
        "height unit: cm",
        "x speed in cm/s",
        "position error in cm",
        "accuracy of x in mm",
        "position of the camera in cm",
        "position of the door is 5 cm off",
        "all data within 5 cm",
        "positions in cm, converted to m",
        "id frame x y z/cm",
    ] {
        assert_is_the_walk(format!("# {comment}\n{WALK}"), "");
    }
}

#[test]
fn a_unit_that_is_unknown_or_disputed_is_refused_until_a_flag_settles_it() {
    for (above, cause) in [
        ("id frame x/px y/px", "line 1: the unit \"px\""),
        ("id frame x_ft y_ft", "line 1: the unit \"ft\""),
        ("# units: pixels", "line 1: the unit \"pixels\""),
        ("# id frame x/cm y/cm\nid frame x/m y/m", "line 2: this line and line 1"),
        ("# unit: m\n# unit: cm", "line 2: this line and line 1"),
    ] {
        let file = format!("{above}\n{WALK_IN_CM}");
        assert_fails(read(&file, ""), &[cause, "--unit"]);
        assert_eq!(positions(read_in(Some(Unit::Cm), file, "")), positions(read(WALK, "")));
    }
    let joined = format!("# id frame x/m y/m\n3 7 0 0\n# id frame x/cm y/cm\n{WALK_IN_CM}");
    assert_fails(read(joined, ""), &["line 3", "different units"]);
    assert_fails(read(WALK, "id,frame,x/px,y/px"), &["--columns", "\"px\""]);
    assert_fails(read_in(Some(Unit::M), WALK, "id,frame,x/cm,y/cm"), &["--unit and --columns"]);
}

#[test]
fn with_no_unit_stated_metres_are_taken_only_if_they_are_plausible() {
    // The step is (2, 1), whose length is the root of 5.
    let file = input("cm-no-header.txt");
    assert_fails(read(&file, ""), &["no unit", "2.24 m a frame", "--unit cm"]);
    assert_eq!(positions(read_in(Some(Unit::Cm), &file, "")), [[0.5, 0.5], [0.52, 0.51]]);
    assert_eq!(positions(read_in(Some(Unit::M), &file, "")), [[50.0, 50.0], [52.0, 51.0]]);

    assert_fails(read("# framerate: 25\n1 0 0 0\n1 1 1 0\n", ""), &["1.00 m a frame"]);
    for walk in ["1 0 0 0\n1 1 1.4 0", "1 0 0 0\n1 10 5 0", "# framerate: 0.5\n1 0 0 0\n1 1 3 0"] {
        assert_eq!(positions(read(walk, "")).len(), 2);
    }
    let queue = |gap: f32| -> String {
        (0..24u8).map(|n| format!("{} {} {} 0\n", n / 2, n % 2, f32::from(n / 2) * gap)).collect()
    };
    assert_fails(read(queue(40.0), ""), &["no unit", "could be in cm"]);
    for few_and_slow in ["1 0 50 50\n1 1 51 50", "1 0 50 50\n1 1 50 50\n2 0 90 50", "1 0 150 80"] {
        assert_fails(read(few_and_slow, ""), &["could be in cm", "--unit"]);
    }
    for far_out in ["1 0 50 50\n1 1 50.05 50", "1 0 50 50\n1 1 51 50\n2 0 52 50"] {
        assert_eq!(positions(read(far_out, ""))[0], [50.0, 50.0]);
    }
    assert_eq!(positions(read(queue(0.4), "")).len(), 24);
}

#[test]
fn columns_gives_another_order_and_skips_the_rest() {
    let rows = "7 1 0.5 0 -2.25 9\n9 1 0.75 0 -2 9\n7 2 3 0 4.5 9\n";
    assert_is_the_walk(rows, "frame,id,x,z,y");
    assert_is_the_walk(format!("t who a b c d\n{rows}"), "frame,id,x,_,y");
    assert_fails(read(WALK, "id,frame,_,_,x,y"), &["line 2", "need 6"]);
}

#[test]
fn columns_must_name_each_needed_column_once() {
    assert!("id,frame,x".parse::<Columns>().unwrap_err().contains("named y"));
    assert!("id,frame,x,x,y".parse::<Columns>().unwrap_err().contains("more than one"));
}

#[test]
fn an_unclear_header_is_not_guessed_at() {
    for (header, columns, cause) in [
        ("id time x y", "", "no column is named frame"),
        ("id person x y", "", "could be id"),
        ("id frame x", "", "this line has 3"),
        ("id frame x y", "frame,id,x,y", "different orders"),
    ] {
        assert_fails(read(format!("{header}\n1 7 0 0"), columns), &["line 1", cause]);
    }
}

#[test]
fn a_row_of_units_is_not_ignored() {
    for columns in ["", "id,frame,x,y"] {
        let file = "id,frame,x,y\n,,cm,cm\n1,7,50,25";
        assert_fails(read(file, columns), &["line 2", "one line of names"]);
    }
}

#[test]
fn frames_are_not_silently_taken_for_ids() {
    let frame_first = abreast(|id, frame, x, y| format!("{frame} {id} {x} {y}\n"));
    assert_fails(read(&frame_first, ""), &["swapped", "--columns"]);
    assert_eq!(read(&frame_first, "frame,id,x,y").unwrap().frames().count(), 10);

    let stale_comment = format!("# id frame x y\n{frame_first}");
    assert_fails(read(&stale_comment, ""), &["swapped"]);
    assert_eq!(read(&stale_comment, "frame,id,x,y").unwrap().frames().count(), 10);

    let id_first = abreast(|id, frame, x, y| format!("{id} {frame} {x} {y}\n"));
    assert_eq!(read(&id_first, "").unwrap().frames().count(), 10);
    assert_fails(read(format!("# id frame x y\n{id_first}"), "frame,id,x,y"), &["swapped"]);
}

#[test]
fn a_bad_row_names_the_line_and_the_cause() {
    for (row, cause) in [
        ("2 8 3", "cut or ragged"),
        ("2 8 3 4.5", "cut or ragged"),
        ("2 8 3 4 5 6", "cut or ragged"),
        ("2 8 NaN 4 5", "x is \"NaN\""),
        ("2 8 3 1e999 5", "y is \"1e999\""),
        ("2 8 3 5e6 5", "from the origin"),
        ("#N/A 8 3 4 5", "the id is \"#N/A\""),
        ("2 8 #DIV/0! 4 5", "x is \"#DIV/0!\""),
        ("2 8.5 3 4 5", "not a whole number"),
        ("two 8 3 4 5", "the id is \"two\""),
        ("2 8 \"3 4 5", "quote"),
        ("1 7 3 4 5", "person 1 is in frame 7 twice, here and on line 2"),
        ("2 9999999999 3 4 5", "too far from frame 7"),
        ("2 -9999999999 3 4 5", "too far from frame 9"),
    ] {
        assert_fails(read(format!("{WALK}{row}"), ""), &["walk.txt: line 5: ", cause]);
    }
}

#[test]
fn a_damaged_first_row_is_not_skipped_as_a_header() {
    assert_fails(read("l 7 0.5 2.5\n1 8 0.5 2.5", "id,frame,x,y"), &["line 1", "the id"]);
}

#[test]
fn a_cut_inside_the_last_number_is_noticed_where_decimals_are_fixed() {
    let whole = abreast(|id, frame, x, y| format!("{id} {frame} {x:.3} {y:.3}\n"));
    assert!(read(whole.trim_end(), "").is_ok());
    for lost in 2..=5 {
        assert_fails(read(&whole[..whole.len() - lost], ""), &["line 30", "cut"]);
    }
}

#[test]
fn a_cut_inside_a_repeated_height_is_noticed() {
    let rows = (0..5).map(|frame| format!("\n2 {frame} 0 0 1.725"));
    let whole = format!("1 0 9 9 1.8{}", rows.collect::<String>());
    assert!(read(&whole, "").is_ok());
    assert!(read(format!("{whole}\n3 0 5 5 1.7"), "").is_ok());
    for lost in 1..=5 {
        assert_fails(read(&whole[..whole.len() - lost], ""), &["line 6", "cut"]);
    }
}

#[test]
fn a_file_without_rows_is_refused() {
    assert_fails(read("# id frame x y\n", ""), &["no rows"]);
    assert_fails(read("id,frame,x,y\n", ""), &["line 1", "only text"]);
}

#[test]
fn the_frame_rate_comes_from_a_comment() {
    let recording = read(format!("# framerate: 25 fps\n{WALK}"), "").unwrap();
    assert_eq!(recording.frames_a_second, Some(25.0));
}
