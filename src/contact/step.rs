//! One tick through the five stages.

use super::collider::Form;
use super::gap::{Gap, along, dot, minus, narrow, wide};
use super::impact::first_touch;
use super::lasting::{Lasting, Touch, seek};
use super::mover::{euler, tamed};
use super::passes::{Spring, State};
use super::world::{MARGIN, World};
use super::{Contact2, Contacts, Mover};
use crate::support::handles::{pair_key, slot};
use crate::support::order::lesser;
use crate::{Disc, ProxyId};

/// As stiff as one pass a substep can keep steady.
const SPRING: Spring = Spring::new(2.0, 4.0);

/// A graze that is no deeper does not catch on a corner, such as the seam between two tiles. It
/// is a share of a body's thickness.
const SLOP: f32 = 0.02;

impl World {
    pub fn step(&mut self, ids: &[ProxyId], time_step: f32) {
        self.tethers.retain(|tether| {
            self.broad.contains(tether.ends.0) && self.broad.contains(tether.ends.1)
        });
        self.sweep(ids, time_step);
        self.broad.update_pairs();
        self.find_contacts();
        self.solve(time_step);
        for lasting in &mut self.contacts.lasting {
            lasting.is_touching |= lasting.touch.impulse > 0.0;
        }
        self.contacts.publish();
        for &(slot, _) in &self.moving {
            let State { velocity, moved } = self.passes.states[slot as usize];
            let share = self.share_before_wall(ids[slot as usize], moved);
            let mover = &mut self.movers[slot as usize];
            (mover.position, mover.velocity) =
                (tamed(euler(mover.position, moved, share)), tamed(velocity));
        }
    }

    /// Gives each body the box around where it would go if nothing were in its way. Until the solver
    /// starts, `moved` holds that motion.
    fn sweep(&mut self, ids: &[ProxyId], time_step: f32) {
        let states = &mut self.passes.states;
        // Those that sleep are not written below, and may have been awake before a rollback.
        states.resize(self.movers.len(), State::default());
        self.moving
            .iter()
            .for_each(|&(slot, _)| _ = states.get_mut(slot as usize).map(std::mem::take));
        self.moving.clear();
        self.moving.extend(
            self.awake
                .iter()
                .map(|slot| (slot as u32, f32::from(!self.movers[slot].is_immovable()))),
        );
        self.moving.retain(|&(slot, weight)| {
            let (slot, Mover { position, velocity, .. }) =
                (slot as usize, self.movers[slot as usize]);
            let moved =
                euler([0.0; 2], euler(velocity, self.gravity, weight * time_step), time_step);
            states[slot] = State { velocity, moved };
            let outcome = self.broad.set_aabb(ids[slot], self.figures[slot].swept(position, moved));
            debug_assert!(outcome.is_ok());
            let is_awake = weight > 0.0 || velocity != [0.0; 2];
            if !is_awake {
                self.awake.remove(slot);
            }
            is_awake
        });
    }

    fn find_contacts(&mut self) {
        let Contacts { lasting, next, .. } = &mut self.contacts;
        let (mut old, states) = (&lasting[..], &self.passes.states);
        next.clear();
        self.pressed.clear();
        for &pair in self.broad.pairs().current() {
            let (a, b) = (slot(pair.0) as usize, slot(pair.1) as usize);
            let (first, second, origin) =
                (&self.figures[a], &self.figures[b], wide(self.movers[a].position));
            let offset = minus(wide(self.movers[b].position), origin);
            let gap_at = |moved: [f64; 2]| first.form.gap(&second.form, along(offset, moved, 1.0));
            let motion = minus(wide(states[b].moved), wide(states[a].moved));
            let velocity = minus(wide(states[b].velocity), wide(states[a].velocity));
            let key = |(a, b): (ProxyId, ProxyId)| pair_key(slot(a), slot(b));
            let old = seek(&mut old, |&other| key(other).cmp(&key(pair)))
                .filter(|old| old.touch.pair == pair);
            let (loads, was_touching) =
                old.map_or(([0.0; 2], false), |old| (old.loads, old.is_touching));
            let slop = f64::from(SLOP * lesser(first.thickness, second.thickness));

            let gap = first.form.gap(&second.form, offset);
            let is_near = gap.separation <= slop * f64::from(2.0 * MARGIN / SLOP);
            let may_be_seam = gap.footing < slop && gap.separation > -slop && loads[0] == 0.0;
            let Some(gap) = (if is_near && !may_be_seam {
                Some(gap)
            } else {
                foresee(gap, [motion, velocity], slop, gap_at)
            }) else {
                continue;
            };
            if gap.separation < -10.0 * slop {
                self.pressed.insert(a);
                self.pressed.insert(b);
            }
            let point = narrow(along(origin, gap.point, 1.0));
            let contact =
                Contact2 { point, normal: narrow(gap.normal), depth: -gap.separation as f32 };
            let is_touching = gap.separation <= if was_touching { slop } else { 0.0 };
            next.push(Lasting { touch: Touch { pair, contact, impulse: 0.0 }, loads, is_touching });
        }
        std::mem::swap(lasting, next);
    }

