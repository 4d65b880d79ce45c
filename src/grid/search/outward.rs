//! The search that a game runs on its own grid.

use super::dijkstra::{Dijkstra, Neighbours, Terrain};
use super::visits::{Arrival, Best, START, Visits, decode, lower};
use crate::grid::coord::Coord;
use crate::grid::lattice::SectorShape;
use crate::grid::sectors::Sectors;
use crate::grid::steps::without_corner_cuts;
use crate::support::bits::ones;
use std::{fmt, iter};

/// Finds sectors in the order of their distance on foot: the nearest of anything, a unit's range of
/// movement, a flood, or a path in tiles. It serves any layout, a sparse grid, or a field of either.
///
/// It is scratch, so keep one and use it for every search. A search takes time only for the sectors
/// that it comes to, and allocates only while its buffers are still growing.
///
/// ```
/// use sectorgrid::{Search, prelude::*};
///
/// let layout = Layout::new([0.0, 0.0], [1.0, 1.0], [8, 3])?;
/// let rows = ["..#$....", ".###....", "......$."].map(|row| row.chars());
/// let tiles = Grid::from_rows(layout, rows)?;
///
/// let mut search = Search::orthogonal();
/// let cost = |&tile: &char| u8::from(tile != '#');
/// let gold = search.outward(&tiles, [[1, 2]], cost).find(|&(at, _)| tiles[at] == '$');
/// assert_eq!(gold, Some((Coord::new(6, 0), 9.0)));
/// assert_eq!(search.path_to([6, 0]).count(), 10);
/// # Ok::<(), sectorgrid::Error>(())
/// ```
#[doc(alias = "dijkstra", alias = "flood_fill")]
pub struct Search {
    takes_diagonals: bool,
    dijkstra: Dijkstra<Arrival>,
    visits: Visits,
    /// The sectors whose distances are certain, in order.
    taken: Vec<(Arrival, f64)>,
    /// How many of those have been given to the game, how many have been searched from, and how many
    /// have their ways noted.
    given: usize,
    expanded: usize,
    noted: usize,
    path: Vec<Coord>,
}

impl Search {
    /// A search that steps as a [`FlowField`](crate::FlowField) does: to any of a square's 8
    /// neighbours, but not diagonally past a wall. On hexagons it steps to all 6.
    #[inline]
    pub fn new() -> Self {
        let (dijkstra, taken, path) = Default::default();
        Self {
            takes_diagonals: true,
            dijkstra,
            visits: Visits::new(),
            taken,
            given: 0,
            expanded: 0,
            noted: 0,
            path,
        }
    }

    /// A search that steps only through sides: 4 of a square, and still all 6 of a hexagon.
    #[inline]
    pub fn orthogonal() -> Self {
        Self { takes_diagonals: false, ..Self::new() }
    }

    /// Each sector that can be reached, once, with its distance from the nearest of `starts`. The
    /// nearest come first, and each is found only when it is asked for.
    ///
    /// `cost` is 1 for open ground, 2 for what takes twice as long, and 0 for a wall. It may be asked
    /// about a sector several times. A step costs its length times the mean of its two sectors' costs.
    /// A sparse grid's sectors that are not in use are walls. A start in a wall or outside the layout
    /// is skipped.
    #[inline]
    pub fn outward<G: Sectors>(
        &mut self,
        grid: &G,
        starts: impl IntoIterator<Item = impl Into<Coord>>,
        mut cost: impl FnMut(&G::Sector) -> u8,
    ) -> impl Iterator<Item = (Coord, f32)> {
        self.start(grid, grid.step_lengths(), starts, |sector| cost(sector) > 0);
        iter::from_fn(move || self.next(grid, |search| search.take_more(grid, &mut cost)))
    }

    /// Each sector that a unit can reach with so many `points`, by the game's own rules, with the
    /// points that it takes. The cheapest come first.
    ///
    /// `step` gives the points for a step from one sector to its neighbour, or 0 if that is forbidden.
    /// So it can charge for entering a sector or crossing a river, and end a move beside an enemy. The
    /// size of a sector does not count. A diagonal step needs both steps beside it to be allowed.
    ///
    /// ```
    /// use sectorgrid::{HexLayout, Search, prelude::*};
    ///
    /// let to_enter = Grid::from_fn(HexLayout::pointy([0.0, 0.0], 32.0, [9, 1])?, |at| 1 + at.x as u8);
    /// let mut search = Search::new();
    /// assert_eq!(search.moves(&to_enter, [[0, 0]], 6.0, |_, to| to_enter[to]).count(), 3);
    /// assert_eq!((search.distance_to([2, 0]), search.distance_to([3, 0])), (Some(5.0), None));
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    #[doc(alias = "field_of_movement")]
    #[inline]
    pub fn moves<G: Sectors>(
        &mut self,
        grid: &G,
        starts: impl IntoIterator<Item = impl Into<Coord>>,
        points: f32,
        mut step: impl FnMut(Coord, Coord) -> u8,
    ) -> impl Iterator<Item = (Coord, f32)> {
        self.start(grid, [1.0; 2], starts, |_| points >= 0.0);
        let mut step = move |from, to| grid.get(to).map_or(0, |_| step(from, to));
        iter::from_fn(move || self.next(grid, |search| search.take_more_moves(points, &mut step)))
    }

