//! The trait for what a grid holds.

/// What a [`Grid`](crate::Grid) or a [`SparseGrid`](crate::SparseGrid) holds for each sector.
///
/// ```
/// use sectorgrid::prelude::*;
///
/// #[derive(Default)]
/// struct Loot {
///     items: Vec<u32>,
/// }
///
/// impl Sector for Loot {
///     fn clear(&mut self) {
///         self.items.clear(); // keeps the allocation for the next tick
///     }
/// }
/// ```
pub trait Sector: Default {
    /// Makes the sector equal to its default. Override it to keep allocations.
    #[inline]
    fn clear(&mut self) {
        *self = Self::default();
    }
}

macro_rules! plain_sectors {
    ($($plain:ty),*) => { $(impl Sector for $plain {})* };
}

plain_sectors!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
plain_sectors!(f32, f64, bool, char, ());

impl<T> Sector for Option<T> {}

impl<T> Sector for Vec<T> {
    #[inline]
    fn clear(&mut self) {
        Vec::clear(self);
    }
}

impl<S: Sector, const N: usize> Sector for [S; N]
where
    Self: Default,
{
    #[inline]
    fn clear(&mut self) {
        self.iter_mut().for_each(S::clear);
    }
}

/// Implements `Sector` for the tuple of all these fields, and for each shorter one.
macro_rules! tuple_sectors {
    () => {};
    ($First:ident $first:ident $($Field:ident $field:ident)*) => {
        impl<$First: Sector, $($Field: Sector),*> Sector for ($First, $($Field),*) {
            #[inline]
            fn clear(&mut self) {
                let ($first, $($field),*) = self;
                $first.clear();
                $($field.clear();)*
            }
        }

        tuple_sectors!($($Field $field)*);
    };
}

tuple_sectors!(A a B b C c D d E e F f G g H h);
