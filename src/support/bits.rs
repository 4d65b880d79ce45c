//! Walking a bit mask.

/// The places of the set bits, rising.
#[inline(always)]
pub(crate) fn ones(bits: u64) -> Ones {
    Ones(bits)
}

#[derive(Clone, Copy)]
pub(crate) struct Ones(u64);

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let place = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(place)
    }
}
