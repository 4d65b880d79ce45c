//! The one error type.

use std::fmt;

/// Why a call was refused. The message names the value, the rule and the way out.
///
/// ```
/// use sectorgrid::{ErrorKind, prelude::*};
///
/// let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [8, 8])?;
/// let mut crowd = Grid::<CrowdSector>::new(layout);
/// let error = crowd.recount([[1.0, 1.0], [f32::NAN, 5.0]]).unwrap_err();
/// assert_eq!((error.kind(), error.index()), (ErrorKind::Coordinate, Some(1)));
/// assert_eq!(crowd.count_at([1.0, 1.0]), 1); // the good items were taken
/// # Ok::<(), sectorgrid::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>); // Boxed, so that the `Ok` of a hot call fits in a register.

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    subject: &'static str,
    index: Option<usize>,
    complaint: String,
}

/// The rule that an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A coordinate is NaN, beyond ±1e18, or beyond what a sparse grid can address.
    Coordinate,
    /// A radius, reach or length is NaN, negative or too large.
    Extent,
    /// A direction is zero or not finite.
    Direction,
    /// The sector size or the number of sectors makes no layout, or the data does not fit it.
    Layout,
    /// There is no army or team with this number.
    Army,
    /// A hazard would never be active, or a time step is out of range.
    Duration,
    /// The id was removed, or never belonged to this layer.
    StaleId,
    /// There are more items than ids can number, or a save asks for more memory than its limit.
    Capacity,
    /// A setting, a mass or a material is out of its range.
    Setting,
    /// The corners make no convex polygon.
    Polygon,
    /// A rule of your own layer, which none of these fits.
    Other,
}

impl Error {
    /// An error for a layer of your own. The message reads `{subject} {complaint}`.
    ///
    /// ```
    /// use sectorgrid::{Error, ErrorKind};
    ///
    /// let error = Error::new(ErrorKind::Setting, "torch", "has heat -3: it must be 0 or more");
    /// assert_eq!(error.at(7).to_string(), "torch 7 has heat -3: it must be 0 or more");
    /// ```
    #[cold]
    #[inline(never)]
    pub fn new(kind: ErrorKind, subject: &'static str, complaint: impl fmt::Display) -> Self {
        let complaint = complaint.to_string();
        Self(Box::new(Details { kind, subject, index: None, complaint }))
    }

    #[cold]
    pub(crate) fn stale(subject: &'static str, id: impl fmt::Debug) -> Self {
        let complaint = format_args!("{id:?} is stale: it names nothing in this layer");
        Self::new(ErrorKind::StaleId, subject, complaint)
    }

    /// The same error, about another subject.
    pub(crate) fn about(mut self, subject: &'static str) -> Self {
        self.0.subject = subject;
        self
    }

    /// The same error, about the item with this [`index`](Self::index) in a bulk call.
    #[must_use]
    pub fn at(mut self, index: usize) -> Self {
        self.0.index = Some(index);
        self
    }

    /// The rule that was broken.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// After a bulk call, the index in its input of the first bad item.
    pub fn index(&self) -> Option<usize> {
        self.0.index
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Details { subject, index, complaint, .. } = &*self.0;
        match index {
            Some(index) => write!(f, "{subject} {index} {complaint}"),
            None if complaint.is_empty() => f.write_str(subject),
            None => write!(f, "{subject} {complaint}"),
        }
    }
}

impl std::error::Error for Error {}

/// Remembers the first bad item of a bulk call, which goes on with the rest.
#[derive(Default)]
pub(crate) struct FirstError(Option<Error>);

impl FirstError {
    /// `check` runs only while there is no error yet, so many bad items cost one message.
    pub(crate) fn note(&mut self, index: usize, check: impl FnOnce() -> Result<(), Error>) {
        if self.0.is_none() {
            self.0 = check().err().map(|error| error.at(index));
        }
    }

    pub(crate) fn or<T>(self, value: T) -> Result<T, Error> {
        self.0.map_or(Ok(value), Err)
    }
}
