//! Runs the code blocks of the README and of docs/ as doctests. `sectorgrid_bevy` runs its own page.

macro_rules! pages {
    ($($(#[$condition:meta])* $name:ident: $path:literal,)*) => {
        $($(#[$condition])* #[doc = include_str!(concat!("../", $path))] mod $name {})*
    };
}

pages! {
    readme: "README.md",
    broad_phase: "docs/broad-phase.md",
    choosing: "docs/choosing.md",
    contacts: "docs/contacts.md",
    first_game: "docs/first-game.md",
    layouts: "docs/layouts.md",
    levels: "docs/levels.md",
    own_sector: "docs/own-sector.md",
    #[cfg(feature = "serde")]
    saves: "docs/saves.md",
    searches: "docs/searches.md",
    bodies: "docs/layers/bodies.md",
    counters: "docs/layers/counters.md",
    crowds: "docs/layers/crowds.md",
    flow: "docs/layers/flow.md",
    fog: "docs/layers/fog.md",
    hazards: "docs/layers/hazards.md",
    influence: "docs/layers/influence.md",
    movers: "docs/layers/movers.md",
    open_worlds: "docs/layers/open-worlds.md",
    orders: "docs/layers/orders.md",
    paths: "docs/layers/paths.md",
    rays: "docs/layers/rays.md",
    targeting: "docs/layers/targeting.md",
    walls: "docs/layers/walls.md",
    zones: "docs/layers/zones.md",
}
