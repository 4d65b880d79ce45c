//! Nobody is carried along.
//!
//! One who stands may be caught in the notch between two walkers, or before a whole rank. It then
//! braces itself, and they go round it or ask for way. So does one whom they drive back.

use super::review::Review;
use crate::movement::crowd::orders::Manoeuvre;
use crate::movement::crowd::settings::{MAX_CARRY, STALL_ON_STANDING};
use crate::movement::crowd::storage::{Flags, Progress};

/// For an agent with nowhere to go. Returns whether it has been carried too far, and now resists.
pub(super) fn brace(review: &mut Review) -> bool {
    let (circle, Progress { gain, stalled, .. }) = (review.circle(), review.progress());
    let is_carried = match circle.flags.any(Flags::WALKING) {
        true => gain < -circle.radius && stalled > STALL_ON_STANDING,
        false => gain > MAX_CARRY * circle.radius,
    };
    let braces = is_carried && !circle.flags.any(Flags::SHOVED | Flags::IN_RANGE);
    if braces {
        review.set_manoeuvre(Manoeuvre::default());
        review.stand();
        review.set(Flags::BRACED, true);
    }
    braces
}
