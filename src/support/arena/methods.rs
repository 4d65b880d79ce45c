//! The methods that every layer with ids has, under the same names.
//!
//! They are macros rather than traits, so that they need no import and stand on each layer's own
//! page of the reference.

/// Implements the methods that need only the layer's arena and its own `remove`. `retain` hands its
/// closure what the last argument makes of an id.
macro_rules! id_methods {
    (
        [$($generics:tt)*] $Layer:ty, $Id:ty, $one:literal, $many:literal, self.$($arena:ident).+,
        |$layer:ident, $id:ident| -> $Item:ty $item:block
    ) => {
        impl<$($generics)*> $Layer {
            #[doc = concat!("Whether the id is not stale, and so still names its ", $one, ".")]
            #[inline]
            pub fn contains(&self, id: $Id) -> bool {
                self.$($arena).+.contains(id)
            }

            #[doc = concat!("Removes the ", $many, " for which `keep` is false.")]
            /// It is asked in the order of ids.
            pub fn retain(&mut self, mut keep: impl FnMut($Id, $Item) -> bool) {
                let ($layer, mut from) = (self, 0);
                while let Some($id) = $layer.$($arena).+.next_from(&mut from) {
                    if !keep($id, $item) {
                        $layer.remove($id);
                    }
                }
            }

            #[doc = concat!("The number of ", $many, ".")]
            pub fn len(&self) -> usize {
                self.$($arena).+.len()
            }

            #[doc = concat!("Whether there are no ", $many, ".")]
            pub fn is_empty(&self) -> bool {
                self.len() == 0
            }
        }
    };
}

/// [`id_methods`], and access to the payloads `T`. If the arena holds tuples, the number in
/// brackets says which field is the payload.
macro_rules! payload_methods {
    (
        [$($generics:tt)*] $Layer:ty, $Id:ty, $one:literal, $many:literal,
        self.$($arena:ident).+ $([$field:tt])?
    ) => {
        impl<$($generics)*> $Layer {
            #[doc = concat!("A ", $one, "'s payload. `None` if the id is stale, where `[]` panics.")]
            #[inline]
            pub fn get(&self, id: $Id) -> Option<&T> {
                self.$($arena).+.get(id)$(.map(|value| &value.$field))?
            }

            /// [`get`](Self::get), for writing.
            #[inline]
            pub fn get_mut(&mut self, id: $Id) -> Option<&mut T> {
                self.$($arena).+.get_mut(id)$(.map(|value| &mut value.$field))?
            }
        }

        $crate::support::arena::id_methods!(
            [$($generics)*] $Layer, $Id, $one, $many, self.$($arena).+,
            |layer, id| -> &mut T { &mut layer[id] }
        );

        $crate::support::arena::index_by_id!([$($generics)*] $Layer, $Id, $one);
    };
}

/// Implements `[]` through the layer's `get` and `get_mut`.
macro_rules! index_by_id {
    ([$($generics:tt)*] $Layer:ty, $Id:ty, $one:literal) => {
        impl<$($generics)*> std::ops::Index<$Id> for $Layer {
            type Output = T;

            #[inline]
            #[track_caller]
            fn index(&self, id: $Id) -> &T {
                self.get(id).expect(concat!("the ", $one, "'s id is stale"))
            }
        }

        impl<$($generics)*> std::ops::IndexMut<$Id> for $Layer {
            #[inline]
            #[track_caller]
            fn index_mut(&mut self, id: $Id) -> &mut T {
                self.get_mut(id).expect(concat!("the ", $one, "'s id is stale"))
            }
        }
    };
}

pub(crate) use {id_methods, index_by_id, payload_methods};
