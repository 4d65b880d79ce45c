//! Spreads work over rayon's current thread pool, given the feature `rayon`.

use sectorgrid::{movement::Crowd, prelude::*};

use super::Unit;

/// Whichever is chosen, the battle is the same to the bit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Threads {
    #[default]
    One,
    #[cfg(feature = "rayon")]
    Pool,
}

impl Threads {
    pub(super) fn batch<R>(self) -> Batch<R> {
        match self {
            Self::One => Batch::new(),
            #[cfg(feature = "rayon")]
            Self::Pool => Batch::parallel(),
        }
    }

    #[cfg_attr(not(feature = "rayon"), allow(unused_variables))]
    pub(super) fn share(self, troops: &mut Crowd<()>) {
        #[cfg(feature = "rayon")]
        troops.set_parallel(self == Self::Pool);
    }

    /// For a rule by which a unit changes only itself. Queries take `&self`, so it may ask any.
    pub(super) fn each(self, units: &mut [Unit], rule: impl Fn(&mut Unit) + Sync) {
        match self {
            Self::One => units.iter_mut().for_each(rule),
            #[cfg(feature = "rayon")]
            Self::Pool => {
                use rayon::prelude::*;
                units.par_chunks_mut(1024).for_each(|some| some.iter_mut().for_each(&rule));
            }
        }
    }
}
