//! Taking those who sleep out of the steps, and bringing them back.

use super::scratch::Scratch;
use crate::movement::crowd::storage::{Agents, Flags};
use crate::movement::crowd::world::World;
use crate::support::counting_sort::sort_keys;
use crate::support::memory::set_len;

/// The dormant rows are sorted afresh once so many active ones sleep, and this share of all.
const MIN_SLEEPERS: usize = 1024;
const SLEEPERS_SHARE: usize = 32;

/// Also makes the sleepers dormant, if they are many.
pub(super) fn is_anyone_awake(world: &mut World, scratch: &mut Scratch) -> bool {
    let agents = &mut world.agents;
    let active = &agents.circles[agents.dormant..];
    let asleep = active.iter().filter(|circle| circle.flags.any(Flags::ASLEEP)).count();
    let is_anyone_awake = asleep < active.len();
    if asleep >= MIN_SLEEPERS + agents.ids.len() / SLEEPERS_SHARE
        || agents.circles.len() > (1 << 24) - 512
    {
        set_len(&mut scratch.pairs, agents.circles.len());
        let rows_that = |is_asleep: bool| {
            let is_wanted = move |flags: Flags| {
                !flags.any(Flags::VACANT) && flags.any(Flags::ASLEEP) == is_asleep
            };
            agents
                .circles
                .iter()
                .zip(0..)
                .filter(move |(circle, _)| is_wanted(circle.flags))
                .map(|(_, row)| row)
        };
        scratch
            .pairs
            .iter_mut()
            .zip(rows_that(true).chain(rows_that(false)))
            .for_each(|(key, row)| *key = row);
        let dormant = rows_that(true).count();
        agents.permute(0, &scratch.pairs[..agents.ids.len()], &mut scratch.columns[0], 1);
        agents.dormant = dormant;
        sort_dormant(agents, world.map.layout().rows() as f32, scratch);
    }
    is_anyone_awake
}

/// None of the dormant rows is vacant.
fn sort_dormant(agents: &mut Agents, map_height: f32, scratch: &mut Scratch) {
    let (Scratch { columns: [spare, other], pairs, .. }, len) = (scratch, agents.circles.len());
    set_len(pairs, len);
    set_len(other, len);
    agents.dormant_strips.sort(
        (0, &agents.circles[..agents.dormant]),
        map_height,
        (pairs, other),
        1,
    );
    pairs.iter_mut().zip(0..).skip(agents.dormant).for_each(|(key, row)| *key = row);
    agents.permute(0, pairs, spare, 1);
}

/// Those whom someone awake has come near take part in the next step. They sleep on until they are
/// disturbed.
pub(super) fn wake_the_disturbed(agents: &mut Agents, scratch: &mut Scratch) {
    let (approached, rows) =
        (scratch.shares.iter().flat_map(|share| &share.worker.approached), &mut scratch.tools.keys);
    rows.clear();
    rows.extend(
        approached
            .filter(|approached| approached.is_disturbed)
            .map(|approached| u64::from(approached.row)),
    );
    // The order in which they were found depends on the width of a packet.
    sort_keys(rows);
    rows.dedup();
    rows.iter().for_each(|&row| _ = agents.activate(agents.ranks[row as usize].slot));
}
