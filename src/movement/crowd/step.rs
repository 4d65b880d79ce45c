//! The phases of a step.
//!
//! Within a phase, an agent reads only what earlier ones wrote. So any number of threads, and
//! packets of any width, give the same bits.

use super::headings::Navigator;
use super::motion::{ARRIVES, Ending, IS_JAMMED, JOINS, RETURNS, SLEEPS, WAKES, limit_move};
use super::packet::Surroundings;
use super::record::{Record, Scale, State};
use super::routing::{AT_REST, request_event};
use super::scratch::{Scratch, Worker, shares};
use super::separation::{PASSES, Pass, separate};
use super::simulation::{Simulation, agent_id};
use super::snapshot::{Quad, SHOVED, Snapshot, WIDE_NEAR_WALL, describe, sight};
use super::steering::steer;
use crate::error::Error;
use crate::geometry::{Groups, TIME_STEP};
use crate::support::arena::slot;
use crate::support::bits::pack;
use crate::support::counting_sort::sort_keys;
use crate::support::float::{greater, lesser};
use crate::support::memory::{reserve, set_len};
use crate::support::simd::{MAX_LANES, with_simd};
use crate::support::threads::{run_parts, thread_count};
use glam::Vec2;
use std::hint::black_box;

/// With fewer agents than this for each, threads cost more than they give.
const MIN_PER_THREAD: usize = 2048;

/// Some parts of a map take longer than others, so each thread's work is cut into this many shares,
/// which an idle thread can steal.
const SHARES_PER_THREAD: usize = 4;

/// Room is kept for this many contacts of each agent, from the start.
const CONTACTS: usize = 4;

/// Agents stray little from their neighbours in memory in this many steps.
const REORDER_STEPS: u64 = 16;

/// And seldom by more rows than this.
const READ_AHEAD: usize = 2048;

/// How a step is shared out.
#[derive(Clone, Copy)]
struct Plan {
    scale: Scale,
    threads: usize,
    /// The agents in a share, in whole packets.
    share: usize,
}

impl Simulation {
    pub fn step(&mut self, time_step: f32) -> Result<(), Error> {
        TIME_STEP.check("the time step", "is", time_step)?;
        let scale = self.scale(time_step);
        self.arrived.clear();
        self.measure_jams(&scale);
        self.wake_the_shoved();
        self.collect_working_set(&scale);
        if !self.scratch.rows.is_empty() {
            let plan = self.plan(scale);
            self.choose_headings(plan);
            self.serve_requests(scale);
            self.centre_gatherings(&scale);
            self.sort_into_strips();
            self.take_snapshot(plan);
            self.apply_shoves(&scale);
            self.steer_everyone(plan);
            self.separate_everyone(plan);
            self.finish_moves(plan);
            self.move_bodies();
            self.handle_events(&scale);
            if self.router.now.is_multiple_of(REORDER_STEPS) {
                self.reorder_rows();
            }
        }
        self.router.tick(self.orders.destinations());
        self.time += f64::from(time_step);
        Ok(())
    }

    /// Also sizes the buffers, for everyone, so that waking does not allocate.
    fn plan(&mut self, scale: Scale) -> Plan {
        let (len, all) = (self.scratch.rows.len(), self.bodies.len().next_multiple_of(MAX_LANES));
        let threads = thread_count(self.is_parallel, len, MIN_PER_THREAD);
        let Scratch { snapshot, outcomes, remainders, workers, strips, .. } = &mut self.scratch;
        let Snapshot { discs, motions, intents, .. } = snapshot;
        for quads in [discs, motions, intents, outcomes] {
            reserve(quads, all);
            set_len(quads, len.next_multiple_of(MAX_LANES));
            quads[len..].fill([0; 4]);
        }
        strips.reserve(all);
        set_len(remainders, all);
        let parts = if threads > 1 { threads * SHARES_PER_THREAD } else { 1 };
        workers.resize_with(workers.len().max(parts), Worker::default);
        for (number, worker) in workers.iter_mut().enumerate() {
            let room = if number < parts { all / parts + MAX_LANES } else { 0 };
            worker.prepare(room, CONTACTS);
        }
        self.bodies.stock(all.min(2048));
        reserve(&mut self.arrived, all.min(1024));
        reserve(&mut self.scratch.arrivals, all.min(1024));
        Plan { scale, threads, share: len.div_ceil(parts).next_multiple_of(MAX_LANES) }
    }