    #[inline(always)]
    fn start<G: Sectors>(
        &mut self,
        grid: &G,
        step_lengths: [f32; 2],
        starts: impl IntoIterator<Item = impl Into<Coord>>,
        mut is_open: impl FnMut(&G::Sector) -> bool,
    ) {
        let lattice = grid.lattice();
        self.forget();
        self.dijkstra.set_terrain(Terrain {
            shape: lattice.shape,
            step_lengths,
            costs: [1, u8::MAX],
        });
        self.visits.reset(lattice);
        for at in starts.into_iter().filter_map(|start| lattice.resolve(start.into())) {
            if grid.get(at).is_some_and(&mut is_open)
                && let Some(start) = self.visits.improve(&lattice, at, START, 0.0)
            {
                self.dijkstra.enqueue(start, 0.0);
            }
        }
    }

    #[inline(always)]
    fn next(
        &mut self,
        grid: &impl Sectors,
        take_more: impl FnOnce(&mut Self),
    ) -> Option<(Coord, f32)> {
        if self.given == self.taken.len() {
            take_more(self);
        }
        let &(Arrival { number, .. }, distance) = self.taken.get(self.given)?;
        self.given += 1;
        Some((self.visits.coord_of(&grid.lattice(), number), distance as f32))
    }

    #[inline(always)]
    fn ways(&self, shape: SectorShape) -> usize {
        if self.takes_diagonals && shape == SectorShape::Square { 8 } else { shape.side_count() }
    }

    #[inline]
    fn forget(&mut self) {
        let distances = &mut self.visits.distances[..];
        self.dijkstra.clear(|reached| distances[reached.number as usize] = 0);
        self.taken.iter().for_each(|(taken, _)| distances[taken.number as usize] = 0);
        self.taken.clear();
        (self.given, self.expanded, self.noted) = (0, 0, 0);
    }

    /// Sectors are searched from only once all that are about as far have been given. So a short
    /// search never pays for its outermost ring, which is a good part of it.
    #[inline(never)]
    fn take_more<G: Sectors>(&mut self, grid: &G, cost: &mut impl FnMut(&G::Sector) -> u8) {
        let (lattice, ways) = (grid.lattice(), self.ways(grid.lattice().shape));
        let (interior, Self { dijkstra, visits, taken, expanded, .. }) = (lattice.interior(), self);
        let strides = [lattice.strides(Coord::new(0, 0)), lattice.strides(Coord::new(1, 1))];
        for &(from, distance) in &taken[std::mem::replace(expanded, taken.len())..] {
            let at = visits.coord_of(&lattice, from.number);
            if interior.contains(at) {
                let (distances, strides) =
                    (&mut visits.distances, &strides[lattice.shape.parity(at)]);
                dijkstra.expand_nearest(
                    distance,
                    ways,
                    Interior { grid, cost, distances, strides, index: from.number },
                );
            } else {
                Anywhere { grid, cost, visits, at }.expand(dijkstra, distance, ways);
            }
        }
        let distances = &visits.distances[..];
        dijkstra.take_nearest(taken, |reached| decode(distances[reached.number as usize]));
    }

    #[inline]
    fn take_more_moves(&mut self, points: f32, step: &mut dyn FnMut(Coord, Coord) -> u8) {
        let (lattice, ways) = (self.visits.lattice, self.ways(self.visits.lattice.shape));
        let Self { dijkstra, visits, taken, expanded, .. } = self;
        for &(from, distance) in &taken[std::mem::replace(expanded, taken.len())..] {
            let at = visits.coord_of(&lattice, from.number);
            let (mut steps, mut open) = ([(at, 0); 8], 0);
            for (way, &offset) in lattice.shape.offsets(at)[..ways].iter().enumerate() {
                steps[way] = lattice.step(at, offset).map_or((at, 0), |to| (to, step(at, to)));
                open |= u64::from(steps[way].1 > 0) << way;
            }
            for way in ones(if ways == 8 { without_corner_cuts(open) } else { open }) {
                let (to, further) = (steps[way].0, distance + f64::from(steps[way].1));
                if further <= f64::from(points)
                    && let Some(next) = visits.improve(&lattice, to, way as u32, further)
                {
                    dijkstra.enqueue(next, further);
                }
            }
        }
        let distances = &visits.distances[..];
        dijkstra.take_nearest(taken, |reached| decode(distances[reached.number as usize]));
    }

    /// The distance of a sector that the last search has given, or that is no further than one. `None`
    /// for any that is further.
    ///
    /// `take_while` is given the first sector beyond its bound. So compare the distance with that
    /// bound, or use [`moves`](Self::moves).
    #[inline]
    pub fn distance_to(&self, sector: impl Into<Coord>) -> Option<f32> {
        self.found(sector.into()).map(|(_, distance)| distance as f32)
    }

