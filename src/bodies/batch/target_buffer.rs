//! A copy of the bodies around a few neighbours, side by side. Each of those then tests them
//! without finding their cells again, and with no lane wasted on a hole or on the end of a row.

use crate::bodies::index::{Cursor, Reader};
use crate::geometry::BodyLanes;
use crate::support::simd::{MAX_LANES, compress, count, load, store};
use fearless_simd::prelude::*;

/// With more than this, most of them would be far from any one query body.
const CAPACITY: usize = 128;

pub(super) struct TargetBuffer {
    /// x, y, radius, groups and index.
    fields: [[u32; CAPACITY + MAX_LANES]; 5],
}

impl TargetBuffer {
    #[inline(always)]
    pub fn new() -> Self {
        Self { fields: [[0; _]; 5] }
    }

    /// Adds the wanted bodies to the `len` that it has, in their order, and returns how many it has
    /// then. `None` if they do not fit.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        reader: &impl Reader,
        mut cursor: Cursor,
        mut len: usize,
    ) -> Option<usize> {
        while let Some((bodies, wanted)) = reader.next(simd, &mut cursor) {
            let [x, y, radius, groups, indices] = &mut self.fields;
            let at = len % CAPACITY;
            store(compress::<S>(bodies.x.bitcast(), wanted), x, at);
            store(compress::<S>(bodies.y.bitcast(), wanted), y, at);
            store(compress::<S>(bodies.radius.bitcast(), wanted), radius, at);
            store(compress::<S>(bodies.groups, wanted), groups, at);
            store(compress::<S>(bodies.indices, wanted), indices, at);
            len += count::<S>(wanted);
            if len >= CAPACITY {
                return None;
            }
        }
        Some(len)
    }

    /// The bodies from `at` on, of which any past the last are to be masked.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, at: usize) -> BodyLanes<S> {
        let ([x, y, radius, groups, indices], at) = (&self.fields, at % CAPACITY);
        BodyLanes {
            x: load::<S, S::u32s>(simd, x, at).bitcast(),
            y: load::<S, S::u32s>(simd, y, at).bitcast(),
            radius: load::<S, S::u32s>(simd, radius, at).bitcast(),
            groups: load(simd, groups, at),
            indices: load(simd, indices, at),
        }
    }
}
