//! Rules about the files: where imports may point, and that the manual is tested and whole.

use std::path::{Path, PathBuf};

const ROOMS: [(&str, u8); 6] = [
    ("support", 0),
    ("geometry", 1),
    ("grid", 2),
    ("sectors", 3),
    ("broadphase", 3),
    ("contact", 4),
];

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// The words of each path that starts with `prefix`: the first, or all those in its braces.
fn names<'a>(code: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
    code.split(prefix).skip(1).flat_map(move |rest| {
        let end = if rest.starts_with('{') { rest.find('}') } else { rest.find(is_gap) };
        rest[..end.unwrap()].split(is_gap).filter(|name| !name.is_empty())
    })
}

/// The order is that of docs/architecture.md.
#[test]
fn no_import_points_up() {
    let (root, mut imports) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), 0);
    let exports = std::fs::read_to_string(root.join("lib.rs")).unwrap();
    let room_of = |name: &str| {
        ROOMS.into_iter().find(|&(room, _)| {
            room == name || names(&exports, &format!("pub use {room}::")).any(|own| own == name)
        })
    };
    for (room, floor) in ROOMS {
        for file in files(&root.join(room)) {
            let text = std::fs::read_to_string(&file).unwrap();
            let code: Vec<_> = text.lines().filter(|line| !line.trim().starts_with("//")).collect();
            for (other, other_floor) in names(&code.join("\n"), "crate::").filter_map(room_of) {
                assert!(other == room || other_floor < floor, "{file:?} imports from {other}");
                imports += 1;
            }
        }
    }
    assert!(imports > 300, "only {imports} imports were understood");
}

#[test]
fn every_page_with_code_is_a_doctest_and_every_link_leads_to_a_file() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let tested = std::fs::read_to_string(root.join("src/manual.rs")).unwrap() + "docs/bevy.md";
    let pages = files(&root.join("docs")).into_iter().chain([root.join("README.md")]);
    for page in pages.filter(|page| page.extension().is_some_and(|end| end == "md")) {
        let text = std::fs::read_to_string(&page).unwrap();
        let name = page.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
        assert!(!text.contains("```rust") || tested.contains(&name), "{name} is not tested");
        assert!(!text.contains("```rust,"), "{name} has a block that does not run");
        for link in text.split("](").skip(1).filter(|link| !link.starts_with("https:")) {
            let path = &link[..link.find([')', '#']).unwrap()];
            assert!(page.with_file_name(path).exists(), "{name} links to {path}");
        }
    }
}
