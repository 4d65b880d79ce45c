//! Both plugins in an app with fixed steps and no window. It is one binary, since each links Bevy.

mod agents;
mod disabled;
mod frame_rate;
mod game;
mod hierarchy;
mod orders;
mod refusals;
