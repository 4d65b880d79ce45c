//! Making each sector of one grid from those around it in another: diffusion, blurs and cellular
//! automata.

use super::coord::Coord;
use super::dense::Grid;
use super::field::FieldMut;
use super::layouts::FromWindow;
use super::layouts::GridLayout;
use super::sector::Sector;
use super::sparse::SparseGrid;
use crate::error::{Error, ErrorKind};
use crate::geometry::DisplayVector;
use crate::support::simd::with_simd;

impl<S: Sector, L: GridLayout> Grid<S, L> {
    /// Sets each sector of `target` to what `make` gives for the sectors around it in this grid, row
    /// by row. `outside` stands for any beyond the layout.
    ///
    /// On squares those are 3 × 3, with the low row first, each from left to right. On hexagons they
    /// are the sector itself and its six [neighbours](GridLayout::neighbours), as `(here, around)`.
    /// A rule that reads them as a [`Neighbourhood`](crate::Neighbourhood) serves both.
    /// They go by direction, so round a world that is one or two sectors wide a sector comes twice.
    ///
    /// ```
    /// # use sectorgrid::prelude::*;
    /// let layout = Layout::new([0.0, 0.0], [1.0, 1.0], [8, 8])?;
    /// let (mut smell, mut next) = (Grid::<f32>::new(layout), Grid::new(layout));
    /// smell[[0, 4]] = 80.0;
    /// smell.map_neighbourhoods(&0.0, &mut next, |[[_, s, _], [w, here, e], [_, n, _]]| {
    ///     0.5 * here + 0.125 * (s + w + e + n)
    /// })?;
    /// std::mem::swap(&mut smell, &mut next);
    /// assert_eq!((smell[[0, 4]], smell[[1, 4]]), (40.0, 10.0));
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the layouts differ.
    #[doc(alias = "map_neighborhoods")]
    #[inline]
    pub fn map_neighbourhoods<T: Sector>(
        &self,
        outside: &S,
        target: &mut Grid<T, L>,
        mut make: impl FnMut(L::Neighbourhood<&S>) -> T,
    ) -> Result<(), Error> {
        if self.layout != target.layout {
            let detail = format_args!(
                "has {:?}: it must have the source's {:?}",
                target.layout, self.layout
            );
            return Err(Error::new(ErrorKind::Layout, "the target grid", detail));
        }
        let (columns, rows) = (self.layout.columns() as usize, self.layout.rows() as usize);
        for (y, targets) in target.as_mut_slice().chunks_exact_mut(columns).enumerate() {
            let shape = self.layout.lattice().shape;
            let is_border = y == 0 || y + 1 == rows || columns < 3;
            let mut x = 0;
            while x < columns {
                if x == 1 && !is_border {
                    let row = |y: usize| &self.as_slice()[y * columns..][..columns];
                    map_interior(
                        [row(y - 1), row(y), row(y + 1)],
                        &mut targets[1..columns - 1],
                        #[inline(always)]
                        |window, x| {
                            make(FromWindow::from_window(
                                window,
                                shape,
                                Coord::new(x as i32, y as i32),
                            ))
                        },
                    );
                    x = columns - 1;
                }
                let coord = Coord::new(x as i32, y as i32);
                let window = neighbourhood(|step| self.get(coord + step).unwrap_or(outside));
                targets[x] = make(FromWindow::from_window(window, shape, coord));
                x += 1;
            }
        }
        Ok(())
    }
}

/// The rows are two longer than `targets`, and `make` also gets the column. With no test for the
/// border, the loop can be vectorised.
#[inline(always)]
fn map_interior<S, T>(
    rows: [&[S]; 3],
    targets: &mut [T],
    mut make: impl FnMut([[&S; 3]; 3], usize) -> T,
) {
    #[inline(always)]
    fn map<S, T>(
        [low, middle, high]: [&[S]; 3],
        targets: &mut [T],
        make: &mut impl FnMut([[&S; 3]; 3], usize) -> T,
    ) {
        let windows = low.array_windows().zip(middle.array_windows()).zip(high.array_windows());
        for (before, (target, (([a, b, c], [d, e, f]), [g, h, i]))) in
            targets.iter_mut().zip(windows).enumerate()
        {
            *target = make([[a, b, c], [d, e, f], [g, h, i]], before + 1);
        }
    }
    with_simd!(|_simd| map(rows, targets, &mut make));
}

