//! The examples' own code: the file readers, the drawing and the battle.

// Some of the battle is only for drawing and reports.
#[allow(dead_code, unused_imports)]
#[path = "../../examples"]
mod examples {
    pub mod common;
    pub mod paths {
        pub mod terrain;
    }
    #[cfg(feature = "serde")]
    pub mod battle {
        pub mod save;
        pub mod sim;
    }
}

#[cfg(feature = "serde")]
mod battle;
mod drawing;
mod readers;

#[cfg(feature = "serde")]
use examples::battle::{save, sim};
use examples::common;
