//! The phases of a step.

use super::integration::{Integrator, Moves, integrate};
use super::scratch::{Scratch, Share, Split};
use super::{dormancy, reviews, shoves};
use crate::error::Error;
use crate::geometry::{Body, LIMIT, TIME_STEP};
use crate::movement::crowd::avoidance::{
    Maps, Pass, SteeringShare, Surroundings, Trial, separate, steer,
};
use crate::movement::crowd::scale::{Scale, cell_at, join};
use crate::movement::crowd::settings::PASSES;
use crate::movement::crowd::storage::{Agents, Flags, Seen};
use crate::movement::crowd::world::World;
use crate::support::float::lesser;
use crate::support::memory::{reserve, set_len};
use crate::support::simd::{MAX_LANES, with_simd};
use crate::support::threads::{run_parts, thread_count};
use bytemuck::{cast_slice, cast_slice_mut};
use glam::Vec2;

/// With fewer agents than this for each, threads cost more than they give.
const MIN_PER_THREAD: usize = 2048;

/// Some parts of a map take longer than others, so each thread's work is cut into this many shares,
/// which an idle thread can steal.
const SHARES_PER_THREAD: usize = 8;

pub(crate) fn step(
    world: &mut World,
    scratch: &mut Scratch,
    time_step: f32,
    is_parallel: bool,
) -> Result<(), Error> {
    TIME_STEP.check("the time step", "is", time_step)?;
    let scale = Scale::new(&world.map, time_step);
    world.arrived.clear();
    world.obstacles.redraw(&world.map, &world.agents, &mut world.router);
    world.queues.measure(&world.map, &world.agents, &mut world.router);
    reviews::check_orders(world, &mut scratch.tools);
    shoves::apply(world, &scale);
    if dormancy::is_anyone_awake(world, scratch) {
        apply_terrain(world);
        let split = prepare(world, scratch, is_parallel);
        reviews::review(world, scratch, scale, split);
        // A review may have woken more.
        let split = prepare(world, scratch, is_parallel);
        sort_rows(world, scratch, &scale, split);
        let len = world.agents.pad();
        steer_everyone(world, scratch, scale, split);
        separate_everyone(world, scratch, split);
        move_everyone(world, scratch, scale, split);
        world.agents.truncate(len);
        update_index(&mut world.agents, scratch.shares.iter().map(|share| share.moved).sum());
        dormancy::wake_the_disturbed(&mut world.agents, scratch);
    }
    world.router.tick();
    world.time += f64::from(time_step);
    Ok(())
}

/// Sets each agent's speed by the terrain under its centre.
fn apply_terrain(world: &mut World) {
    let World { map, agents, .. } = world;
    if !map.has_speeds() {
        return;
    }
    agents.kinds_mut();
    let rows = agents.circles.iter().zip(agents.kinds.iter().flatten()).zip(&mut agents.drives);
    for ((circle, kind), drive) in rows.skip(agents.dormant) {
        let under = map.grid().get(cell_at(circle.position)).zip(map.class(kind.class()));
        drive.speed = kind.speed * under.map_or(1.0, |(&terrain, class)| class.speed(terrain));
    }
}

/// Also sizes the buffers, for everyone, so that waking does not allocate.
fn prepare(world: &mut World, scratch: &mut Scratch, is_parallel: bool) -> Split {
    let (active, all) =
        (world.agents.circles.len() - world.agents.dormant, world.agents.ids.len() + MAX_LANES);
    let threads = thread_count(is_parallel, active, MIN_PER_THREAD);
    let parts = if threads > 1 { threads * SHARES_PER_THREAD } else { 1 };
    scratch.shares.resize_with(scratch.shares.len().max(parts), Share::default);
    for (number, share) in scratch.shares.iter_mut().enumerate() {
        let room = if number < parts { all / parts + MAX_LANES } else { 0 };
        share.worker.prepare(room);
        share.due.clear();
        share.moved = 0;
        reserve(&mut share.due, room.min(8192));
    }
    set_len(&mut scratch.pairs, all);
    reserve(&mut world.arrived, all.min(1024));
    reserve(&mut scratch.tools.arrivals, all.min(1024));
    Split { threads, len: active.div_ceil(parts).next_multiple_of(MAX_LANES).max(MAX_LANES) }
}

fn sort_rows(world: &mut World, scratch: &mut Scratch, scale: &Scale, split: Split) {
    let (agents, height) = (&mut world.agents, world.map.layout().rows() as f32);
    let (Scratch { strips, columns: [spare, other], pairs, .. }, base) = (scratch, agents.dormant);
    let len = agents.circles.len() - base;
    set_len(other, agents.circles.len() + MAX_LANES);
    strips.reserve(agents.ids.len(), height, agents.circles[base].radius);
    strips.sort((base, &agents.circles[base..]), height, (pairs, other), split.threads);
    agents.permute(base, &pairs[..len], spare, split.threads);
    // A velocity that was given, or is left from a shorter step, may cross the map many times.
    let fastest = Vec2::splat(lesser(scale.longest * scale.to_speed, LIMIT));
    agents.motions[base..]
        .iter_mut()
        .for_each(|motion| motion.velocity = motion.velocity.min(fastest).max(-fastest));
}

