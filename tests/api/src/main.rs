//! Prints the public items in a file of rustdoc's JSON, one to a line.

use std::collections::BTreeSet;
use std::error::Error;

/// Auto traits that a program cannot name.
const UNSTABLE: [&str; 2] = ["core::marker::Freeze", "core::marker::UnsafeUnpin"];

fn main() -> Result<(), Box<dyn Error>> {
    let json = std::env::args().nth(1).ok_or("give the path of rustdoc's JSON")?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let mut seen = BTreeSet::new();
    for item in api.items().map(|item| item.to_string()) {
        // Nor can it name an iterator from a private module.
        let item =
            item.split_once(" = sectorgrid::grid::").map_or(&*item, |(name, _)| name).to_owned();
        // The prelude repeats the items that it holds.
        if !UNSTABLE.iter().any(|name| item.contains(name)) && seen.insert(item.clone()) {
            println!("{item}");
        }
    }
    Ok(())
}