    /// The way to a sector that the last search has given, from its start and with both ends. It is
    /// empty for any that is further.
    #[inline]
    pub fn path_to(
        &mut self,
        sector: impl Into<Coord>,
    ) -> impl DoubleEndedIterator<Item = Coord> + ExactSizeIterator + Clone {
        let end = self.end_of_path(sector.into());
        self.path.clear();
        self.path.extend(iter::successors(end, |&at| self.visits.before(at)));
        self.path.iter().rev().copied()
    }

    /// The first sector of [`path_to`](Self::path_to): the nearest of the starts. It walks that path.
    #[inline]
    pub fn start_of(&mut self, sector: impl Into<Coord>) -> Option<Coord> {
        let end = self.end_of_path(sector.into());
        iter::successors(end, |&at| self.visits.before(at)).last()
    }

    /// Most searches want no path, so the ways are noted only now.
    #[inline]
    fn end_of_path(&mut self, sector: Coord) -> Option<Coord> {
        for (arrival, _) in &self.taken[std::mem::replace(&mut self.noted, self.taken.len())..] {
            self.visits.ways[arrival.number as usize] = arrival.way as u8;
        }
        self.found(sector).map(|(at, _)| at)
    }

    #[inline]
    fn found(&self, sector: Coord) -> Option<(Coord, f64)> {
        let at = self.visits.lattice.resolve(sector)?;
        let distance =
            decode(self.visits.distances[self.visits.number_of(&self.visits.lattice, at)?]);
        let &(_, furthest) = self.taken[..self.given].last()?;
        (distance <= furthest).then_some((at, distance))
    }
}

/// Around a sector of a layout that is on no edge, where neighbours are at fixed strides.
struct Interior<'a, G, C> {
    grid: &'a G,
    cost: &'a mut C,
    distances: &'a mut [Best],
    strides: &'a [i32; 8],
    index: u32,
}

impl<G: Sectors, C: FnMut(&G::Sector) -> u8> Neighbours for Interior<'_, G, C> {
    type Node = Arrival;

    #[inline(always)]
    fn own_cost(&mut self) -> u8 {
        (self.cost)(self.grid.at_index(self.index as usize))
    }

    #[inline(always)]
    fn cost(&mut self, way: usize) -> u8 {
        (self.cost)(self.grid.at_index(self.index.wrapping_add_signed(self.strides[way]) as usize))
    }

    #[inline(always)]
    fn is_within(&self, way: usize, distance: f64) -> bool {
        let number = self.index.wrapping_add_signed(self.strides[way]);
        decode(self.distances[number as usize]).to_bits() <= distance.to_bits()
    }

    #[inline(always)]
    fn improve(&mut self, way: usize, distance: f64) -> Option<Arrival> {
        let number = self.index.wrapping_add_signed(self.strides[way]);
        lower(&mut self.distances[number as usize], distance)
            .then_some(Arrival { number, way: way as u32 })
    }
}

/// Around any sector: on an edge, on a seam, or in a sparse grid.
struct Anywhere<'a, G, C> {
    grid: &'a G,
    cost: &'a mut C,
    visits: &'a mut Visits,
    at: Coord,
}

impl<G: Sectors, C: FnMut(&G::Sector) -> u8> Anywhere<'_, G, C> {
    #[inline(never)]
    fn expand(self, dijkstra: &mut Dijkstra<Arrival>, distance: f64, ways: usize) {
        dijkstra.expand_nearest(distance, ways, self);
    }

    fn neighbour(&self, way: usize) -> Option<Coord> {
        let lattice = self.grid.lattice();
        lattice.step(self.at, lattice.shape.offsets(self.at)[way])
    }
}

impl<G: Sectors, C: FnMut(&G::Sector) -> u8> Neighbours for Anywhere<'_, G, C> {
    type Node = Arrival;

    fn own_cost(&mut self) -> u8 {
        self.grid.get(self.at).map_or(0, &mut *self.cost)
    }

    fn cost(&mut self, way: usize) -> u8 {
        self.neighbour(way).and_then(|near| self.grid.get(near)).map_or(0, &mut *self.cost)
    }

    fn is_within(&self, way: usize, distance: f64) -> bool {
        let number =
            self.neighbour(way).and_then(|near| self.visits.number_of(&self.grid.lattice(), near));
        number.is_some_and(|number| decode(self.visits.distances[number]) <= distance)
    }

    fn improve(&mut self, way: usize, distance: f64) -> Option<Arrival> {
        self.visits.improve(&self.grid.lattice(), self.neighbour(way)?, way as u32, distance)
    }
}

impl Default for Search {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

/// A clone steps in the same way, and has not searched yet.
impl Clone for Search {
    #[inline]
    fn clone(&self) -> Self {
        Self { takes_diagonals: self.takes_diagonals, ..Self::new() }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.takes_diagonals = source.takes_diagonals;
        self.forget();
    }
}

impl fmt::Debug for Search {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Search")
            .field("takes_diagonals", &self.takes_diagonals)
            .finish_non_exhaustive()
    }
}
