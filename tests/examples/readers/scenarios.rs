//! The examples' reader of MovingAI scenarios.

use crate::common::map::Map;
use crate::common::scenario::{Journey, Scenario};
use crate::common::text::Text;

const FILE: &str = "version 1\n0\ta.map\t3\t2\t0\t1\t2\t0\t2.41\n1\ta.map\t3\t2\t1\t1\t1\t0\t1\n";

fn read(content: &str) -> Result<Vec<Journey>, String> {
    let map = Map::parse("a.map", "height 2\nwidth 3\nmap\n...\n...\n").unwrap();
    let scenario = Text::decode("a.scen", content.as_bytes())
        .and_then(|text| Scenario::from_text(&text, &map));
    scenario.map(|scenario| scenario.journeys).map_err(|failure| failure.to_string())
}

#[test]
fn every_published_form_gives_the_same_journeys() {
    let expected = vec![
        Journey { start: [0, 1], goal: [2, 0], length: 2.41 },
        Journey { start: [1, 1], goal: [1, 0], length: 1.0 },
    ];
    for form in [
        FILE.into(),
        FILE.trim_end().into(),
        FILE.replace('\n', "\r\n"),
        FILE.replace('\n', "\n\n"),
        FILE.replace('\t', "  "),
        FILE.replace('\t', ","),
        FILE.replace('\t', ";").replace("2.41", "2,41").replace("version 1", "version 1;;;"),
        FILE.lines().map(|line| format!("\"{}\"\n", line.replace('\t', "\"\t\""))).collect(),
        FILE.replace("\t3\t2\t", "\t3.0 2.0 "),
        FILE.replace("a.map", "maps/a,b;c.map"),
        FILE.replace("version 1", "version 1.0"),
        FILE.replace("version 1\n", ""),
        FILE.replace("2.41", "2.41000000"),
        FILE.replace("a.map", "my maps/other 2.map"),
        format!("\u{feff}# By hand\n{FILE}version 1\n"),
    ] {
        assert_eq!(read(&form).as_ref(), Ok(&expected), "{form:?}");
    }
}

#[test]
fn a_version_line_alone_is_a_scenario_of_no_journeys() {
    assert_eq!(read("version 1\n"), Ok(Vec::new()));
}

#[test]
fn a_bad_row_is_named_with_its_file_line_and_cause() {
    for (row, cause) in [
        ("version 2", "the version is \"2\""),
        ("type octile", "expected the 9 fields"),
        ("0 a.map 3 2 0 1 2 0", "expected the 9 fields"),
        ("0 a.map 2 3 0 1 1 0 1", "a map of 2 × 3, but the map is 3 × 2"),
        ("0 a.map 3 2 3 1 2 0 1", "the start (3, 1) is outside"),
        ("0 a.map 3 2 0 1 2 2 1", "the goal (2, 2) is outside"),
        ("0 a.map 3 2 -1 1 2 0 1", "the start_x is \"-1\""),
        ("0 a.map 3 2 0 1 2 0.5 1", "the goal_y is \"0.5\""),
        ("0 a.map 3 2 0 1 2 0 NaN", "the length is \"NaN\""),
        ("0 a.map 3 2 0 1 2 1.000 1", "the goal_y is \"1.000\""),
        ("0 a.map 3 2 0 1 2 0 far", "the length is \"far\""),
    ] {
        let message = read(&format!("{FILE}\n{row}\n")).unwrap_err();
        assert!(message.starts_with("a.scen: line 5: ") && message.contains(cause), "{message}");
    }
}
