//! A grid as a resource.

use bevy::prelude::*;
use sectorgrid::prelude::*;

/// A grid of your own sectors, on any layout. Insert it as a resource, and it reads and writes as
/// that grid. A position on it is the [projection](crate::GroundPlane::project) of a translation.
#[derive(Resource, Clone, Debug, Deref, DerefMut)]
pub struct Sectors<
    S: Sector + Send + Sync + 'static,
    L: GridLayout + Send + Sync + 'static = Layout,
>(
    /// The grid.
    pub Grid<S, L>,
);
