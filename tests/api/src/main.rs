//! Prints the public items in a file of rustdoc's JSON, one to a line. The lines are sorted and
//! hold only what a program can rely on, so they stay the same when the library's code is
//! rearranged.

mod private;

use std::collections::{BTreeSet, HashMap};
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use public_api::{Builder, PublicApi};
use serde_json::Value;

/// Auto traits that a program cannot name.
const UNSTABLE: [&str; 2] = ["core::marker::Freeze", "core::marker::UnsafeUnpin"];

fn main() -> Result<(), Box<dyn Error>> {
    let path = PathBuf::from(std::env::args().nth(1).ok_or("give the path of rustdoc's JSON")?);
    let mut json: Value = serde_json::from_slice(&fs::read(&path)?)?;
    private::remove(&mut json, read(&path)?.items().map(|item| item.id().0.into()));
    let pruned = path.with_extension("public.json");
    fs::write(&pruned, json.to_string())?;
    lines(&read(&pruned)?, &json).iter().for_each(|line| println!("{line}"));
    Ok(())
}

fn read(path: &Path) -> public_api::Result<PublicApi> {
    Builder::from_rustdoc_json(path).omit_blanket_impls(true).build()
}

fn lines(api: &PublicApi, json: &Value) -> BTreeSet<String> {
    let as_impl = |id: u32| json["index"][id.to_string()]["inner"].get("impl");
    let texts: HashMap<_, _> = api.items().map(|item| (item.id().0, item.to_string())).collect();
    let mut lines = BTreeSet::new();
    for item in api.items() {
        // Whether a struct's private fields have names is its own affair.
        let text = item.to_string();
        let text = text.strip_suffix("(_)").unwrap_or(&text);
        let is_inherent_impl = as_impl(item.id().0).is_some_and(|block| block["trait"].is_null());
        if is_inherent_impl || UNSTABLE.iter().any(|name| text.contains(name)) {
            continue;
        }
        match item.parent_id().and_then(|id| Some((as_impl(id.0)?, &texts[&id.0]))) {
            // The trait fixes its methods, whichever of them the impl overrides.
            Some((block, _)) if !block["trait"].is_null() && text.starts_with("pub fn") => false,
            // A member is subject to the bounds of its block.
            Some((_, header)) => lines.insert(format!("{header} {{ {text} }}")),
            None => lines.insert(text.to_owned()),
        };
    }
    lines
}