#[inline(always)]
fn neighbourhood<'a, S>(sector: impl Fn([i32; 2]) -> &'a S) -> [[&'a S; 3]; 3] {
    let row = |y: i32| [sector([-1, y]), sector([0, y]), sector([1, y])];
    [row(-1), row(0), row(1)]
}

impl<S: Sector> SparseGrid<S> {
    /// As [`Grid::map_neighbourhoods`], where `unused` stands for any sector that is not in use.
    ///
    /// `target` is cleared, and gets each sector that is in use here and the eight around it. So
    /// that it does not grow for ever, [`retain`](Self::retain) those that matter.
    ///
    /// # Errors
    /// If the sector sizes differ.
    #[doc(alias = "map_neighborhoods")]
    pub fn map_neighbourhoods<T: Sector>(
        &self,
        unused: &S,
        target: &mut SparseGrid<T>,
        mut make: impl FnMut([[&S; 3]; 3]) -> T,
    ) -> Result<(), Error> {
        if self.axes != target.axes {
            let [own, other] = [self.sector_size(), target.sector_size()].map(DisplayVector);
            let detail = format_args!("has sector size {other}: it must have the source's {own}");
            return Err(Error::new(ErrorKind::Layout, "the target grid", detail));
        }
        target.clear();
        for &coord in &self.coords {
            [coord]
                .into_iter()
                .chain(coord.neighbours8())
                .for_each(|near| _ = target.index_or_default(near));
        }
        for (coord, sector) in target {
            let near = |step| coord.checked_add(step).and_then(|near| self.get(near));
            *sector = make(neighbourhood(|step| near(step).unwrap_or(unused)));
        }
        Ok(())
    }
}

impl<S: Sector, L: GridLayout, T: Sector, F: Fn(&mut S) -> &mut T> FieldMut<'_, Grid<S, L>, T, F> {
    /// Sets this field of each sector to what `make` gives for the whole sectors around it, as
    /// [`Grid::map_neighbourhoods`] gives them. No sector sees a neighbour's new value, and the other
    /// fields are neither copied nor changed. `buffer` is left with the old values.
    ///
    /// ```
    /// # use sectorgrid::prelude::*;
    /// let layout = Layout::new([0.0, 0.0], [1.0, 1.0], [8, 8])?;
    /// let (mut tiles, mut buffer) = (Grid::<(Vec<u32>, f32)>::new(layout), Grid::new(layout));
    /// tiles[[4, 4]] = (vec![7], 80.0);
    /// let mut heat = tiles.field_mut(|(_, heat)| heat);
    /// heat.map_neighbourhoods(&Default::default(), &mut buffer, |[_, [w, here, e], _]| {
    ///     0.5 * here.1 + 0.25 * (w.1 + e.1)
    /// })?;
    /// assert_eq!((&tiles[[4, 4]], tiles[[5, 4]].1), (&(vec![7], 40.0), 20.0));
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the layouts differ.
    #[doc(alias = "map_neighborhoods")]
    #[inline]
    pub fn map_neighbourhoods(
        &mut self,
        outside: &S,
        buffer: &mut Grid<T, L>,
        make: impl FnMut(L::Neighbourhood<&S>) -> T,
    ) -> Result<(), Error> {
        self.grid.map_neighbourhoods(outside, buffer, make)?;
        for (sector, value) in self.grid.as_mut_slice().iter_mut().zip(buffer.as_mut_slice()) {
            std::mem::swap((self.project)(sector), value);
        }
        Ok(())
    }
}

impl<S: Sector, T: Sector, F: Fn(&mut S) -> &mut T> FieldMut<'_, SparseGrid<S>, T, F> {
    /// The same for a sparse grid, which grows as the target of [`SparseGrid::map_neighbourhoods`]
    /// does.
    ///
    /// # Errors
    /// If the sector sizes differ.
    #[doc(alias = "map_neighborhoods")]
    pub fn map_neighbourhoods(
        &mut self,
        unused: &S,
        buffer: &mut SparseGrid<T>,
        make: impl FnMut([[&S; 3]; 3]) -> T,
    ) -> Result<(), Error> {
        self.grid.map_neighbourhoods(unused, buffer, make)?;
        for (coord, value) in buffer {
            std::mem::swap((self.project)(self.grid.get_or_default(coord)), value);
        }
        Ok(())
    }
}
