//! Searches, components and layouts, against plain loops over the centres of sectors.

mod components;
mod counters;
mod goals;
mod layouts;
mod search;
mod sight;
mod worlds;
