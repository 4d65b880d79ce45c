//! Searches, components and layouts, against plain loops over the centres of sectors.

mod components;
mod worlds;