    /// Leaves each agent's position, radius and sight among the outcomes, for the sort.
    fn choose_headings(&mut self, Plan { scale, threads, share }: Plan) {
        let navigator =
            Navigator { map: &self.map, orders: &self.orders, router: &self.router, scale };
        let time_gap = self.time_gap / scale.time_step;
        let Scratch { rows, outcomes, workers, .. } = &mut self.scratch;
        let parts =
            shares(rows, &mut self.records, share).zip(outcomes.chunks_mut(share)).zip(workers);
        run_parts(threads, parts, |((share, outcomes), worker)| {
            for (&row, outcome) in share.rows.iter().zip(outcomes) {
                let record = &mut share.records[row as usize - share.base];
                if self.awake.contains(row as usize) {
                    let request = request_event(row, navigator.choose_heading(row, record));
                    let is_at_rest = record.state == State::Arrived && !record.is_walking();
                    if request != row || is_at_rest {
                        worker.events.push(request | if is_at_rest { AT_REST } else { 0 });
                    }
                }
                let (position, radius) =
                    (scale.position(record.position), scale.radius(record.radius));
                let sight = sight(radius, scale.stride(record.speed), time_gap);
                *outcome = [position.x, position.y, radius, sight].map(f32::to_bits);
            }
        });
    }

    fn sort_into_strips(&mut self) {
        let (Scratch { rows, strips, outcomes, snapshot, .. }, layout) =
            (&mut self.scratch, self.map.layout());
        strips.sort(
            &outcomes[..rows.len()],
            Vec2::new(layout.columns() as f32, layout.rows() as f32),
            snapshot.discs[..rows.len()].as_flattened_mut(),
        );
    }

    /// Leaves each agent's pace among the outcomes.
    fn take_snapshot(&mut self, Plan { scale, threads, share }: Plan) {
        let Scratch { rows, strips, snapshot, outcomes, .. } = &mut self.scratch;
        let Snapshot { discs, motions, intents, groups } = snapshot;
        let space = self.map.config_space_of_width(1);
        let quads =
            discs.chunks_mut(share).zip(motions.chunks_mut(share)).zip(intents.chunks_mut(share));
        let parts = strips.order().chunks(share).zip(outcomes.chunks_mut(share)).zip(quads);
        run_parts(threads, parts.enumerate(), |(number, ((order, outcomes), quads))| {
            let ((discs, motions), intents) = quads;
            for (place, &index) in order.iter().enumerate() {
                // The order is only near that of the rows, which the CPU cannot prefetch by itself.
                if let Some(&ahead) = rows.get(number * share + place + READ_AHEAD) {
                    black_box(self.records[ahead as usize].slot);
                }
                let row = rows[index as usize] as usize;
                let (quads, pace) = describe(
                    &self.records[row],
                    self.awake.contains(row),
                    (&space, &self.wall_masks),
                    &scale,
                );
                [discs[place], motions[place], intents[place]] = quads;
                outcomes[place][0] = pace.to_bits();
            }
        });
        groups.clear();
        if self.passing > 0 {
            reserve(groups, discs.capacity());
            groups.extend(strips.order().iter().map(|&index| rows[index as usize]).map(|row| {
                let Record { slot, passes_through, .. } = self.records[row as usize];
                [self.bodies.body_in(slot).groups, passes_through].map(Groups::bits)
            }));
        }
    }

    fn wake_the_shoved(&mut self) {
        let mut shoves = std::mem::take(&mut self.shoves);
        shoves.retain(|shove| {
            let state = self.record(shove.id).map(|record| record.state);
            shove.duration > 0.0 && state.is_some_and(|state| state != State::Holding)
        });
        for shove in &shoves {
            self.awake.insert(self.row(shove.id));
        }
        self.shoves = shoves;
    }

    /// A shove takes the place of what its agent wants, and slows evenly to a stop.
    fn apply_shoves(&mut self, scale: &Scale) {
        let Scratch { rows, strips, snapshot, outcomes, .. } = &mut self.scratch;
        for shove in &mut self.shoves {
            let Ok(index) = rows.binary_search(&self.rows[slot(shove.id) as usize]) else {
                continue;
            };
            let (place, kept) = (
                strips.places[index] as usize,
                greater(1.0 - scale.time_step / shove.duration, 0.0),
            );
            let mut motion = scale.motion(shove.offset * ((1.0 - kept * kept) / scale.time_step));
            (shove.offset, shove.duration) = (shove.offset * (kept * kept), shove.duration * kept);
            let [_, _, x, y] = &mut snapshot.motions[place];
            let (flags, pace) = (&mut snapshot.discs[place][3], &mut outcomes[place][0]);
            if *flags & SHOVED != 0 {
                motion += Vec2::new(f32::from_bits(*x), f32::from_bits(*y)) * f32::from_bits(*pace);
            }
            let (direction, length) =
                (motion.normalize_or_zero(), lesser(motion.length(), scale.longest));
            (*x, *y, *pace) = (direction.x.to_bits(), direction.y.to_bits(), length.to_bits());
            let is_wide = self.records[rows[index] as usize].width > 1;
            *flags |= SHOVED | if is_wide { WIDE_NEAR_WALL } else { 0 };
            let stride = &mut snapshot.intents[place][3];
            *stride = greater(f32::from_bits(*stride), length).to_bits();
        }
    }

