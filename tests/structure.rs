//! Rules about the files: where imports may point, and that the manual is tested and whole.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Imports may point only to a lower number. The order is that of docs/architecture.md.
const ROOMS: [(&str, u8); 9] = [
    ("error", 0),
    ("support", 1),
    ("geometry", 2),
    ("grid", 3),
    ("sectors", 4),
    ("bodies", 5),
    ("broadphase", 4),
    ("contact", 5),
    ("movement", 6),
];

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// A module or an item, as the names on the way to it from the crate's root.
type RustPath = Vec<String>;

/// The code of each module in a room, less its comments and unit tests.
fn modules() -> BTreeMap<RustPath, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let module = |file: PathBuf| {
        let name = file.strip_prefix(&root).unwrap().with_extension("");
        let path = name.iter().map(|part| part.to_str().unwrap().to_owned());
        let text = std::fs::read_to_string(&file).unwrap();
        let code = text.lines().take_while(|&line| line != "mod tests {");
        let code: Vec<_> = code.filter(|line| !line.trim().starts_with("//")).collect();
        (path.filter(|part| part != "mod").collect::<RustPath>(), code.join("\n"))
    };
    let is_in_room =
        |(path, _): &(RustPath, String)| ROOMS.iter().any(|(room, _)| *room == path[0]);
    files(&root).into_iter().map(module).filter(is_in_room).collect()
}

/// Each path in the code that starts with `prefix`, less the prefix, and with its braces expanded.
fn paths_after(code: &str, prefix: &str) -> Vec<RustPath> {
    let mut paths = Vec::new();
    for rest in code.split(prefix).skip(1) {
        let end = rest.find(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).unwrap();
        let (stem, rest) = rest.split_at(end);
        let names = rest.strip_prefix('{').map_or("", |list| &list[..list.find('}').unwrap()]);
        for name in names.trim().trim_end_matches(',').split(',') {
            let parts = stem.split("::").chain([name.trim()]);
            paths.push(
                parts.filter(|part| !["", "self"].contains(part)).map(str::to_owned).collect(),
            );
        }
    }
    paths
}

/// The module that defines an item, following the re-exports of each `mod.rs` on the way.
fn defining_module(modules: &BTreeMap<RustPath, String>, path: &[String]) -> RustPath {
    let depth = (1..=path.len()).rev().find(|&len| modules.contains_key(&path[..len]));
    let (module, rest) = path.split_at(depth.unwrap_or_else(|| panic!("{path:?} names no room")));
    let exports = paths_after(&modules[module], " use ");
    match exports.iter().find(|export| export.len() == 2 && export.last() == rest.first()) {
        Some(export) => defining_module(modules, &[module, export].concat()),
        None => module.to_vec(),
    }
}

/// For each module, those that it takes something from.
fn imports() -> BTreeMap<RustPath, BTreeSet<RustPath>> {
    let modules = modules();
    let of_module = |(module, code): (&RustPath, &String)| {
        let parent = &module[..module.len() - 1];
        let siblings =
            paths_after(code, "super::").into_iter().map(|path| [parent, &path].concat());
        let paths = paths_after(code, "crate::").into_iter().chain(siblings);
        let sources = paths.map(|path| defining_module(&modules, &path));
        (module.clone(), sources.filter(|source| source != module).collect())
    };
    modules.iter().map(of_module).collect()
}

#[test]
fn every_import_names_its_room_and_none_points_up() {
    let rank = |module: &RustPath| ROOMS.iter().find(|(room, _)| *room == module[0]).unwrap().1;
    let imports = imports();
    for (module, sources) in &imports {
        for source in sources {
            assert!(
                source[0] == module[0] || rank(source) < rank(module),
                "{module:?} imports {source:?}"
            );
        }
    }
    let count: usize = imports.values().map(BTreeSet::len).sum();
    assert!(count > 600, "only {count} imports were understood");
}

#[test]
fn no_files_import_each_other() {
    let mut imports = imports();
    loop {
        let left: BTreeSet<_> = imports.keys().cloned().collect();
        imports.retain(|_, sources| !sources.is_disjoint(&left));
        let imported: BTreeSet<_> = imports.values().flatten().cloned().collect();
        imports.retain(|module, _| imported.contains(module));
        if imports.len() == left.len() {
            break;
        }
    }
    assert!(imports.is_empty(), "there is a cycle among {:?}", imports.keys());
}

#[test]
fn every_page_with_code_is_a_doctest_and_every_link_leads_to_a_file() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let tested =
        std::fs::read_to_string(root.join("src/manual_tests.rs")).unwrap() + "docs/bevy.md";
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
