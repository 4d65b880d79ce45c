//! Keeps an algorithm that does not suit the scene from holding up the race.

use std::time::Duration;

/// An algorithm stops once its frames have taken this long.
pub const PATIENCE: Duration = Duration::from_secs(1);

/// It does not start if loading, the queries and one frame look like taking longer than this.
const HOPELESS: Duration = Duration::from_secs(4);

/// A frame cannot be interrupted, and a quadratic one may take minutes. So `rehearse` times every
/// nth box, with four times as many boxes each turn, and the growth foretells the next turn.
pub fn is_hopeless<E>(
    boxes: usize,
    rehearse: impl Fn(usize) -> Result<Duration, E>,
) -> Result<bool, E> {
    let mut last = Duration::MAX;
    for nth in [1024, 256, 64, 16, 4].into_iter().filter(|nth| boxes / nth >= 2000) {
        let time = rehearse(nth)?;
        if time.mul_f64(time.div_duration_f64(last).clamp(4.0, 16.0)) > HOPELESS {
            return Ok(true);
        }
        last = time;
    }
    Ok(false)
}
