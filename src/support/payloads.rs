//! The methods that every layer with ids and payloads has, under the same names.

/// Implements them from the layer's [`Handles`](super::handles::Handles), the part of a value there
/// that is the payload `T`, and the layer's own `remove`.
///
/// A macro rather than a trait, so that they need no import and stand on each layer's own page.
macro_rules! payload_access {
    (
        [$($generics:tt)*] $Layer:ty, $Id:ty, $one:literal, $many:literal,
        self.$($handles:ident).+ $([$part:tt])?
    ) => {
        impl<$($generics)*> $Layer {
            #[doc = concat!("Whether the id names a ", $one, ", and is not stale.")]
            #[inline]
            pub fn contains(&self, id: $Id) -> bool {
                self.$($handles).+.contains(id)
            }

            #[doc = concat!("A ", $one, "'s payload. `None` if the id is stale, where `[]` panics.")]
            #[inline]
            pub fn get(&self, id: $Id) -> Option<&T> {
                self.$($handles).+.get(id)$(.map(|value| &value.$part))?
            }

            /// [`get`](Self::get), for writing.
            #[inline]
            pub fn get_mut(&mut self, id: $Id) -> Option<&mut T> {
                self.$($handles).+.get_mut(id)$(.map(|value| &mut value.$part))?
            }

            #[doc = concat!("Removes the ", $many, " for which `keep` is false.")]
            /// It is asked in the order of ids.
            pub fn retain(&mut self, mut keep: impl FnMut($Id, &mut T) -> bool) {
                let mut from = 0;
                while let Some(id) = self.$($handles).+.next_from(&mut from) {
                    if !keep(id, &mut self[id]) {
                        self.remove(id);
                    }
                }
            }

            #[doc = concat!("The number of ", $many, ".")]
            pub fn len(&self) -> usize {
                self.$($handles).+.len()
            }

            #[doc = concat!("Whether there are no ", $many, ".")]
            pub fn is_empty(&self) -> bool {
                self.len() == 0
            }
        }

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

pub(crate) use payload_access;
