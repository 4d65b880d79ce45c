//! A limit on the memory that loading may take.
//!
//! serde hands a loader nothing but the input, so what is left of the limit is kept by the thread.

use crate::error::{Error, ErrorKind};
use std::cell::Cell;

/// In bytes.
#[derive(Clone, Copy)]
struct Budget {
    limit: u64,
    spent: u64,
}

thread_local!(static BUDGET: Cell<Option<Budget>> = const { Cell::new(None) });

/// Calls `load`, and refuses a save whose layers would take more than `max_bytes` between them.
///
/// The limit is on what a short save can multiply: the sectors of each layer, the sectors that
/// list each shape, and what each viewer sees. They are estimated on the high side, and alike on
/// every machine. The items themselves take memory in proportion to the save's length, so limit
/// that too.
///
/// It holds for whatever is loaded on this thread during the call, in any format.
///
/// ```
/// use sectorgrid::{ErrorKind, load_within, prelude::*};
///
/// let layout = Layout::new([0.0, 0.0], [1.0, 1.0], [256, 256])?;
/// let save = serde_json::to_string(&PreciseGrid::<u8>::new(layout))?;
/// let load = || serde_json::from_str::<PreciseGrid<u8>>(&save);
///
/// assert_eq!(load_within(64 << 20, load)??.layout(), layout);
/// assert_eq!(load_within(1 << 20, load).unwrap_err().kind(), ErrorKind::Capacity);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the save is over the limit. Any other error is in what `load` returns.
pub fn load_within<R>(max_bytes: usize, load: impl FnOnce() -> R) -> Result<R, Error> {
    let outer = OuterBudget(BUDGET.get());
    let left = outer.0.map_or(u64::MAX, |outer| outer.limit.saturating_sub(outer.spent));
    BUDGET.set(Some(Budget { limit: left.min(max_bytes as u64), spent: 0 }));
    let loaded = load();
    // The error is made again here, since some formats drop its text.
    charge(|| 0).map(|()| loaded)
}

/// Ends a call of [`load_within`], even one that panics. A call around it pays for it too.
struct OuterBudget(Option<Budget>);

impl Drop for OuterBudget {
    fn drop(&mut self) {
        let inner = BUDGET.get().map_or(0, |inner| inner.spent);
        BUDGET
            .set(self.0.map(|outer| Budget { spent: outer.spent.saturating_add(inner), ..outer }));
    }
}

/// To be called by a loader before it takes memory that the save's length does not bound. `bytes`
/// is an estimate on the high side, from numbers that are the same on every machine.
pub(crate) fn charge(bytes: impl FnOnce() -> u64) -> Result<(), Error> {
    let Some(Budget { limit, spent }) = BUDGET.get() else { return Ok(()) };
    let spent = spent.saturating_add(bytes());
    BUDGET.set(Some(Budget { limit, spent }));
    if spent <= limit {
        return Ok(());
    }
    let advice = "raise the limit if you trust the save";
    let detail = format_args!("asks for {spent} bytes or more, and the limit is {limit}: {advice}");
    Err(Error::new(ErrorKind::Capacity, "the save", detail))
}
