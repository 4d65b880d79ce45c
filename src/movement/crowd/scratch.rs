//! The buffers of a step and of an order, which mean nothing between calls.

use super::agent::AgentId;
use super::neighbours::Neighbours;
use super::record::Record;
use super::snapshot::{Quad, Snapshot};
use super::strips::Strips;
use crate::geometry::Disc;
use crate::support::bits::BitSet;
use crate::support::memory::{bytes, reserve};
use glam::Vec2;

#[derive(Default)]
pub(super) struct Scratch {
    /// The rows of the working set, rising.
    pub rows: Vec<u32>,
    /// The same as a set, and the sectors of the bodies' layer in which someone is awake.
    pub working: BitSet,
    pub reaches: Vec<f32>,
    pub busy_sectors: Vec<u32>,
    pub strips: Strips,
    pub snapshot: Snapshot,
    /// What one phase hands to the next for each agent.
    pub outcomes: Vec<Quad>,
    /// What rounding took from each agent's velocity, in making its trial position.
    pub remainders: Vec<Vec2>,
    pub workers: Vec<Worker>,
    /// The slots of those who hold, rising, each with the groups that it lets through.
    pub holders: Vec<u64>,
    /// The ids of those who have arrived, for sorting.
    pub arrivals: Vec<u64>,
    /// The arguments of an order.
    pub group: Vec<AgentId>,
    pub points: Vec<[f32; 2]>,
}

/// The buffers of one share. Each has cache lines of its own, since their lengths keep changing.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Worker {
    pub neighbours: Neighbours,
    /// For each neighbour of a packet: the lanes of a normal's x and y, and of a speed along it.
    pub limits: Vec<f32>,
    /// As `contact_list` describes.
    pub contacts: Vec<u32>,
    /// Those of its agents that the next phase must see to: a row, and flags in the top byte.
    pub events: Vec<u32>,
    pub holders: Vec<Disc>,
}

impl Worker {
    /// Empties it, with room for so many agents that have so many contacts each. A small crowd gets
    /// twice that, which is enough for any crush.
    pub fn prepare(&mut self, agents: usize, contacts: usize) {
        self.neighbours.reserve();
        self.contacts.clear();
        self.events.clear();
        reserve(&mut self.limits, 2048);
        reserve(&mut self.contacts, agents.max(2 * agents.min(16_384)) * contacts + 2048);
        reserve(&mut self.events, agents.min(16_384));
        reserve(&mut self.holders, 16);
    }
}

/// A thread's share of the working set.
pub(super) struct Share<'a> {
    /// Where it starts in the working set.
    pub first: usize,
    pub rows: &'a [u32],
    /// The row of the first record.
    pub base: usize,
    pub records: &'a mut [Record],
}

/// Cuts the working set into shares of this length.
pub(super) fn shares<'a>(
    rows: &'a [u32],
    mut rest: &'a mut [Record],
    len: usize,
) -> impl Iterator<Item = Share<'a>> + Send {
    let mut start = 0;
    rows.chunks(len).enumerate().map(move |(number, rows)| {
        let base = std::mem::replace(&mut start, rows[rows.len() - 1] as usize + 1);
        let records;
        (records, rest) = std::mem::take(&mut rest).split_at_mut(start - base);
        Share { first: number * len, rows, base, records }
    })
}

impl Scratch {
    pub fn bytes(&self) -> usize {
        let of_worker = |worker: &Worker| {
            let lists = bytes(&worker.limits) + bytes(&worker.contacts) + bytes(&worker.events);
            worker.neighbours.bytes() + lists + bytes(&worker.holders)
        };
        let workers = bytes(&self.workers) + self.workers.iter().map(of_worker).sum::<usize>();
        let sets = bytes(&self.working.words) + bytes(&self.reaches) + bytes(&self.busy_sectors);
        let step = bytes(&self.rows) + self.strips.bytes() + self.snapshot.bytes();
        workers
            + sets
            + step
            + bytes(&self.outcomes)
            + bytes(&self.remainders)
            + bytes(&self.holders)
            + bytes(&self.arrivals)
            + bytes(&self.group)
            + bytes(&self.points)
    }
}
