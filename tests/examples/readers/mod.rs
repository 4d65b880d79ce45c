//! The examples' file readers, on files as people save them and on files that are broken.

mod changing;
mod editors;
mod scenarios;

use std::fmt::Debug;
use std::path::Path;

use crate::common::failure::Failure;
use crate::common::map::Map;
use crate::common::recording::{Columns, Recording};
use crate::common::text::{self, Text};

/// Checks that the message is one short line with all of `parts` in it.
#[track_caller]
fn assert_fails<T: Debug>(result: Result<T, Failure>, parts: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(message.len() < 300, "{message}");
    assert!(!message.contains(char::is_control), "{message}");
    for part in parts {
        assert!(message.contains(part), "{message:?} lacks {part:?}");
    }
}

fn input(name: &str) -> Vec<u8> {
    std::fs::read(Path::new("tests/inputs").join(name)).unwrap()
}

/// The same text as different editors and systems save it.
fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let utf16 = || std::iter::once(0xfeff).chain(text.encode_utf16());
    vec![
        text.into(),
        text.trim_end().into(),
        format!("\u{feff}{text}").into(),
        format!("{text}\x1a").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \t\n\n").into(),
        text.chars().map(|latin1| latin1 as u8).collect(),
        utf16().flat_map(u16::to_le_bytes).collect(),
        utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}

mod files {
    use super::*;

    #[test]
    fn a_missing_file_or_a_folder_is_named() {
        assert_fails(Text::read(Path::new("no\nsuch.map")), &["no\\nsuch.map: cannot read"]);
        assert_fails(Text::read(Path::new("examples")), &["examples: cannot read"]);
    }

    #[test]
    fn an_empty_file_is_called_empty() {
        for bytes in [&b""[..], b" \r\n\n", b"\xef\xbb\xbf", b"\xff\xfe"] {
            assert_fails(Text::decode("a", bytes), &["a: the file is empty"]);
        }
    }

    #[test]
    fn a_binary_file_is_not_taken_for_text() {
        assert_fails(Text::decode("a", b"PK\n\x03\0"), &["line 2", "not text"]);
    }

    #[test]
    fn a_file_over_the_limit_is_refused() {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("huge.txt");
        let file = std::fs::File::create(&path).unwrap();
        file.set_len(text::MAX_BYTES + 1).unwrap();
        drop(file);
        assert_fails(Text::read(&path), &["huge.txt", "128 MiB"]);
        std::fs::remove_file(path).unwrap();
    }

    #[test]
    #[cfg(unix)]
    fn an_endless_file_is_refused() {
        assert_fails(Text::read(Path::new("/dev/zero")), &["128 MiB"]);
    }

    #[test]
    fn lines_are_numbered_as_an_editor_shows_them() {
        let text = Text::decode("a", b"one\r\n\r\nthree\rfour").unwrap();
        let lines: Vec<_> = text.lines().map(|line| (line.number, line.text)).collect();
        assert_eq!(lines, [(1, "one"), (3, "three"), (4, "four")]);
    }

    #[test]
    fn quoted_text_is_shortened_and_escaped() {
        let hostile = format!("\x1b[2J\u{202e}{}", "é".repeat(9000));
        assert_fails(Map::parse("a", &hostile), &["\\u{1b}[2J\\u{202e}éé", "...\""]);
    }

    #[test]
    fn a_bad_flag_gets_one_line_with_its_tip() {
        let command = clap::Command::new("a").arg(clap::arg!(--units <N>));
        let error = command.try_get_matches_from(["a", "--unit"]).unwrap_err();
        let failure = crate::common::program::bad_flag(&error);
        assert!(!failure.to_string().contains("\\n"));
        assert_fails(Err::<(), _>(failure), &["'--unit'", "'--units'", "--help"]);
    }
}

mod maps {
    use super::*;

    const MAP: &str = "# Jülich\ntype octile\nheight 2\nwidth 4\nmap\n.@GO\nTWS.\n";

    #[test]
    fn rows_come_top_down_however_the_map_was_saved() {
        let mut forms = saved_forms(MAP);
        forms.push("Width\t4\nHEIGHT  2\nMap\n.@GO\nTWS.".into());
        for bytes in forms {
            let map = Map::from_text(&Text::decode("a", &bytes).unwrap()).unwrap();
            assert_eq!((map.width(), map.height()), (4, 2));
            let rows: Vec<_> = map.rows().collect();
            assert_eq!(rows, [[false, true, false, true], [true, true, false, false]]);
        }
    }

    #[test]
    fn a_map_cut_anywhere_is_refused() {
        for (end, _) in MAP.trim_end().char_indices() {
            assert_fails(Map::parse("a.map", &MAP[..end]), &["a.map: "]);
        }
    }

    #[test]
    fn a_broken_map_names_the_line_and_the_cause() {
        for (good, bad, line, cause) in [
            (".@GO", ".@G", "line 6", "3 cells"),
            (".@GO", ".@GO.", "line 6", "5 cells"),
            ("TWS.", "TWé.", "line 7", "column 3 is 'é'"),
            ("TWS.\n", "", "line 6", "1 of 2 rows"),
            ("TWS.", "TWS.\n....", "line 8", "more rows"),
            ("height 2", "height 0", "line 3", "whole number"),
            ("height 2", "height -2", "line 3", "whole number"),
            ("height 2", "width 4", "line 4", "twice"),
            ("height 2", "", "line 5", "no height"),
            ("map\n", "", "line 5", "found \".@GO\""),
        ] {
            assert_fails(Map::parse("a", &MAP.replace(good, bad)), &[line, cause]);
        }
    }

    #[test]
    fn a_header_that_claims_a_huge_map_is_refused() {
        for (side, cause) in [
            ("8192", "1 cells"),
            ("8193", "2^26"),
            ("65536", "2^26"),
            ("99999999999999999999", "2^26"),
        ] {
            let map = format!("height {side}\nwidth {side}\nmap\n.\n");
            assert_fails(Map::parse("a", &map), &[cause]);
        }
    }
}

mod recordings {
    use super::*;

    const WALK: &str = "# Jülich\n1 7 0.5 -2.25 1.8\n1 9 0.75 -2 1.8\n2 7 3 4.5 1.6\n";

    fn read(bytes: impl AsRef<[u8]>, columns: &str) -> Result<Recording, Failure> {
        let columns = (!columns.is_empty()).then(|| columns.parse().unwrap());
        Recording::from_text(&Text::decode("walk.txt", bytes.as_ref())?, columns.as_ref())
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
        let heads: Vec<_> =
            recording.frames().map(|(frame, people)| (frame, people.len())).collect();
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
    fn centimetres_become_metres() {
        let rows = "1 7 50 -225\n1 9 75 -200\n2 7 300 450\n";
        assert_is_the_walk(format!("# id frame x/cm y/cm\n{rows}"), "");
        assert_is_the_walk(format!("id frame x_cm y_cm\n{rows}"), "");
        assert_is_the_walk(format!("# id frame x [cm] y [cm]\n{rows}"), "");
        assert_fails(read(format!("id frame x/px y/px\n{rows}"), ""), &["line 1", "x/px"]);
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
            ("id frame x y", "frame,id,x,y", "--columns calls it id"),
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
        assert_eq!(recording.frames_a_second(), Some(25.0));
    }
}
