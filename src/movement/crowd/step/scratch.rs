//! The buffers of a step and of an order, which mean nothing between calls.

use crate::movement::crowd::avoidance::Worker;
use crate::movement::crowd::rules::Tools;
use crate::movement::crowd::storage::{Slot, Strips, Words};
use crate::movement::crowd::world::World;
use crate::support::memory::bytes;

/// What a routine review leaves to be done in turn.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Errand {
    /// To ask for the agent's flow tile again.
    Refresh,
    /// To build it, if the budget allows.
    Build,
    /// To apply all the rules.
    Decide,
}

#[derive(Clone, Copy)]
pub(super) struct Due {
    pub row: u32,
    pub errand: Errand,
}

/// The buffers of one share of the rows.
#[derive(Default)]
pub(super) struct Share {
    pub worker: Worker,
    pub due: Vec<Due>,
    /// How many of its agents moved.
    pub moved: usize,
}

#[derive(Default)]
pub(crate) struct Scratch {
    /// Those of the active rows.
    pub(super) strips: Strips,
    /// Two columns, which hold the trial positions in turn. The sort borrows them before that.
    pub(super) columns: [Vec<Words>; 2],
    /// For each active row, its key in the sort, and later what rounding took from its move.
    pub(super) pairs: Vec<u64>,
    pub(super) shares: Vec<Share>,
    pub tools: Tools,
    /// The arguments of an order.
    pub group: Vec<Slot>,
    pub points: Vec<[f32; 2]>,
}

impl Scratch {
    /// Makes room for what its group will need under an order, so that a step need not. A large
    /// crowd gets only some, and its buffers grow a few times on its way.
    pub fn make_room(&mut self, world: &mut World) {
        let Some(&first) = self.group.first() else { return };
        let members =
            world.book[world.agents.ranks[world.agents.row(first)].order].members as usize;
        let all = world.agents.ids.len().min(1024);
        self.group.clear();
        self.group.shrink_to(4096);
        if members > 1 {
            self.tools.reserve(world, members);
            world.places.reserve(all);
            world.trails.reserve(all.min(512));
            world.manoeuvres.make_room(all);
        }
    }

    pub fn bytes(&self) -> usize {
        let shares = self.shares.iter().map(|share| share.worker.bytes() + bytes(&share.due));
        let rows = self.strips.bytes()
            + self.columns.iter().map(bytes).sum::<usize>()
            + bytes(&self.pairs);
        let arguments = bytes(&self.group) + bytes(&self.points);
        bytes(&self.shares) + shares.sum::<usize>() + rows + self.tools.bytes() + arguments
    }
}

/// How the active rows are shared out among threads.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub threads: usize,
    /// The rows in a share, in whole packets.
    pub len: usize,
}
