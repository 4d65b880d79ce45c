//! The examples' file readers, on files as people save them and on files that are broken.

mod changing;
mod editors;
mod objects;
mod recordings;
mod scenarios;
mod water;

use std::fmt::Debug;
use std::path::Path;

use crate::common::failure::Failure;
use crate::common::map::Map;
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
    fn a_binary_file_is_refused_with_a_glimpse_of_it() {
        assert_fails(Map::parse("a", "PK\x03\0"), &["line 1", "found \"PK\\u{3}\\0\""]);
    }

    #[test]
    fn a_byte_that_is_not_utf8_is_replaced_and_the_rest_is_kept() {
        assert_eq!(Text::decode("a", b"J\xfclich \xc3\xa9").unwrap().content(), "J\u{fffd}lich é");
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
        assert_fails(Map::parse("a", "Cafe\u{301} 'दीवारें'"), &["\"Cafe\u{301} 'दीवारें'\""]);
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
    fn cells_may_be_in_lower_case() {
        let map = Map::from_text(&Text::decode("a", &input("lower-case.map")).unwrap()).unwrap();
        assert!(map.rows().eq([[false, true, false, false]]));
        assert_eq!(Map::parse("a", &MAP.to_lowercase()).unwrap(), Map::parse("a", MAP).unwrap());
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
