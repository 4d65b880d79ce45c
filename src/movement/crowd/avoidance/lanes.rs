//! The structs of the columns, with an agent in each lane.

use crate::movement::crowd::storage::{
    Circle, Drive, Flags, Handling, Kind, Membership, Motion, Progress, Rank, Seen, Words,
};
use crate::support::simd::{Vec2Lanes, gather_with, store_transposed};
use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use glam::Vec2;

/// Where an agent would be after this step.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Trial {
    pub position: Vec2,
    pub radius: f32,
    pub seen: Seen,
}

pub(crate) trait Lanes<S: Simd>: Copy {
    type Scalar: Pod;

    fn from_words(words: [S::u32s; 4]) -> Self;

    /// The packet that starts at a row.
    #[inline(always)]
    fn load(simd: S, column: &[Self::Scalar], row: usize) -> Self {
        let rows = &bytemuck::cast_slice::<_, Words>(column)[row..][..S::u32s::LEN];
        Self::from_words(gather_with(simd, |lane| rows[lane]))
    }

    /// The row that each lane names.
    #[inline(always)]
    fn gather(simd: S, column: &[Self::Scalar], rows: &[u32]) -> Self {
        let (column, rows) = (bytemuck::cast_slice::<_, Words>(column), &rows[..S::u32s::LEN]);
        Self::from_words(gather_with(simd, |lane| column[rows[lane] as usize]))
    }
}

/// Declares the lanes of a struct. Each field is a vector of the plane, a float or a whole number.
macro_rules! lanes {
    ($Lanes:ident for $Scalar:ty { $($field:ident: $kind:ident($($word:ident),+)),+ }) => {
        #[allow(dead_code, reason = "a kernel reads only the fields that it needs")]
        pub(crate) struct $Lanes<S: Simd> {
            $(pub $field: lanes!(type $kind)),+
        }

        impl<S: Simd> Clone for $Lanes<S> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<S: Simd> Copy for $Lanes<S> {}

        impl<S: Simd> Lanes<S> for $Lanes<S> {
            type Scalar = $Scalar;

            #[inline(always)]
            fn from_words([$($($word),+),+]: [S::u32s; 4]) -> Self {
                Self { $($field: lanes!(read $kind $($word)+)),+ }
            }
        }

        impl<S: Simd> $Lanes<S> {
            /// Writes the packet that starts at a row.
            #[inline(always)]
            #[allow(dead_code, reason = "no kernel writes some columns")]
            pub fn store(self, column: &mut [$Scalar], row: usize) {
                $(let [$($word),+] = lanes!(write $kind self.$field);)+
                store_transposed::<S>([$($($word),+),+], bytemuck::cast_slice_mut(&mut column[row..]));
            }
        }
    };
    (type vector) => { Vec2Lanes<S> };
    (type float) => { S::f32s };
    (type whole) => { S::u32s };
    (read vector $x:ident $y:ident) => { Vec2Lanes { x: $x.bitcast(), y: $y.bitcast() } };
    (read $kind:ident $word:ident) => { $word.bitcast() };
    (write vector $value:expr) => { [$value.x.bitcast::<S::u32s>(), $value.y.bitcast()] };
    (write $kind:ident $value:expr) => { [$value.bitcast::<S::u32s>()] };
}

lanes!(CircleLanes for Circle { position: vector(a, b), radius: float(c), flags: whole(d) });
lanes!(TrialLanes for Trial { position: vector(a, b), radius: float(c), seen: whole(d) });
lanes!(MotionLanes for Motion { velocity: vector(a, b), heading: vector(c, d) });
lanes!(RankLanes for Rank { remaining: float(a), order: whole(b), mass: float(c), slot: whole(d) });
lanes!(DriveLanes for Drive { speed: float(a), pace: float(b), remainder: vector(c, d) });
lanes!(ProgressLanes for Progress {
    stalled: float(a), gain: float(b), blocker: whole(c), review_in: whole(d)
});
lanes!(KindLanes for Kind { class: whole(a), speed: float(b), blocks: whole(c), quarry: whole(d) });
lanes!(HandlingLanes for Handling {
    facing: vector(a, b), turn_rate: float(c), acceleration: float(d)
});
lanes!(MembershipLanes for Membership {
    groups: whole(a), passes_through: whole(b), squad: whole(c), goal: whole(d)
});

impl<S: Simd> CircleLanes<S> {
    /// The lanes that have any of these flags.
    #[inline(always)]
    pub fn has(&self, flags: Flags) -> S::mask32s {
        (self.flags & flags.0).simd_ne(0)
    }
}

impl<S: Simd> TrialLanes<S> {
    /// The lanes that have seen any of this.
    #[inline(always)]
    pub fn saw(&self, seen: Seen) -> S::mask32s {
        (self.seen & seen.0).simd_ne(0)
    }
}

/// These flags in the lanes that are set, and none in the others.
#[inline(always)]
pub(crate) fn flag<S: Simd>(lanes: S::mask32s, flags: impl Into<u32>) -> S::u32s {
    lanes.to_vector().bitcast::<S::u32s>() & flags.into()
}

/// For numbers from 0 to 2^31.
#[inline(always)]
pub(crate) fn as_count<S: Simd>(number: S::f32s) -> S::u32s {
    number.to_int::<S::i32s>().bitcast()
}
