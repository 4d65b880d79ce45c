//! A sector that lists the ids of the shapes that are stamped into it.

use crate::grid::Sector;
use crate::support::sorted_list::SortedList;
use slotmap::Key;

/// Kept sorted, so that answers come in the order of ids whatever the sector size.
pub(super) type StampList<K> = SortedList<K>;

/// The id of a stamped shape: a [`StampId`](crate::StampId), or that of a shipped layer. This trait
/// is sealed.
pub trait StampKey: Key {
    /// The sector that lists such ids.
    #[allow(private_bounds, reason = "it seals the trait")]
    type Sector: Sector + StampedSector<Self>;
}

pub(super) trait StampedSector<K>: Clone {
    fn list(&self) -> &StampList<K>;

    fn list_mut(&mut self) -> &mut StampList<K>;
}

/// Declares a layer's public [`StampedSector`].
macro_rules! stamped_sector {
    ($(#[$doc:meta])* $Sector:ident lists $Id:ty, $many:literal) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        pub struct $Sector($crate::sectors::stamped::sector::StampList<$Id>);

        impl $crate::grid::Sector for $Sector {}

        impl $crate::sectors::stamped::sector::StampKey for $Id {
            type Sector = $Sector;
        }

        impl $Sector {
            #[doc = concat!("The ", $many, ", in the order of ids.")]
            pub fn ids(&self) -> impl ExactSizeIterator<Item = $Id> + Clone {
                self.0.iter()
            }

            #[doc = concat!("The number of ", $many, ".")]
            pub fn len(&self) -> usize {
                self.0.len()
            }

            #[doc = concat!("Whether there are no ", $many, " here.")]
            pub fn is_empty(&self) -> bool {
                self.0.is_empty()
            }
        }

        impl $crate::sectors::stamped::sector::StampedSector<$Id> for $Sector {
            #[inline]
            fn list(&self) -> &$crate::sectors::stamped::sector::StampList<$Id> {
                &self.0
            }

            #[inline]
            fn list_mut(&mut self) -> &mut $crate::sectors::stamped::sector::StampList<$Id> {
                &mut self.0
            }
        }
    };
}

pub(super) use stamped_sector;