    fn steer_everyone(&mut self, Plan { scale, threads, share }: Plan) {
        let Scratch { strips, snapshot, outcomes, remainders, workers, .. } = &mut self.scratch;
        let time_gap = lesser(self.time_gap / scale.time_step, 1e9);
        let around = Surroundings { map: &self.map, snapshot, strips, time_gap };
        run_parts(
            threads,
            outcomes.chunks_mut(share).zip(remainders.chunks_mut(share)).zip(workers).enumerate(),
            |(number, (outcomes, worker))| {
                with_simd!(|simd| steer(simd, &around, number * share, outcomes, worker));
            },
        );
    }

    /// Leaves each agent's move among the outcomes.
    fn separate_everyone(&mut self, Plan { threads, share, .. }: Plan) {
        let Scratch { snapshot, outcomes, remainders, workers, .. } = &mut self.scratch;
        // The motions have been read for the last time, so the passes take turns with their buffer.
        let Snapshot { discs, motions: trials, intents, .. } = snapshot;
        for left in (0..PASSES).rev() {
            std::mem::swap(trials, outcomes);
            let pass = Pass { map: &self.map, discs, intents, trials };
            let parts = outcomes.chunks_mut(share).zip(&*workers).enumerate();
            run_parts(threads, parts, |(number, (outcomes, worker)): (_, (&mut [Quad], _))| {
                let first = number * share;
                with_simd!(|simd| separate(simd, &pass, first, outcomes, &worker.contacts));
                if left == 0 {
                    let starts = discs[first..].iter().zip(&intents[first..]);
                    for ((own, (disc, intent)), &remainder) in
                        outcomes.iter_mut().zip(starts).zip(&remainders[first..])
                    {
                        limit_move(own, remainder, disc, intent);
                    }
                }
            });
        }
    }

    /// Leaves each slot and its new position in the buffer of the motions.
    fn finish_moves(&mut self, Plan { scale, threads, share }: Plan) {
        let Scratch { rows, strips, snapshot, outcomes, workers, holders, .. } = &mut self.scratch;
        holders.clear();
        if self.holding > 0 {
            reserve(holders, self.holding);
            let records = rows.iter().map(|&row| &self.records[row as usize]);
            let holding = records.filter(|record| record.state == State::Holding);
            holders.extend(holding.map(|record| pack(record.slot, record.passes_through.bits())));
            sort_keys(holders);
        }
        let mut moves = std::mem::take(&mut snapshot.motions);
        let ending = Ending {
            map: &self.map,
            units: self.map.config_space_of_width(1).units,
            bodies: &self.bodies,
            holders,
            orders: &self.orders,
            snapshot,
            scale,
            time: self.time,
            has_buried: self.has_buried,
            step: self.router.now as u32,
        };
        workers.iter_mut().for_each(|worker| worker.events.clear());
        let parts =
            shares(rows, &mut self.records, share).zip(moves.chunks_mut(share)).zip(workers);
        run_parts(threads, parts, |((share, moves), worker)| {
            for ((&row, &place), to) in
                share.rows.iter().zip(&strips.places[share.first..]).zip(moves)
            {
                let (record, outcome) =
                    (&mut share.records[row as usize - share.base], outcomes[place as usize]);
                let event = ending.finish(place, outcome, record, &mut worker.holders);
                *to = [record.slot, record.position[0].to_bits(), record.position[1].to_bits(), 0];
                if event != 0 {
                    worker.events.push(row | event);
                }
            }
        });
        snapshot.motions = moves;
    }

    fn move_bodies(&mut self) {
        for moves in self.scratch.snapshot.motions[..self.scratch.rows.len()].chunks(64) {
            // Reads that nothing waits for serve as a prefetch.
            black_box(
                moves.iter().fold(0, |all, own| all | self.bodies.body_in(own[0]).groups.bits()),
            );
            for &[slot, x, y, _] in moves {
                self.bodies.move_slot(slot, [x, y].map(f32::from_bits));
            }
        }
    }

    fn handle_events(&mut self, scale: &Scale) {
        let workers = std::mem::take(&mut self.scratch.workers);
        for &event in workers.iter().flat_map(|worker| &worker.events) {
            let row = (event & 0xff_ffff) as usize;
            match event & !0xff_ffff {
                WAKES => _ = self.awake.insert(row),
                SLEEPS => {
                    self.awake.remove(row);
                    self.records[row].wanted = Vec2::ZERO;
                }
                ARRIVES | JOINS => self.note_arrival(row, event & JOINS != 0, scale),
                RETURNS => self.note_return(row, scale),
                IS_JAMMED => self.note_jam(row, scale),
                _ => {}
            }
        }
        self.scratch.workers = workers;
        sort_keys(&mut self.scratch.arrivals);
        let slots = self.scratch.arrivals.drain(..);
        self.arrived.extend(slots.map(|slot| agent_id(self.bodies.id_in(slot as u32))));
    }
}