    fn solve(&mut self, time_step: f32) {
        let Self { passes, movers, contacts, tethers, moving, gravity, substeps, .. } = self;
        let substep = time_step / *substeps as f32;
        moving.iter().for_each(|&(slot, _)| passes.states[slot as usize].moved = [0.0; 2]);
        passes.prepare(movers, (&contacts.lasting, tethers), |id| slot(id) as usize, substep);
        for _ in 0..*substeps {
            for &(slot, weight) in &*moving {
                let state = &mut passes.states[slot as usize];
                state.velocity = euler(state.velocity, *gravity, weight * substep);
            }
            passes.warm_start();
            passes.pass(SPRING);
            for &(slot, _) in &*moving {
                let state = &mut passes.states[slot as usize];
                state.moved = euler(state.moved, state.velocity, substep);
            }
            passes.pass(Spring::RIGID);
            passes.end_time_step();
        }
        passes.finish(movers, &mut contacts.lasting, tethers);
    }

    /// A blow may send a body towards a wall that it had no contact with, and a crush may force it
    /// into one. This is how much of its motion it can make before its core meets one.
    #[inline]
    fn share_before_wall(&self, id: ProxyId, moved: [f32; 2]) -> f32 {
        let (figure, mover) = (&self.figures[slot(id) as usize], &self.movers[slot(id) as usize]);
        let is_fast = moved[0].abs() + moved[1].abs() > 0.5 * figure.thickness;
        if !(is_fast || self.pressed.contains(slot(id) as usize)) || mover.is_immovable() {
            return 1.0;
        }
        let Some(own) = self.broad.proxy(id) else { return 1.0 };
        let core = Form::Simple(Disc::new(figure.form.middle(), 0.25 * figure.thickness).into());
        let walls =
            self.broad.touching_fixed(figure.swept(mover.position, moved), own.collides_with());
        let walls = walls.filter(|&wall| {
            self.broad.proxy(wall).is_some_and(|wall| wall.collides_with().intersects(own.groups()))
        });
        let times = walls
            .map(|wall| slot(wall) as usize)
            .filter(|&wall| self.movers[wall].velocity == [0.0; 2])
            .filter_map(|wall| {
                let offset = minus(wide(mover.position), wide(self.movers[wall].position));
                let gap_at = |moved| self.figures[wall].form.gap(&core, along(offset, moved, 1.0));
                let (time, gap) = first_touch(wide(moved), 0.0, gap_at)?;
                // One that starts so deep may move out, and no further in.
                (dot(gap.normal, wide(moved)) < 0.0).then_some(time as f32)
            });
        times.fold(1.0, lesser)
    }
}

/// For two bodies that are apart, the contact that their motion will bring about, if any. The plane
/// between their nearest points now would also stop those that pass each other.
#[inline(always)]
fn foresee(
    now: Gap<2>,
    [mut motion, velocity]: [[f64; 2]; 2],
    slop: f64,
    gap_at: impl Fn([f64; 2]) -> Gap<2>,
) -> Option<Gap<2>> {
    if now.separation + dot(motion, now.normal) > 0.0 {
        return None;
    }
    let (mut time, mut then) = first_touch(motion, 0.0, &gap_at)?;
    if then.footing < slop {
        // A corner counts only if the body is heading well into it. That is judged without gravity,
        // which a floor may be about to cancel.
        let reach = dot(motion, motion).sqrt() + 8.0 * slop;
        let speed = dot(velocity, velocity).sqrt();
        motion = (speed > 0.0).then(|| velocity.map(|part| part / speed * reach))?;
        (time, then) = first_touch(motion, slop, &gap_at)?;
    }
    Some(Gap { separation: then.separation - time * dot(motion, then.normal), ..then })
}