fn steer_everyone(world: &mut World, scratch: &mut Scratch, scale: Scale, split: Split) {
    let agents = &mut world.agents;
    let (circles, dormant) = (&agents.circles, &agents.dormant);
    let Scratch { strips, columns, pairs, shares, .. } = scratch;
    columns.iter_mut().for_each(|column| column.resize(circles.len(), [0; 4]));
    let around = Surroundings {
        maps: Maps::new(&world.map, &agents.kinds),
        circles,
        motions: &agents.motions,
        ranks: &agents.ranks,
        drives: &agents.drives,
        memberships: (agents.passing > 0).then_some(&agents.memberships),
        blocking: agents
            .kinds
            .as_deref()
            .filter(|_| agents.blocking > 0)
            .zip(Some(&agents.memberships[..])),
        strips: [&agents.dormant_strips, strips],
        dormant: *dormant,
        scale,
        time_gap: lesser(world.time_gap / scale.time_step, 1e9),
    };
    let written = columns[0][*dormant..]
        .chunks_mut(split.len)
        .zip(agents.progress[*dormant..].chunks_mut(split.len));
    let handling = agents.handling.iter_mut().flat_map(|all| all[*dormant..].chunks_mut(split.len));
    let written = written.zip(handling.chain(std::iter::repeat_with(Default::default)));
    let parts = written.zip(pairs.chunks_mut(split.len)).zip(&mut *shares).enumerate();
    run_parts(split.threads, parts, |(number, ((((trials, progress), handling), lost), share))| {
        let (first, trials, lost) =
            (around.dormant + number * split.len, cast_slice_mut(trials), cast_slice_mut(lost));
        let share =
            SteeringShare { first, trials, progress, handling, lost, worker: &mut share.worker };
        with_simd!(|simd| steer(simd, &around, share));
    });
    // Separation reads those who are dormant too, where they stand.
    for row in shares
        .iter()
        .flat_map(|share| &share.worker.approached)
        .map(|approached| approached.row as usize)
    {
        let trial = Trial {
            position: circles[row].position,
            radius: circles[row].radius,
            seen: Seen::default(),
        };
        columns.iter_mut().for_each(|column| column[row] = bytemuck::cast(trial));
    }
}

/// Leaves the last trial positions in the first column.
fn separate_everyone(world: &World, scratch: &mut Scratch, split: Split) {
    let (Scratch { columns: [trials, parted], shares, .. }, base) = (scratch, world.agents.dormant);
    const { assert!(PASSES.is_multiple_of(2), "the passes must end in the column where they began") };
    let (mut trials, mut parted) = (&mut trials[..], &mut parted[..]);
    for _ in 0..PASSES {
        let pass = Pass {
            maps: Maps::new(&world.map, &world.agents.kinds),
            circles: &world.agents.circles,
            trials: cast_slice(trials),
        };
        let parts = parted[base..].chunks_mut(split.len).zip(&*shares).enumerate();
        run_parts(split.threads, parts, |(number, (parted, share))| {
            let (first, parted) = (base + number * split.len, cast_slice_mut(parted));
            with_simd!(|simd| separate(
                simd,
                &pass,
                first,
                parted,
                share.worker.contacts.as_slice()
            ));
        });
        std::mem::swap(&mut trials, &mut parted);
    }
}

fn move_everyone(world: &mut World, scratch: &mut Scratch, scale: Scale, split: Split) {
    let (base, is_blocking) = (world.agents.dormant, world.agents.blocking > 0);
    let Agents {
        circles, motions, ranks, drives, progress, memberships, kinds, bodies, rows, ..
    } = &mut world.agents;
    let integrator = Integrator {
        maps: Maps::new(&world.map, kinds),
        obstacles: &world.obstacles,
        bodies,
        memberships,
        kinds: kinds.as_deref().filter(|_| is_blocking),
        rows,
        scale,
    };
    let (Scratch { columns: [trials, _], pairs, shares, .. }, len) = (scratch, split.len);
    let own = circles[base..]
        .chunks_mut(len)
        .zip(motions[base..].chunks_mut(len))
        .zip(ranks[base..].chunks_mut(len));
    let own = own.zip(drives[base..].chunks_mut(len)).zip(progress[base..].chunks_mut(len));
    let parts = own.zip(trials[base..].chunks(len).zip(pairs.chunks(len))).zip(shares);
    run_parts(
        split.threads,
        parts,
        |((((((circles, motions), ranks), drives), progress), (trials, lost)), share)| {
            let moves = Moves {
                circles,
                motions,
                ranks,
                drives,
                progress,
                trials: cast_slice(trials),
                lost: cast_slice(lost),
            };
            share.moved = with_simd!(|simd| integrate(simd, &integrator, moves));
        },
    );
}

/// Tells the index where the agents are that have moved.
fn update_index(agents: &mut Agents, moved: usize) {
    let Agents { circles, ranks, drives, bodies, dormant, units, .. } = agents;
    let rows = circles[*dormant..].iter().zip(&ranks[*dormant..]).zip(&drives[*dormant..]);
    let moves = rows.filter(|((circle, _), _)| circle.flags.any(Flags::MOVED));
    let moves = moves.map(|((circle, rank), drive)| {
        (rank.slot.0, units.to_world(join(circle.position, drive.remainder)))
    });
    if bodies.prefers_writes(moved) {
        moves.for_each(|(slot, position)| {
            bodies.set(slot, Some(Body { position, ..bodies.body(slot) }))
        });
    } else if moved > 0 {
        bodies.move_all(moves);
    }
}
