//! The examples' reader of scenarios whose map changes.

use super::{assert_fails, saved_forms};
use crate::common::changing::{ChangingScenario, Command};
use crate::common::failure::Failure;
use crate::common::map::Ground::{Land, Wall, Water};
use crate::common::scenario::Journey;
use crate::common::text::Text;

const SCENARIO: &str = "version 2\nheight 2\nwidth 4\ncost 1 octile\npatch my walls.patch\ncommands\n\
    P 0 1 2 0\nQ 1 0 1 3 1 -1\n";
const PATCHES: &str = "type patch\npatches 2\npatch 0\nheight 1\nwidth 1\nmap\n.\n\
    patch 1\nheight 2\nwidth 2\nmap\n@.\nTW\n";

fn read(
    scenario: impl AsRef<[u8]>,
    patches: impl AsRef<[u8]>,
) -> Result<ChangingScenario, Failure> {
    ChangingScenario::from_text(&Text::decode("a.scen", scenario.as_ref())?, |name| {
        Text::decode(name, patches.as_ref())
    })
}

#[test]
fn both_files_read_the_same_however_they_were_saved() {
    for (scenario, patches) in saved_forms(SCENARIO).into_iter().zip(saved_forms(PATCHES)) {
        let scenario = read(scenario, patches).unwrap();
        let query = Command::Query(Journey { start: [0, 1], goal: [3, 1], length: -1.0 });
        assert_eq!(scenario.commands, [Command::Patch { number: 1, corner: [2, 0] }, query]);
        let cells = [([2, 0], Wall), ([3, 0], Land), ([2, 1], Wall), ([3, 1], Water)];
        assert!(scenario.size == [4, 2] && scenario.cells(1, [2, 0]).eq(cells));
    }
}

#[test]
fn a_broken_scenario_names_the_line_and_the_cause() {
    for (good, bad, line, cause) in [
        ("version 2", "version 1", "line 1", "a map that changes has 2"),
        ("height 2", "", "line 6", "no height"),
        ("height 2", "width 4", "line 3", "twice"),
        ("height 2", "height 60000000", "line 3", "2^26"),
        ("1 octile", "1 euclidean", "line 4", "must be octile"),
        ("cost 1 octile", "patch a", "line 5", "the patch twice"),
        ("patch my walls.patch", "", "line 6", "no file of patches"),
        ("commands", "", "line 7", "found \"P 0 1 2 0\""),
        ("P 0 1 2 0", "P 0 2 2 0", "line 7", "no patch 2"),
        ("P 0 1 2 0", "P 0 1 3 0", "line 7", "sticks out"),
        ("P 0 1 2 0", "P 0 1 2", "line 7", "P bucket patch x y"),
        ("3 1 -1", "4 1 -1", "line 8", "the goal (4, 1) is outside"),
    ] {
        assert_fails(read(SCENARIO.replace(good, bad), PATCHES), &["a.scen", line, cause]);
    }
}

#[test]
fn a_file_of_patches_that_is_cut_or_out_of_order_is_refused() {
    for (end, _) in PATCHES.trim_end().char_indices() {
        assert!(read(SCENARIO, &PATCHES[..end]).is_err(), "{end}");
    }
    let swapped = PATCHES.replace("patch 1", "patch 7");
    assert_fails(read(SCENARIO, swapped), &["my walls.patch: line 8", "expected \"patch 1\""]);
}
