//! The plugins in an app with fixed steps and no window. It is one binary, since each links Bevy.

mod agents;
mod battles;
mod bodies;
mod disabled;
mod drawing;
mod fog;
mod frame_rate;
mod game;
mod hierarchy;
mod obstacles;
mod orders;
mod preludes;
mod refusals;
