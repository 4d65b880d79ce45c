//! The steps between sectors, what they cost, and the order in which sectors are searched from.

use super::bucket_queue::BucketQueue;
use crate::grid::lattice::SectorShape;
use crate::grid::steps::without_corner_cuts;
use crate::support::bits::ones;
use crate::support::float::lesser;
use crate::support::memory::bytes;
use crate::support::vector::per_axis;
use crate::support::work;

/// Up to this many sectors, an insertion sort is the quickest.
const FEW: usize = 32;

/// The sectors around one that is searched from. A cost of 0 is a wall.
pub(super) trait Neighbours {
    type Node;

    fn own_cost(&mut self) -> u8;

    fn cost(&mut self, way: usize) -> u8;

    /// Whether a neighbour has been reached within a distance.
    fn is_within(&self, way: usize, distance: f64) -> bool;

    /// Notes a distance to a neighbour and returns that neighbour, if it is the least so far.
    fn improve(&mut self, way: usize, distance: f64) -> Option<Self::Node>;
}

/// What the steps of a search depend on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Terrain {
    pub shape: SectorShape,
    /// Between sectors that share a side, across and up.
    pub step_lengths: [f32; 2],
    /// The least and the greatest, walls aside.
    pub costs: [u8; 2],
}

/// A step costs its length times the mean of its two sectors' costs, and cuts no corner.
///
/// It runs in one of two ways, which give the same distances. A field is filled with `take` and
/// `expand`, in no exact order. A search for the nearest uses `take_nearest` and `expand_nearest`.
#[derive(Default)]
pub(crate) struct Dijkstra<N> {
    queue: BucketQueue<N>,
    /// The sectors that were reached since the nearest were taken: through sides, and then through
    /// corners. Most are taken next, so they are never queued, and are nearly in order already.
    fresh: [Vec<(N, f64)>; 2],
    terrain: Option<Terrain>,
    /// Half the length of a step, by way.
    half_lengths: [f64; 8],
    cheapest_step: f64,
    dearest_step: f64,
}

impl<N: Copy + Ord> Dijkstra<N> {
    /// Forgets the sectors that were reached and not taken, and shows them to `visit`.
    #[inline]
    pub fn clear(&mut self, mut visit: impl FnMut(N)) {
        for fresh in &mut self.fresh {
            fresh.iter().for_each(|&(node, _)| visit(node));
            fresh.clear();
        }
        self.queue.clear(visit);
    }

    /// The search is clear.
    #[inline]
    pub fn set_terrain(&mut self, terrain: Terrain) {
        if self.terrain != Some(terrain) {
            self.measure_steps(terrain);
        }
    }

    fn measure_steps(&mut self, terrain: Terrain) {
        let ([width, height], [cheapest, dearest]) =
            (terrain.step_lengths.map(f64::from), terrain.costs);
        let is_square = terrain.shape == SectorShape::Square;
        let longest = if is_square { (width * width + height * height).sqrt() } else { width };
        self.half_lengths =
            per_axis(|way| 0.5 * if way < 4 { [width, height][way % 2] } else { longest });
        self.cheapest_step = f64::from(cheapest) * width.min(height);
        self.dearest_step = f64::from(dearest) * longest;
        self.queue.set_steps(self.cheapest_step, self.dearest_step);
        self.terrain = Some(terrain);
    }

    /// No start may be queued that is further than this beyond the last sector taken.
    #[inline(always)]
    pub fn dearest_step(&self) -> f64 {
        self.dearest_step
    }

    /// Lets a search that is done go on from any distance.
    pub fn skip_to(&mut self, distance: f64) {
        self.clear(|_| {});
        self.queue.turn_to(distance);
    }

    #[inline(always)]
    pub fn enqueue(&mut self, node: N, distance: f64) {
        self.queue.push(node, distance);
    }

    #[inline(always)]
    fn after_step(&self, distance: f64, way: usize, costs: [u8; 2]) -> f64 {
        distance + self.half_lengths[way] * f64::from(u16::from(costs[0]) + u16::from(costs[1]))
    }

    /// A sector that is the nearest to within a step. `best` gives the least distance found to one.
    #[inline(always)]
    pub fn take(&mut self, best: impl Fn(N) -> f64) -> Option<(N, f64)> {
        loop {
            let (node, distance) = self.queue.pop()?;
            if distance <= best(node) {
                return Some((node, distance));
            }
        }
    }

    /// Tries the steps from a square with this distance and cost, to neighbours with these costs and
    /// distances. `reach` notes each improvement that is below `limit`, and gives the neighbour.
    #[inline(always)]
    pub fn expand(
        &mut self,
        (distance, own): (f64, u8),
        (costs, best): ([u8; 8], [f64; 8]),
        limit: Option<f64>,
        mut reach: impl FnMut(usize, f64) -> N,
    ) {
        work::add(1);
        // On a long front it is hard to predict which neighbours improve, so that takes no branch.
        let (mut further, mut open, mut nearer) = ([0.0; 8], 0, 0);
        for way in 0..8 {
            further[way] = self.after_step(distance, way, [own, costs[way]]);
            open |= u64::from(costs[way] > 0) << way;
            nearer |=
                u64::from(further[way] < limit.map_or(best[way], |limit| lesser(best[way], limit)))
                    << way;
        }
        for way in ones(nearer & without_corner_cuts(open)).map(|way| way % 8) {
            self.queue.push(reach(way, further[way]), further[way]);
        }
    }

    /// Adds the nearest sectors to a list, strictly in order. No step from one of them can improve on
    /// another. It adds none only when there are no more.
    #[inline(always)]
    pub(super) fn take_nearest(&mut self, taken: &mut Vec<(N, f64)>, best: impl Fn(N) -> f64) {
        let first = taken.len();
        let take = |taken: &mut Vec<_>, (node, distance): (N, f64)| {
            if distance <= best(node) {
                taken.push((node, distance));
            }
        };
        self.queue.pop_next(|sector| take(taken, sector));
        for fresh in &mut self.fresh {
            for &(node, distance) in &*fresh {
                match self.queue.is_next(distance) {
                    true => take(taken, (node, distance)),
                    false => self.queue.push(node, distance),
                }
            }
            fresh.clear();
        }
        while taken.len() == first {
            if !self.queue.skip_empty() {
                return;
            }
            self.queue.pop_next(|sector| take(taken, sector));
        }
        sort(&mut taken[first..]);
        self.queue.turn_to(taken[first].1);
        let certain = taken[first].1 + self.cheapest_step;
        while let Some((node, distance)) = taken.pop_if(|&mut (_, distance)| distance > certain) {
            self.queue.push(node, distance);
        }
    }

    /// Tries the steps from a sector with this distance: 4 or 6 through sides, or 8 with corners.
    /// Short searches are much alike, so here branches are well predicted, and quicker.
    #[inline(always)]
    pub(super) fn expand_nearest(
        &mut self,
        distance: f64,
        ways: usize,
        mut around: impl Neighbours<Node = N>,
    ) {
        work::add(1);
        let own = around.own_cost().max(1);
        // Most neighbours are already so near that no cost could improve on it.
        let least = [distance + self.cheapest_step, self.after_step(distance, 4, [1, 1])];
        // Whether the neighbour is open. It is a macro so that each way is a constant.
        macro_rules! step {
            ($way:literal, $list:literal) => {{
                around.is_within($way, least[$list]) || {
                    let cost = around.cost($way);
                    let further = self.after_step(distance, $way, [own, cost]);
                    if cost > 0
                        && let Some(next) = around.improve($way, further)
                    {
                        self.fresh[$list].push((next, further));
                    }
                    cost > 0
                }
            }};
        }
        let [right, up, left, down] = [step!(0, 0), step!(1, 0), step!(2, 0), step!(3, 0)];
        if ways == 6 {
            _ = (step!(4, 0), step!(5, 0));
        } else if ways == 8 {
            _ = (right && up && step!(4, 1), up && left && step!(5, 1));
            _ = (left && down && step!(6, 1), down && right && step!(7, 1));
        }
    }

    pub fn bytes(&self) -> usize {
        self.queue.bytes() + bytes(&self.fresh[0]) + bytes(&self.fresh[1])
    }
}

/// By distance.
#[inline]
fn sort<N: Copy + Ord>(sectors: &mut [(N, f64)]) {
    if sectors.is_sorted_by_key(|&(_, distance)| distance) {
        return;
    } else if sectors.len() > FEW {
        return sectors.sort_unstable_by_key(|&(node, distance)| (distance.to_bits(), node));
    }
    for last in 1..sectors.len() {
        let (mut place, sector) = (last, sectors[last]);
        while place > 0 && sectors[place - 1].1 > sector.1 {
            sectors[place] = sectors[place - 1];
            place -= 1;
        }
        sectors[place] = sector;
    }
}
